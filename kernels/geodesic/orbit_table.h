/* Reads the table of a disk's circular orbits. */
#pragma once

#include "kernels/data/hamiltonian.h"
#include "kernels/maths/cubic.h"

/* The columns of the table of orbits, at r = 1/u. */
GEO_FN void orbit_table_at(const GeoHamiltonianPlan *plan, real r, real orbit[GEO_ORBIT_COLUMNS]) {
  const real place =
      GEO_ORBIT_STEPS * vsqrt(saturate(vlog2(NUMBER(plan->inner_u) * r) * NUMBER(plan->inverse_log2_span)));
  const Cubic cubic = cubic_at(place, GEO_ORBIT_STEPS);
  UNROLLED
  for (int column = 0; column < GEO_ORBIT_COLUMNS; column++) {
    real entries[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
      entries[i] = gather_scalar((const scalar *)plan->orbit_table + (i * GEO_ORBIT_COLUMNS + column),
                                 cubic.first * GEO_ORBIT_COLUMNS);
    orbit[column] = cubic_sum(&cubic, entries);
  }
}
