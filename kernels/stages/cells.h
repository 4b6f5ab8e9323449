/* Makes the cells that rays sample from a snapshot's primitives. */
#pragma once

#include "kernels/api/primitives.h"
#include "kernels/api/units.h"
#include "kernels/matter/plasmas/grmhd.h"
#include "kernels/matter/synchrotron.h"
#include "kernels/spacetime/kerr_schild.h"

#define PROTON_OVER_ELECTRON ((float)(GEO_PROTON_MASS / GEO_ELECTRON_MASS))
/* Keeps a sum of cells finite. */
#define LARGEST_IN_A_CELL 1e30f

/* Moscibrodzka, Falcke & Shiokawa (2016), with adiabatic indices of 4/3 for electrons and 5/3 for ions. */
GEO_FN real electron_temperature(const GeoCellPass *pass, real density, real energy, real field2) {
  const real beta = 2 * (pass->adiabatic_index - 1) * energy * recip(field2);
  const real ion_ratio = lerp(pass->r_high, pass->r_low, recip(1.0f + square(vmin(beta, 1e15f))));
  return vclamp(PROTON_OVER_ELECTRON * 2 / 3 * energy * recip(density * (2.0f + ion_ratio)),
                COLDEST_ELECTRONS, HOTTEST_ELECTRONS);
}

/* `number` counts the ring's cells, with its extra rows and columns. */
GEO_FN void make_cell(const GeoCellPass *pass, vint number, int ring) {
  const int pitch = pass->columns + 1, count = (pass->rows + 2) * pitch;
  const mask inside = number < count;
  number = vselect_int(inside, number, 0);
  /* Past a pole lies the cell that is half a turn away. */
  const vint padded_row = number / pitch - 1, row = clamp_index(padded_row, splat_int(pass->rows - 1));
  const vint column = (number % pitch + vselect_int(row != padded_row, pass->half_turn, 0)) % pass->columns;
  const float *primitives = pass->primitives + (size_t)ring * pass->rows * pass->columns * GEO_PRIMITIVES;
  real given[GEO_PRIMITIVES], centre[GEO_PLACE_FLOATS], cell[GEO_CELL_DIRECTION + 3], sine, cosine;
  UNROLLED
  for (int i = 0; i < GEO_PRIMITIVES; i++)
    given[i] = gather_const(primitives + i, (row * pass->columns + column) * GEO_PRIMITIVES);
  UNROLLED
  for (int i = 0; i < GEO_PLACE_FLOATS; i++)
    centre[i] = gather_const(pass->centres + i, (ring * pass->rows + row) * GEO_PLACE_FLOATS);
  const real r = centre[GEO_PLACE_RADIAL];
  if (pass->along_radius)
    given[GEO_U1] /= r, given[GEO_B1] /= r;

  vsincos(centre[GEO_PLACE_POLAR], &sine, &cosine);
  const KerrSchild metric = kerr_schild_at(pass->spin, r, cosine, sine);
  const Vec3 u = kerr_schild_to_axes(&metric, from_grid_axes(centre, r, given + GEO_U1)),
             b = kerr_schild_to_axes(&metric, from_grid_axes(centre, r, given + GEO_B1));
  const real field2 = (dot(b, b) + square(dot(u, b))) * recip((1.0f + dot(u, u)) * (1.0f + metric.potential));
  cell[GEO_CELL_DENSITY] = given[GEO_RHO];
  cell[GEO_CELL_TEMPERATURE] = electron_temperature(pass, given[GEO_RHO], given[GEO_UU], field2);
  cell[GEO_CELL_FIELD] = vsqrt(field2);
  cell[GEO_CELL_MAGNETISATION] = vmax(field2 * recip(given[GEO_RHO]), 0.0f);
  UNROLLED
  for (int i = 0; i < 6; i++)
    cell[GEO_CELL_VELOCITY + i] = given[GEO_U1 + i];
  float *cells = pass->cells + (size_t)ring * count * GEO_CELL_FLOATS;
  UNROLLED
  for (int i = 0; i < GEO_CELL_DIRECTION + 3; i++)
    scatter(cells + i, number * GEO_CELL_FLOATS, vclamp(cell[i], -LARGEST_IN_A_CELL, LARGEST_IN_A_CELL),
            inside);
}
