/* One step of the general integrator, and what the ray meets in it. */
#pragma once

#include "kernels/general/march_gas.h"
#include "kernels/general/places.h"

#define MOST_ATTEMPTS BY_PRECISION(4000, 40000)
#define ROUNDING BY_PRECISION(6e-8f, 1.2e-16f)
#define STEP_SAFETY 0.85f
/* A step that heads for infinity or a wormhole's mouth aims this far past it. */
#define OVERSHOOT 1.02f

GEO_FN real step_length(const Marcher *ray, const GeoMarchPlan *plan) {
  const real u = ray->y.of[AT_U], infall = ray->rate.of[AT_U];
  const real room = pick(infall < 0.0f, u, plan->wormhole ? 1.001f - u : spread(NEVER));
  return lesser(OVERSHOOT * room * recip(magnitude(infall)), ray->step);
}

/* The square of the error, over that of what is allowed. */
GEO_FN real step_error(const Marcher *ray, const GeoMarchPlan *plan, const Attempt *attempt, real length) {
  const real *at = ray->y.of, *end = attempt->end.of, infall = ray->rate.of[AT_U];
  const real size = at[AT_U] + magnitude(infall);
  real sum = square(attempt_error(attempt, AT_U) * recip(size)) +
             square(attempt_error(attempt, AT_RADIAL) * recip(size + magnitude(at[AT_RADIAL])));
  UNROLLED
  for (int i = AT_X; i < AT_TURN; i++)
    sum += square(attempt_error(attempt, i));
  sum += square(attempt_error(attempt, AT_TURN) * recip(greater(0.1f * magnitude(at[AT_TURN]), 1.0f)));
  if (plan->rings) {
    const scalar outer_u = NUMBER(plan->outer_u);
    const mask leaves = (attempt->rates[STAGES - 1].of[AT_U] < 0.0f) & (end[AT_U] < outer_u) &
                        ((end[AT_Z] * ray->side >= 0.0f) | ((infall < 0.0f) & (at[AT_U] < outer_u)));
    sum += pick(leaves, 0.0f,
                square(NUMBER(plan->delay_weight) * attempt_error(attempt, AT_DELAY) *
                       recip(10.0f + magnitude(at[AT_DELAY]))));
  }
  /* Beside the horizon, the rounding of u alone makes an error that no shorter step would cure. */
  real allowed = spread(NUMBER(plan->tolerance));
  if (!plan->wormhole) {
    const real gap = 1.0f - at[AT_U] * NUMBER(plan->metric.numbers[GEO_OUTER_HORIZON]);
    const real noise = 0.1f * ROUNDING * recip(gap);
    allowed += plan->metric.chart == GEO_CHART_KERR_INGOING ? pick(infall > 0.0f, noise, 0.0f) : noise;
  }
  return sum * square(length * recip(allowed));
}

GEO_FN void record_meeting(const GeoChunk *chunk, whole number, Marcher *ray, const DiskHit *hit, mask met) {
  const whole layer = meeting_layer(ray->order, ray->hits);
  const real fields[GEO_MEETING_FIELDS] = {to_real(layer), hit->radius,           wrap_angle(hit->azimuth),
                                           hit->redshift,  hit->angular_velocity, hit->slant,
                                           hit->delay};
  UNROLLED
  for (int i = 0; i < GEO_MEETING_FIELDS; i++)
    scatter(record_field(chunk, i), number + meeting_offset(chunk, ray->hits), fields[i], met);
  ray->hits = pick_whole(met, ray->hits + 1, ray->hits);
}

/* A map's ray stops on the disk, and the path then ends there. A picture's goes on if light gets through. */
GEO_FN mask meet_plane(Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan, whole number,
                       Path *path, real last_z, mask crossing) {
  const real share = path_reaches(path, AT_Z, spread(0.0f), path->end, last_z),
             u = path_value(path, AT_U, share);
  const mask met = crossing & negate(ray->beyond) & is_on_disk(frame, u) & (ray->hits < GEO_MOST_MEETINGS);
  mask stopped = met;
  if (frame->chunk.records) {
    stopped = spread_whole(0) != 0;
    if (any_lane(met)) {
      const Variables there = path_at(path, share);
      const DiskHit hit = marcher_disk_hit(plan, &ray->conserved, &there, met);
      record_meeting(&frame->chunk, number, ray, &hit, met);
      stopped = met & (hit.radius > plan->opaque_from) & (hit.radius < plan->opaque_to);
    }
  }
  path->end = pick(stopped, share, path->end);
  marcher_cross_plane(ray, crossing & negate(stopped), spread_whole(1));
  return stopped;
}

/* Tries a step in each flying lane. `number` is the ray's in its chunk. */
GEO_FN void marcher_step(Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan, bool gas,
                         whole number) {

  const mask flying = ray->fate == RAY_FLYING;
  Attempt attempt;
  if (any_lane(ray->fresh)) {
    hamilton_rates(plan, &ray->conserved, &ray->y, &attempt.rates[0]);
    take_variables(&ray->rate, ray->fresh, &attempt.rates[0]);
    ray->fresh = spread_whole(0) != 0;
  }
  real length = step_length(ray, plan);
  attempt.rates[0] = ray->rate;
  attempt_step(plan, &ray->conserved, &ray->y, length, &attempt);
  const real error = step_error(ray, plan, &attempt, length);
  const mask moves = flying & (error <= 1.0f);
  /* A NaN shortens the step as much as anything can. */
  ray->step = length * clamp_to(STEP_SAFETY * root(root(inverse_root(error))), 0.2f, 4.0f);
  ray->steps = pick_whole(flying, ray->steps + 1, ray->steps);

  const real u = attempt.end.of[AT_U], infall = attempt.rates[STAGES - 1].of[AT_U];
  const mask escapes = moves & (infall < 0.0f) & (u <= -ROUNDING * infall);
  const mask at_wall = moves & (infall > 0.0f) & (u >= NUMBER(plan->wall_u));
  const mask at_mouth = at_wall & (spread_whole(plan->wormhole) != 0);
  mask stopped = spread_whole(0) != 0;
  if (gas || any_lane(escapes | at_mouth | (moves & (attempt.end.of[AT_Z] * ray->side < 0.0f)))) {
    Path path;
    attempt_path(&attempt, &ray->y, length, &path);
    const mask cut = escapes | at_mouth;
    if (any_lane(cut))
      path.end = pick(cut, path_reaches(&path, AT_U, pick(escapes, 0.0f, 1.0f), path.end, u), path.end);
    const real last_z = pick(cut, path_value(&path, AT_Z, path.end), attempt.end.of[AT_Z]);
    const mask crossing = moves & (last_z * ray->side < 0.0f);
    if (any_lane(crossing))
      stopped = meet_plane(ray, frame, plan, number, &path, last_z, crossing);
    if (gas)
      gather_along(ray, frame, plan, &path, moves);
    if (any_lane(cut | stopped)) {
      const Variables there = path_at(&path, path.end);
      take_variables(&attempt.end, cut | stopped, &there);
      length *= path.end;
    }
  }

  take_variables(&ray->y, moves, &attempt.end);
  take_variables(&ray->rate, moves, &attempt.rates[STAGES - 1]);
  ray->sweep = pick(moves, ray->sweep + length, ray->sweep);
  ray->drift = pick(moves, greater(attempt.drift, ray->drift), ray->drift);
  whole fate = pick_whole(flying & (ray->steps >= MOST_ATTEMPTS), GEO_HIT_UNRESOLVED, ray->fate);
  fate = pick_whole(at_wall & negate(at_mouth), GEO_HIT_HORIZON, fate);
  fate = pick_whole(escapes, pick_whole(ray->beyond, GEO_HIT_FAR_SKY, GEO_HIT_SKY), fate);
  ray->fate = pick_whole(stopped, frame->chunk.records ? (int)RAY_ABSORBED : (int)GEO_HIT_DISK, fate);
  if (any_lane(at_mouth))
    marcher_cross_throat(ray, spread(NUMBER(plan->throat)), at_mouth & negate(stopped));
}
