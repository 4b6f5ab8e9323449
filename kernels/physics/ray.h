/* A ray traced backwards from the camera, from one meeting with the disk to the next. */
#pragma once

#include "kernels/physics/polar_motion.h"
#include "kernels/physics/radial_motion.h"
#include "kernels/planes.h"

#define MAX_STEPS 2000

/* Fates beyond GeoHit's. */
enum { RAY_FLYING = -1, RAY_ABSORBED = -2 };

typedef struct {
  Photon photon;
  PolarMotion polar;
  RadialMotion radial;
  real u, infall, time;
  Moments moments;
  real next_crossing, crossing_interval;
  real point_of_no_return; /* moving inwards past this u, it meets nothing but the horizon */
  real barrier;            /* u'^2 / E^2 at its minimum, which is zero on the edge of the shadow */
  mask meets_barrier;      /* whether it heads for that minimum */
  whole order;             /* equatorial crossings behind it */
  whole fate;
} Ray;

GEO_LARGE_FN void ray_start(Ray *ray, const GeoFrame *frame, Photon photon) {
  const GeoSpacetime *spacetime = &frame->spacetime;
  ray->photon = photon;
  ray->polar = polar_start(&photon, spacetime->spin, &ray->next_crossing, &ray->crossing_interval);
  ray->radial = radial_start(spacetime, &photon);
  ray->u = photon.inverse_radius, ray->infall = photon.infall, ray->time = spread(0.0f);
  ray->moments.first = ray->moments.second = ray->moments.third = spread(0.0f);
  ray->order = spread_whole(0);

  real turning;
  const mask escapes = radial_escapes(spacetime, &ray->radial, ray->u, ray->infall, &turning, &ray->barrier);
  ray->meets_barrier = (turning - ray->u) * ray->infall > 0.0f;
  const real past_disk = pick(ray->next_crossing < NEVER, frame->disk.inner_u, 0.0f);
  ray->point_of_no_return = greater(pick(escapes, turning, 0.0f), past_disk);

  /* Inside the horizon some light comes from the other exterior, not from ours. */
  const mask foreign =
      (ray->u >= spacetime->horizon_u) & (radial_p(&ray->radial, spread(spacetime->horizon_u)) <= 0.0f);
  const mask fallen = (ray->infall >= 0.0f) & (ray->u >= ray->point_of_no_return);
  ray->fate = pick_whole(foreign | fallen | negate(photon.in_view), GEO_HIT_HORIZON, RAY_FLYING);
}

/* Counts the crossings within `step`, and shortens it to the first that is on the disk. */
GEO_FN mask ray_meets_disk(Ray *ray, const GeoDisk *disk, const Series *series, mask flying, real *step) {
  mask met = spread_whole(0) != 0, crossing = flying & (ray->next_crossing - ray->time <= *step);
  ROLLED
  while (any_lane(crossing)) {
    const real ahead = ray->next_crossing - ray->time, u = series_value(series, ahead);
    const mask on_disk = crossing & (u >= disk->outer_u) & (u <= disk->inner_u);
    *step = pick(on_disk, ahead, *step);
    met |= on_disk;
    crossing &= negate(on_disk) & (u > 0.0f);
    ray->order = pick_whole(crossing, ray->order + 1, ray->order);
    ray->next_crossing = pick(crossing, ray->next_crossing + ray->crossing_interval, ray->next_crossing);
    crossing &= ray->next_crossing - ray->time <= *step;
  }
  return met;
}

/* Takes every flying lane to the disk, the sky or the horizon. */
GEO_LARGE_FN void ray_advance(Ray *ray, const GeoFrame *frame, bool near) {
  const GeoSpacetime *spacetime = &frame->spacetime;
  mask flying = ray->fate == RAY_FLYING;
  ROLLED
  for (int steps = 0; any_lane(flying) && steps < MAX_STEPS; steps++) {
    const Series series = radial_series(&ray->radial, ray->u, ray->infall);
    real step = radial_step(spacetime, &ray->radial, near, &series), infall;
    const mask on_disk = ray_meets_disk(ray, &frame->disk, &series, flying, &step);
    real u = series_value_and_rate(&series, step, &infall);

    /* Near u = 0 the motion is a sine: step back along one, then correct by Newton's method. */
    const mask escaped = flying & (u <= 0.0f) & (infall < 0.0f);
    if (any_lane(escaped)) {
      const real past = u * recip(infall);
      real end = step - past * (1.0f + ray->radial.quadratic * square(past) * (1.0f / 3)), rate;
      const real miss = series_value_and_rate(&series, end, &rate);
      end -= miss * recip(rate);
      step = pick(escaped, end, step), u = pick(escaped, 0.0f, u), infall = pick(escaped, rate, infall);
    }

    radial_project(spacetime, &ray->radial, &u, &infall);
    const Moments mean = mean_moments(spacetime, &ray->radial, near, &series, step, u, infall);
    ray->moments.first = pick(flying, ray->moments.first + step * mean.first, ray->moments.first);
    ray->moments.second = pick(flying, ray->moments.second + step * mean.second, ray->moments.second);
    ray->moments.third = pick(flying, ray->moments.third + step * mean.third, ray->moments.third);
    ray->time = pick(flying, ray->time + step, ray->time);
    ray->u = pick(flying, u, ray->u), ray->infall = pick(flying, infall, ray->infall);

    const mask fallen = flying & (infall >= 0.0f) & (u >= ray->point_of_no_return);
    ray->fate = pick_whole(on_disk, GEO_HIT_DISK,
                           pick_whole(escaped, GEO_HIT_SKY, pick_whole(fallen, GEO_HIT_HORIZON, ray->fate)));
    flying = ray->fate == RAY_FLYING;
  }
  ray->fate = pick_whole(flying, GEO_HIT_UNRESOLVED, ray->fate);
}

GEO_FN void ray_pass_disk(Ray *ray, mask passing) {
  ray->fate = pick_whole(passing, RAY_FLYING, ray->fate);
  ray->order = pick_whole(passing, ray->order + 1, ray->order);
  ray->next_crossing = pick(passing, ray->next_crossing + ray->crossing_interval, ray->next_crossing);
}

GEO_FN PolarPlace ray_place(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  PolarPlace place = polar_place(&ray->polar, &ray->photon, ray->time, wanted);
  place.turn +=
      ray->photon.azimuth + radial_turn(&frame->spacetime, &ray->radial, near, &ray->moments, ray->time);
  return place;
}

GEO_FN Triple ray_sky_direction(const Ray *ray, const GeoFrame *frame, bool near) {
  const PolarPlace place = ray_place(ray, frame, near, ray->fate == GEO_HIT_SKY);
  const Triple n = place.direction;
  real sine, cosine;
  sin_cos(place.turn, &sine, &cosine);
  return triple(n.x * cosine - n.y * sine, n.x * sine + n.y * cosine, n.z);
}

GEO_FN real ray_sky_redshift(const Ray *ray) {
  return ray->photon.seen_energy * recip(ray->radial.energy);
}

typedef struct {
  real radius, azimuth; /* Boyer-Lindquist; the azimuth is not wrapped */
  real redshift;
  real angular_velocity; /* of the gas there */
  real slant;            /* cosine of the ray's angle to the disk's normal, for the gas */
  real delay;            /* less the frame's camera_delay */
  real polar_delay;      /* the part of it that the motion in theta makes */
} DiskHit;

GEO_FN DiskHit ray_disk_hit(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  const GeoSpacetime *spacetime = &frame->spacetime;
  const PolarPlace place = ray_place(ray, frame, near, wanted);
  const real u = ray->u, e = ray->radial.energy, l = ray->radial.angular_momentum;
  const float a = spacetime->spin;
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
