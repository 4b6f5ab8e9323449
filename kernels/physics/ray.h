/* A ray traced backwards from the camera, from one meeting with the disk to the next. */
#pragma once

#include "kernels/physics/polar_motion.h"
#include "kernels/physics/radial_arc.h"
#include "kernels/physics/ray_end.h"

#define MAX_STEPS BY_PRECISION(2000, 20000)

typedef struct {
  Photon photon;
  PolarMotion polar;
  RadialMotion radial;
  real u, infall, time;
  Moments moments;
  real next_crossing, crossing_interval;
  real point_of_no_return; /* moving inwards past this u, it meets nothing but the horizon */
  Barrier barrier;
  Arc arc;
  mask on_arc;
  whole steps;
  whole order; /* equatorial crossings behind it */
  whole fate;
} Ray;

GEO_LARGE_FN void ray_start(Ray *ray, const GeoFrame *frame, bool near, Photon photon) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  ray->photon = photon;
  ray->polar = polar_start(&photon, spacetime->spin, &ray->next_crossing, &ray->crossing_interval);
  ray->radial = radial_start(spacetime, &photon);
  ray->u = photon.inverse_radius, ray->infall = photon.infall, ray->time = spread(0.0f);
  ray->moments.first = ray->moments.second = ray->moments.third = spread(0.0f);
  ray->order = ray->steps = spread_whole(0);

  const Barrier barrier = ray->barrier = radial_barrier(spacetime, &ray->radial);
  const mask kept_out = barrier.blocks & (ray->u < barrier.lowest);
  const mask escapes = kept_out | (negate(barrier.blocks) & (ray->infall < 0.0f));
  const real past_disk = pick(ray->next_crossing < NEVER, OPTICS(frame)->inner_u, 0.0f);
  ray->point_of_no_return = greater(pick(escapes, barrier.lowest, 0.0f), past_disk);

  /* Inside the horizon some light comes from the other exterior, not from ours. */
  mask lost = negate(photon.in_view) | ((ray->infall >= 0.0f) & (ray->u >= ray->point_of_no_return));
  if (near)
    lost |= (ray->u >= spacetime->horizon_u) & (radial_p(&ray->radial, spread(spacetime->horizon_u)) <= 0.0f);
  ray->fate = pick_whole(lost, GEO_HIT_HORIZON, RAY_FLYING);

  /* An arc has single precision's accuracy, and the far camera's moments. */
  ray->on_arc = spread_whole(0) != 0;
  if (BY_PRECISION(!near, false))
    ray->on_arc = arc_find(&ray->arc, spacetime, &ray->radial, barrier.lowest, kept_out);
  if (any_lane(ray->on_arc))
    arc_measure(&ray->arc, spacetime, &ray->radial, ray->u, ray->infall);
}

GEO_FN void ray_cross_plane(Ray *ray, mask crossing) {
  ray->order = pick_whole(crossing, ray->order + 1, ray->order);
  ray->next_crossing = pick(crossing, ray->next_crossing + ray->crossing_interval, ray->next_crossing);
}

GEO_FN void ray_follow_arc(Ray *ray, const GeoFrame *frame, mask flying) {
  const Arc *arc = &ray->arc;
  const real end = arc->camera.time + arc->sky.time;
  mask met = spread_whole(0) != 0, crossing = flying & (ray->next_crossing < end);
  real fall = spread(0.0f);
  if (any_lane(crossing)) {
    const Series series = arc_series(arc, &ray->radial);
    ROLLED
    do {
      fall = pick(crossing, -series_value(&series, square(ray->next_crossing - arc->camera.time)), fall);
      met |= crossing & is_on_disk(frame, arc->turning - fall);
      ray_cross_plane(ray, crossing & negate(met));
      crossing &= negate(met) & (ray->next_crossing < end);
    } while (any_lane(crossing));
  }

  const mask escaped = flying & negate(met);
  set_moments(&ray->moments, escaped, arc->camera.moments, arc->sky.moments);
  ray->time = pick(met, ray->next_crossing, pick(escaped, end, ray->time));
  ray->fate = pick_whole(met, GEO_HIT_DISK, pick_whole(escaped, GEO_HIT_SKY, ray->fate));
  ray->steps = pick_whole(flying, ray->steps + 1, ray->steps);
  if (any_lane(met)) {
    const real u = arc->turning - fall, depth = pick(ray->time < arc->camera.time, -root(fall), root(fall));
    const Leg leg = arc_leg(&OPTICS(frame)->spacetime, &ray->radial, arc->turning, depth);
    set_moments(&ray->moments, met, arc->camera.moments, leg.moments);
    const real infall = -depth * root(arc_cubic(&ray->radial, arc->turning, u));
    /* The leg's own time shows what the series left out. */
    ray->u = pick(met, u + infall * (ray->time - arc->camera.time - leg.time), ray->u);
    ray->infall = pick(met, infall, ray->infall);
  }
}

/* Counts the crossings within `step`, and shortens it to the first that is on the disk. */
GEO_FN mask step_meets_disk(Ray *ray, const GeoFrame *frame, const Series *series, mask flying, real *step) {
  mask met = spread_whole(0) != 0, crossing = flying & (ray->next_crossing - ray->time <= *step);
  ROLLED
  while (any_lane(crossing)) {
    const real ahead = ray->next_crossing - ray->time, u = series_value(series, ahead);
    const mask on_disk = crossing & is_on_disk(frame, u);
    *step = pick(on_disk, ahead, *step);
    met |= on_disk;
    crossing &= negate(on_disk) & (u > 0.0f);
    ray_cross_plane(ray, crossing);
    crossing &= ray->next_crossing - ray->time <= *step;
  }
  return met;
}

GEO_FN void ray_step(Ray *ray, const GeoFrame *frame, bool near, mask flying) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  const Series series = radial_series(&ray->radial, ray->u, ray->infall);
  real step = radial_step(spacetime, &ray->radial, near, OPTICS(frame)->log2_tolerance, &series), infall;
  const mask on_disk = step_meets_disk(ray, frame, &series, flying, &step);
  real u = series_value_and_rate(&series, step, &infall);

  /* Near u = 0 the motion is a sine: step back along one, then correct by Newton's method. */
  const mask escaped = flying & (u <= 0.0f) & (infall < 0.0f);
  if (any_lane(escaped)) {
    const real past = u * recip(infall);
    real end = step - past * (1.0f + ray->radial.quadratic * square(past) * (1.0f / 3)), rate;
    for (int i = 0; i < BY_PRECISION(1, 2); i++) {
      const real miss = series_value_and_rate(&series, end, &rate);
      end -= miss * recip(rate);
    }
    step = pick(escaped, end, step);
  }

  radial_project(spacetime, &ray->radial, &u, &infall);
  set_moments(&ray->moments, flying, ray->moments,
              step_moments(spacetime, &ray->radial, near, &series, step));
  ray->time = pick(flying, ray->time + step, ray->time);
  ray->u = pick(flying, u, ray->u), ray->infall = pick(flying, infall, ray->infall);
  ray->steps = pick_whole(flying, ray->steps + 1, ray->steps);

  const mask fallen = flying & (infall >= 0.0f) & (u >= ray->point_of_no_return);
  const whole otherwise = pick_whole(flying & (ray->steps >= MAX_STEPS), GEO_HIT_UNRESOLVED, ray->fate);
  ray->fate = pick_whole(on_disk, GEO_HIT_DISK,
                         pick_whole(escaped, GEO_HIT_SKY, pick_whole(fallen, GEO_HIT_HORIZON, otherwise)));
}

/* Most rays advance once or twice. Left alone, nvcc works out ahead of the loop all that follows from their
 * constants, and then spills it. */
GEO_FN void pin_constants(Ray *ray) {
  real *constants[] = {&ray->photon.energy,
                       &ray->photon.swirl,
                       &ray->photon.polar_momentum,
                       &ray->photon.infall,
                       &ray->polar.oblateness,
                       &ray->polar.carter,
                       &ray->polar.slowest,
                       &ray->polar.unevenness,
                       &ray->polar.rate,
                       &ray->polar.phase_to_node,
                       &ray->radial.angular_momentum,
                       &ray->radial.carter_k,
                       &ray->radial.twist,
                       &ray->radial.quadratic,
                       &ray->radial.quartic,
                       &ray->arc.turning};
  UNROLLED
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
    pin(*constants[i]);
  ray->radial.energy = ray->photon.energy;
}

/* Takes every flying lane to the disk, the sky or the horizon. */
GEO_LARGE_FN void ray_advance(Ray *ray, const GeoFrame *frame, bool near) {
  pin_constants(ray);
  if (any_lane(ray->on_arc & (ray->fate == RAY_FLYING)))
    ray_follow_arc(ray, frame, ray->on_arc & (ray->fate == RAY_FLYING));
  ROLLED
  while (any_lane(ray->fate == RAY_FLYING))
    ray_step(ray, frame, near, ray->fate == RAY_FLYING);
}

GEO_FN void ray_pass_disk(Ray *ray, mask passing) {
  ray->fate = pick_whole(passing, RAY_FLYING, ray->fate);
  ray_cross_plane(ray, passing);
}

GEO_FN PolarPlace ray_place(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  PolarPlace place = polar_place(&ray->polar, &ray->photon, OPTICS(frame)->log2_tolerance, ray->time, wanted);
  place.turn += ray->photon.azimuth +
                radial_turn(&OPTICS(frame)->spacetime, &ray->radial, near, &ray->moments, ray->time);
  return place;
}

GEO_FN Triple ray_sky_direction(const Ray *ray, const GeoFrame *frame, bool near) {
  const PolarPlace place = ray_place(ray, frame, near, ray->fate == GEO_HIT_SKY);
  const Triple n = place.direction;
  real sine, cosine;
  sin_cos(place.turn, &sine, &cosine);
  return triple(n.x * cosine - n.y * sine, n.x * sine + n.y * cosine, n.z);
}

GEO_FN real ray_sky_redshift(const Ray *ray, const GeoFrame *frame) {
  (void)frame;
  return ray->photon.seen_energy * recip(ray->radial.energy);
}

GEO_FN DiskHit ray_disk_hit(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  const PolarPlace place = ray_place(ray, frame, near, wanted);
  const real u = ray->u, e = ray->radial.energy, l = ray->radial.angular_momentum;
  const scalar a = spacetime->spin;
  DiskHit hit;
  hit.radius = recip(u);
  hit.azimuth = angle_of(place.direction.x, place.direction.y) + place.turn;
  if (near)
    hit.azimuth -= a * inverse_delta_integral(spacetime, hit.radius);

  const real kepler = u * root(u * (1.0f - spacetime->charge_squared * u));
  const real margin = 1.0f + u * (2.0f * spacetime->charge_squared * u - 3.0f) + 2.0f * a * kepler;
  const real inverse_emitted = root(greater(margin, 0.0f)) * recip(e + kepler * (a * e - l));
  hit.angular_velocity = kepler * recip(1.0f + a * kepler);
  hit.redshift = ray->photon.seen_energy * inverse_emitted;
  hit.slant = root(ray->polar.carter) * u * inverse_emitted;

  hit.polar_delay = place.height_integral * recip(pick(e == 0.0f, 1.0f, e)) - ray->radial.twist * ray->time;
  hit.delay = hit.polar_delay + radial_delay(spacetime, &ray->radial, near, &ray->photon, &ray->moments,
                                             ray->time, u, ray->infall);
  return hit;
}

GEO_FN mask ray_comes_from_above(const Ray *ray, const GeoFrame *frame) {
  (void)frame;
  return is_above_after(photon_starts_above(&ray->photon), ray->order);
}

/* For a ray that has just started: a number that vanishes linearly on the shadow's edge. `telling` is false
 * where it says nothing. */
GEO_FN real ray_edge_offset(const Ray *ray, const GeoFrame *frame, mask *telling) {
  (void)frame;
  *telling = ((ray->barrier.lowest - ray->u) * ray->infall > 0.0f) & (magnitude(ray->barrier.height) < 0.7f);
  return ray->barrier.height;
}
