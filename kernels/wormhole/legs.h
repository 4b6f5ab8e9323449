/* A ray's leg from a place to infinity, read from the table of sweeps. A place on it is s = t / ln 2. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/cubic.h"

#define MOST_NEWTON_STEPS 24
/* The next step would be at the level of rounding. */
#define NEWTON_SETTLED 3e-4f

/* What the legs of one ray share. */
typedef struct {
  real impact, k;
  mask passes; /* through the throat, if it is moving inwards */
  Cubic rows;
} Legs;

GEO_FN Legs legs_of(real impact, real k, mask passes) {
  Legs legs = {impact, greater(k, GEO_SWEEP_LEAST_K), passes};
  const real y = log2_of(legs.k);
  const real row = y * inverse_root(y * y + GEO_SWEEP_OCTAVES * GEO_SWEEP_OCTAVES) * GEO_SWEEP_ROW_STEPS;
  legs.rows = cubic_at(row + GEO_SWEEP_UNIT_ROW, GEO_SWEEP_TURNING_ROWS - 1);
  legs.rows.first = pick_whole(passes, clamp_index(legs.rows.first, spread_whole(GEO_SWEEP_PASSING_ROWS - 4)),
                               legs.rows.first + GEO_SWEEP_PASSING_ROWS);
  return legs;
}

/* The sweep over b / r, and how fast that changes with the place. */
GEO_FN real leg_entry(const GeoFrame *frame, const Legs *legs, real place, real *slope) {
  const real inverse = recip(place + GEO_SWEEP_OCTAVES);
  const Cubic columns = cubic_at(place * inverse * GEO_SWEEP_COLUMN_STEPS, GEO_SWEEP_COLUMN_STEPS);
  const whole at = legs->rows.first * GEO_SWEEP_COLUMNS + columns.first;
  real across[4];
  UNROLLED
  for (int column = 0; column < 4; column++) {
    real down[4];
    UNROLLED
    for (int row = 0; row < 4; row++)
      down[row] = fetch(frame->wormhole.sweeps + (row * GEO_SWEEP_COLUMNS + column), at);
    across[column] = cubic_sum(&legs->rows, down);
  }
  *slope = cubic_slope(&columns, across) * square(inverse) * (GEO_SWEEP_OCTAVES * GEO_SWEEP_COLUMN_STEPS);
  return cubic_sum(&columns, across);
}

/* `outward` is r times the cosine of the ray's angle to the radial direction. */
GEO_FN real leg_place(const Legs *legs, real rho, real outward) {
  return log2_of(greater((rho + outward) * recip(legs->k), 1.0f));
}

GEO_LARGE_FN real leg_sweep(const GeoFrame *frame, const Legs *legs, real place, real radius) {
  real slope;
  return leg_entry(frame, legs, place, &slope) * legs->impact * recip(radius);
}

/* From a radius, or from the turning point if the ray does not come so near. */
GEO_FN real leg_sweep_from_radius(const GeoFrame *frame, const Legs *legs, float radius) {
  const real r = greater(legs->impact, fmaxf(radius, 1)), rho = root((r - 1.0f) * (r + 1.0f));
  return leg_sweep(frame, legs, leg_place(legs, rho, root((r - legs->impact) * (r + legs->impact))), r);
}

/* Gives r^2, and rho times its slope. */
GEO_FN real leg_radius_squared(const Legs *legs, real place, real *growth) {
  const real half = 0.5f * legs->k, rising = half * exp2_of(place), falling = half * half * recip(rising);
  const real rho = rising + pick(legs->passes, -falling, falling);
  *growth = 0.693147181f * (rising * rising - falling * falling);
  return 1.0f + rho * rho;
}

/* The radius from which a leg has this sweep. The sweep's logarithm is concave, so Newton's method is safe.
 */
GEO_LARGE_FN real leg_radius(const GeoFrame *frame, const Legs *legs, real sweep, mask wanted) {
  const real flat = pick(wanted, legs->impact * recip(greater(sweep, 1e-12f)), 1.0f);
  real place = leg_place(legs, flat, flat), growth, slope;
  ROLLED
  for (int i = 0; i < MOST_NEWTON_STEPS && any_lane(wanted); i++) {
    const real r2 = leg_radius_squared(legs, place, &growth), entry = leg_entry(frame, legs, place, &slope);
    const real excess = log_of(entry * flat * inverse_root(r2));
    const real step =
        clamp_to(excess * recip(greater(growth * recip(r2) - slope * recip(entry), 1e-6f)), -place, 8.0f);
    place = pick(wanted, place + step, place);
    wanted &= magnitude(step) > NEWTON_SETTLED;
  }
  return root(leg_radius_squared(legs, place, &growth));
}
