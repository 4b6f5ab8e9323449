/* One step of the dynamic tracer, by the method of Dormand & Prince. */
#pragma once

#include "kernels/geodesic/dynamic/ray.h"
#include "kernels/maths/dormand_prince.h"

#define STAGES DORMAND_PRINCE_STAGES
#define MAX_TRIAL_STEPS BY_PRECISION(4000, 40000)
#define STEP_SAFETY 0.85f
/* Of the radius. A ray that needs shorter steps has met the edge of the region where the metric has a
 * meaning. That is a horizon if the ray's energy has grown by the exponential of the second. */
#define SHORTEST_STEP BY_PRECISION(1e-7f, 1e-13f)
#define LOG_STUCK_AT_HORIZON 2.0f
/* Rays that will pass within about this distance of the centre are bent by about a radian. */
#define LENS_SIZE 15.0f
/* A wall in the formulas counts as out of reach if it is this many radii ahead. */
#define WALL_CLEARANCE 20.0f

typedef struct {
  Variables rates[STAGES], end;
  Tangent last;
  real length;
  mask moves; /* the ray was flying, and the step is accurate enough to take */
} Step;

GEO_FN real combine_stages(const Step *step, int variable, const double weights[STAGES]) {
  real sum = splat(-0.0f);
  UNROLLED
  for (int stage = 0; stage < STAGES; stage++)
    sum = weights[stage] != 0 ? sum + (scalar)weights[stage] * step->rates[stage].of[variable] : sum;
  return sum;
}

/* The square of the error, over that of what is allowed. An error on the way in from far away is magnified
 * by the lens. Rays that have been blueshifted far are nearly all about to be captured. */
GEO_FN real step_error(const Step *step, const DynamicRay *ray, const GeoDynamicPlan *plan,
                       scalar tolerance) {
  const double weights[STAGES] = DORMAND_PRINCE_ERROR_WEIGHTS;
  Variables error;
  UNROLLED
  for (int i = 0; i < VARIABLES; i++)
    error.of[i] = combine_stages(step, i, weights);
  const Vec3 x = position_of(&ray->y), n = direction_of(&ray->y), of_place = position_of(&error),
             of_direction = direction_of(&error);
  const real inverse = vrsqrt(dot(x, x) + 4.0f), outwards = dot(x, n) * inverse;
  const Vec3 miss = vec3_sub(x, vec3_scale(n, dot(x, n)));
  const real share = vselect(
      outwards > 0.0f, vclamp((vsqrt(dot(miss, miss)) + LENS_SIZE) * inverse, plan->least_share, 1.0f), 1.0f);
  const real easing = vexp(2.0f * vmax(ray->log_blueshift - plan->log_relaxed, 0.0f));
  const real sum = dot(of_place, of_place) * square(inverse) + dot(of_direction, of_direction) +
                   square(plan->energy_weight * error.of[AT_SIZE]);
  return sum * square(step->length * recip(tolerance * share * easing));
}

/* Tries a step, and chooses the length of the next. That follows the trend of the last two, as in
 * Gustafsson's (1994) controller, since the best length changes steadily on the way to a hole and from it. */
GEO_FN void step_try(Step *step, DynamicRay *ray, const GeoDynamicPlan *plan, scalar tolerance) {
  const double weights[STAGES - 1][STAGES] = DORMAND_PRINCE_STAGE_WEIGHTS,
                                times[STAGES - 1] = DORMAND_PRINCE_STAGE_TIMES;
  step->length = ray->step, step->rates[0] = ray->rates;
  UNROLLED
  for (int stage = 1; stage < STAGES; stage++) {
    /* No rate depends on the momentum's size. */
    UNROLLED
    for (int i = 0; i < VARIABLES; i++)
      if (i < AT_SIZE || stage == STAGES - 1)
        step->end.of[i] = ray->y.of[i] + step->length * combine_stages(step, i, weights[stage - 1]);
    dynamic_tangent(plan, ray->time - (scalar)times[stage - 1] * step->length, &step->end, &step->last);
    step->rates[stage] = step->last.rates;
  }
  const mask flying = ray->status == RAY_FLYING;
  const real error = step_error(step, ray, plan, tolerance);
  step->moves = flying & (error <= 1.0f);
  const real ideal =
      step->length * vselect(error >= 0.0f, vclamp(vexp2(-0.1f * vlog2(error + 1e-20f)), 0.2f, 6.0f), 0.3f);
  const real trend = vselect(step->moves & (ray->ideal_step > 0.0f),
                             vclamp(ideal * recip(ray->ideal_step), 0.5f, 2.0f), 1.0f);
  ray->step = vmin(STEP_SAFETY * ideal * trend, 6.0f * step->length);
  ray->ideal_step = vselect(step->moves, ideal, ray->ideal_step);
  ray->steps = vselect_int(flying, ray->steps + 1, ray->steps);
}

/* A variable at a share of the step, by Shampine's dense output, and its slope by the share. */
GEO_FN real step_value(const Step *step, const DynamicRay *ray, int variable, real share, real *slope) {
  const double weights[STAGES] = DORMAND_PRINCE_DENSE_WEIGHTS;
  const real change = step->end.of[variable] - ray->y.of[variable], rest = 1.0f - share;
  const real early = step->length * step->rates[0].of[variable] - change,
             late = change - step->length * step->rates[STAGES - 1].of[variable];
  const real bulge = step->length * combine_stages(step, variable, weights);
  const real curve = early * rest + late * share + bulge * share * rest;
  *slope = change + (rest - share) * curve + share * rest * (late - early + bulge * (rest - share));
  return ray->y.of[variable] + share * (change + rest * curve);
}

/* Where a ray crosses the equator. */
typedef struct {
  real time;
  Variables y;
  mask outwards; /* whether the light was moving away from the axis */
} Crossing;

GEO_FN mask step_crosses(const Step *step, const DynamicRay *ray) {
  return step->moves & (step->end.of[AT_Z] * ray->side < 0.0f);
}

GEO_FN Crossing step_crossing(const Step *step, const DynamicRay *ray) {
  Variables slopes;
  real share = saturate(ray->y.of[AT_Z] * recip(ray->y.of[AT_Z] - step->end.of[AT_Z]));
  const int rounds = BY_PRECISION(3, 5);
  ROLLED
  for (int i = 0; i < rounds; i++) {
    const real z = step_value(step, ray, AT_Z, share, &slopes.of[AT_Z]);
    share = saturate(share - z * recip(slopes.of[AT_Z]));
  }
  Crossing crossing;
  crossing.time = ray->time - share * step->length;
  UNROLLED
  for (int i = 0; i < VARIABLES; i++)
    crossing.y.of[i] = i == AT_Z ? splat(0.0f) : step_value(step, ray, i, share, &slopes.of[i]);
  crossing.outwards = crossing.y.of[AT_X] * slopes.of[AT_X] + crossing.y.of[AT_Y] * slopes.of[AT_Y] < 0.0f;
  return crossing;
}

/* For a ray at the end of the step, whose energy has just changed by this share. */
GEO_FN mask has_escaped(const Step *step, const DynamicRay *ray, const GeoDynamicPlan *plan, real radius,
                        real energy_change) {
  const Vec3 turning = direction_of(&ray->rates);
  const real left = vsqrt(dot(turning, turning)) * radius + plan->energy_weight * vabs(energy_change);
  /* A wall that oscillates is always ahead. */
  const mask clear =
      (step->last.approach * radius * WALL_CLEARANCE < 1.0f) | (ray->steps > MAX_TRIAL_STEPS / 4);
  return (radius > plan->escape_radius) & (dot(position_of(&ray->y), position_of(&ray->rates)) > 0.0f) &
         (left < plan->escape_bend) & clear;
}

GEO_FN void step_commit(const Step *step, DynamicRay *ray, const GeoDynamicPlan *plan) {
  const mask moves = step->moves, flying = ray->status == RAY_FLYING, crosses = step_crosses(step, ray);
  const Vec3 chord = vec3_sub(direction_of(&step->end), direction_of(&ray->y));
  ray->bending += vselect(moves, vsqrt(dot(chord, chord)) * (1.0f + dot(chord, chord) * (1.0f / 24)), 0.0f);
  UNROLLED
  for (int i = 0; i < VARIABLES; i++) {
    ray->y.of[i] = vselect(moves, step->end.of[i], ray->y.of[i]);
    ray->rates.of[i] = vselect(moves, step->last.rates.of[i], ray->rates.of[i]);
  }
  ray->time = vselect(moves, ray->time - step->length, ray->time);
  ray->order = vselect_int(crosses, ray->order + 1, ray->order),
  ray->side = vselect(crosses, -ray->side, ray->side);
  ray->log_blueshift = vselect(
      moves, vlog(step->last.local_energy) + ray->y.of[AT_SIZE] - ray->log_first_energy, ray->log_blueshift);
  const real earlier_energy = ray->energy;
  if (!plan->stationary)
    ray->energy = vselect(moves, step->last.energy * vexp(ray->y.of[AT_SIZE]), ray->energy);

  const real radius = vsqrt(dot(position_of(&ray->y), position_of(&ray->y)));
  ray->step = vselect(moves, vmin(ray->step, longest_step(&ray->y, &step->last, radius)), ray->step);
  const mask stuck = mask_not(ray->step > SHORTEST_STEP * (radius + 1.0f));
  const mask captured = (ray->log_blueshift > vselect(stuck, LOG_STUCK_AT_HORIZON, plan->log_captured)) |
                        (radius < plan->throat_radius);
  const mask escaped =
      moves & has_escaped(step, ray, plan, radius, earlier_energy * recip(ray->energy) - 1.0f);
  const vint status = vselect_int(stuck | (ray->steps >= MAX_TRIAL_STEPS), GEO_HIT_UNRESOLVED, RAY_FLYING);
  ray->status = vselect_int(
      flying, vselect_int(captured, GEO_HIT_HORIZON, vselect_int(escaped, GEO_HIT_SKY, status)), ray->status);
}
