/* A simulation's gas, linear in its cells' numbers along each axis and in time. Density, temperature, field
 * and magnetisation are worked out for each cell first, as ipole does (Moscibrodzka & Gammie 2018): other
 * orders give visibly different images on a coarse grid. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/data/plasma_point.h"
#include "kernels/lanes/four.h"

/* Gas this close to the axis, in radians, is mostly the grid's own artefact. */
#define POLAR_CUT 0.0174f
#define CELL_FOURS (GEO_CELL_FLOATS / 4)

/* Splits a position into the first of two entries, from 0 to `last` - 1, and the share of the second. */
GEO_FN vint split_position(real position, int last, real *share) {
  position = vclamp(position, 0.0f, (float)last);
  const real first = vmin(vfloor(position), (float)(last - 1));
  *share = position - first;
  return to_int(first);
}

/* Also gives the rings in a unit of ln r, and the rows in one of theta. */
GEO_FN void read_chart(const GeoSampledGrid *grid, const PlasmaPlace *place, real found[GEO_PLACE_FLOATS],
                       Vec3 *cells) {
  const float angles_per_radian = (float)(grid->angles - 1) * (1 / PI);
  real outwards, southwards, ring_step, row_step;
  const vint radius = split_position((vlog2(place->radius) - grid->log2_inner) * grid->radii_per_octave,
                                     grid->radii - 1, &outwards);
  const vint angle = split_position(vatan2(place->sin_theta, place->cos_theta) * angles_per_radian,
                                    grid->angles - 1, &southwards);
  const vint at = (radius * grid->angles + angle) * GEO_PLACE_FLOATS;
  const real last = outwards * southwards,
             weights[4] = {1.0f - outwards - southwards + last, southwards - last, outwards - last, last};
  float numbers[GEO_PLACE_FLOATS][GEO_LANES];
  FOR_EACH_LANE (lane) {
    const float *first = grid->chart + LANE(at, lane);
    Four corners[4], sum = {0};
    UNROLLED
    for (int i = 0; i < 4; i++) {
      corners[i] = four_load(first + (ptrdiff_t)((i >> 1) * grid->angles + (i & 1)) * GEO_PLACE_FLOATS);
      sum = four_add_scaled(sum, corners[i], LANE(weights[i], lane));
    }
    UNROLLED
    for (int i = 0; i < GEO_PLACE_FLOATS; i++)
      numbers[i][lane] = FOUR(sum, i);
    LANE(ring_step, lane) = FOUR(corners[2], GEO_PLACE_RADIAL) - FOUR(corners[0], GEO_PLACE_RADIAL);
    LANE(row_step, lane) = FOUR(corners[1], GEO_PLACE_POLAR) - FOUR(corners[0], GEO_PLACE_POLAR);
  }
  memcpy(found, numbers, sizeof numbers);
  *cells = vec3(ring_step * (1.44269504f * grid->radii_per_octave), row_step * angles_per_radian,
                (float)grid->columns * grid->periods_per_radian);
}

/* The instant at or before one lane's time, and the share of the next. */
GEO_FN const GeoGridInstant *find_instant(const GeoSampledGrid *grid, float time, float *share) {
  *share = 0;
  if (grid->instant_count == 1)
    return grid->instants;
  const GeoGridInstant *last = grid->instants + grid->instant_count - 1;
  const int guess = (int)(time * grid->instants_per_time);
  const GeoGridInstant *before = guess < grid->instant_count - 1 ? grid->instants + guess : last - 1;
  while (time < before->time)
    before--;
  while (before < last && time >= before[1].time)
    before++;
  if (before < last)
    *share = (time - before->time) / (before[1].time - before->time);
  return before;
}

GEO_FN void read_cells(const GeoSampledGrid *grid, const PlasmaPlace *place, real ring, real row,
                       real blend[GEO_CELL_FLOATS]) {
  const int row_pitch = (grid->columns + 1) * GEO_CELL_FLOATS, ring_pitch = (grid->rows + 2) * row_pitch;
  const real periods = (place->azimuth - grid->first_azimuth) * grid->periods_per_radian;
  real outwards, southwards, eastwards;
  const vint i = split_position(ring, grid->rings - 1, &outwards),
             j = split_position(row + 1.0f, grid->rows + 1, &southwards),
             k = split_position((periods - vfloor(periods)) * (float)grid->columns, grid->columns,
                                &eastwards);
  const vint at = (i * (grid->rows + 2) + j) * (grid->columns + 1) + k;
  const real time = vclamp(place->time, grid->earliest_time, grid->latest_time);
  real weights[8];
  UNROLLED
  for (int corner = 0; corner < 8; corner++)
    weights[corner] = (corner & 4 ? outwards : 1.0f - outwards) *
                      (corner & 2 ? southwards : 1.0f - southwards) *
                      (corner & 1 ? eastwards : 1.0f - eastwards);

  FOR_EACH_LANE (lane) {
    float later;
    const GeoGridInstant *instant = find_instant(grid, LANE(time, lane), &later);
    Four sums[CELL_FOURS] = {{0}};
    ROLLED
    for (int level = 0; level < (later > 0 ? 2 : 1); level++) {
      const float *first = instant[level].cells + (size_t)LANE(at, lane) * GEO_CELL_FLOATS;
      const float share = level ? later : 1 - later;
      UNROLLED
      for (int corner = 0; corner < 8; corner++) {
        const float *cell = first + ((corner >> 2) * ring_pitch + (corner >> 1 & 1) * row_pitch) +
                            (ptrdiff_t)(corner & 1) * GEO_CELL_FLOATS;
        UNROLLED
        for (ptrdiff_t n = 0; n < CELL_FOURS; n++)
          sums[n] = four_add_scaled(sums[n], four_load(cell + 4 * n), share * LANE(weights[corner], lane));
      }
    }
    UNROLLED
    for (int n = 0; n < GEO_CELL_DIRECTION + 3; n++)
      LANE(blend[n], lane) = FOUR(sums[n / 4], n % 4);
  }
}

/* From components along the grid's axes to those along r, theta and phi. */
GEO_FN Vec3 from_grid_axes(const real place[GEO_PLACE_FLOATS], real r, const real vector[3]) {
  return vec3(r * vector[0],
              place[GEO_PLACE_DTHETA_DX1] * vector[0] + place[GEO_PLACE_DTHETA_DX2] * vector[1], vector[2]);
}

GEO_FN Plasma grmhd_at(const GeoFrame *frame, const PlasmaPlace *place) {
  const GeoSampledGrid *grid = &frame->plasma.grid;
  Plasma gas;
  real found[GEO_PLACE_FLOATS], cell[GEO_CELL_FLOATS];
  read_chart(grid, place, found, &gas.cells);
  read_cells(grid, place, found[GEO_PLACE_RADIAL], found[GEO_PLACE_POLAR], cell);
  gas.density = cell[GEO_CELL_DENSITY], gas.temperature = cell[GEO_CELL_TEMPERATURE],
  gas.field = cell[GEO_CELL_FIELD];
  gas.velocity = from_grid_axes(found, place->radius, cell + GEO_CELL_VELOCITY);
  gas.direction = from_grid_axes(found, place->radius, cell + GEO_CELL_DIRECTION);
  gas.cut = grid->sigma_cut - cell[GEO_CELL_MAGNETISATION];
  gas.edge = place->sin_theta - POLAR_CUT;
  return gas;
}
