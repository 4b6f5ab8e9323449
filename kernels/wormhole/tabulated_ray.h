/* Stands in for physics/ray.h in pictures of a wormhole. A ray moves along a great circle, by the sweeps of
 * an inward leg, the throat and an outward leg. The gas is at rest, so no delay is needed. */
#pragma once

#include "kernels/general/meetings.h"
#include "kernels/physics/photon.h"
#include "kernels/physics/ray_end.h"
#include "kernels/wormhole/legs.h"

/* The angles between which a leg is at the disk's radii, on the disk's side. */
typedef struct {
  real from, to;
} Window;

typedef struct {
  Photon photon;
  Legs legs;
  Triple start, ahead;
  real phase;         /* of the start, since the crossing of the equator before it; NEVER within the plane */
  real before, sweep; /* the inward leg's angle outside the camera, and the whole angle from the camera */
  Window inward, outward;
  real crossing; /* the number of the one in hand, from 1 */
  whole steps, hits, order, fate, end;
} Ray;

/* Gives the angle from the camera. */
GEO_FN real crossing_angle(const Ray *ray, real crossing) {
  return crossing * PI - ray->phase;
}

GEO_FN void ray_find_plane(Ray *ray, real momentum) {
  const Photon *photon = &ray->photon;
  const real inverse = recip(greater(momentum, 1e-30f));
  const real north = photon->polar_momentum * inverse, east = -photon->swirl * inverse;
  const real inwards = north * photon->cos_theta;
  real sine, cosine;
  sin_cos(wrap_angle(photon->azimuth), &sine, &cosine);
  ray->start = triple(photon->sin_theta * cosine, photon->sin_theta * sine, photon->cos_theta);
  ray->ahead =
      triple(-inwards * cosine - east * sine, east * cosine - inwards * sine, north * photon->sin_theta);
  const real height = photon->cos_theta, climb = ray->ahead.z;
  const real away = pick(height == 0.0f, magnitude(climb), pick(height > 0.0f, climb, -climb));
  ray->phase = pick((height == 0.0f) & (climb == 0.0f), NEVER, angle_of(away, magnitude(height)));
}

/* `exit` is the outward leg's sweep. Each mask says that the ray has that leg, on the disk's side. */
GEO_FN void ray_find_disk(Ray *ray, const GeoFrame *frame, real exit, mask inward, mask outward) {
  const Window none = {spread(0.0f), spread(-1.0f)};
  ray->inward = ray->outward = none;
  const mask reaches = (inward | outward) & (ray->legs.impact < frame->disk.outer) & (ray->phase < NEVER);
  if (!any_lane(reaches))
    return;
  const real outer = leg_sweep_from_radius(frame, &ray->legs, frame->disk.outer);
  const real inner = leg_sweep_from_radius(frame, &ray->legs, frame->disk.inner);
  ray->inward.from = outer - ray->before, ray->inward.to = pick(reaches & inward, inner - ray->before, -1.0f);
  ray->outward.from = ray->sweep - lesser(inner, exit);
  ray->outward.to = pick(reaches & outward, ray->sweep - outer, -1.0f);
}

/* The photon's inverse_radius is geo_sweep_place(), and its infall is towards negative l. */
GEO_LARGE_FN void ray_start(Ray *ray, const GeoFrame *frame, bool near, Photon photon) {
  (void)near;
  ray->photon = photon;
  const real momentum = root(square(photon.swirl) + square(photon.polar_momentum));
  ray_find_plane(ray, momentum);

  const real place = photon.inverse_radius, rho = greater(magnitude(place) - frame->wormhole.mouth, 0.0f);
  const real radius = root(1.0f + rho * rho), per_energy = recip(photon.energy);
  const real impact = momentum * per_energy, outward = radius * magnitude(photon.infall) * per_energy;
  /* Each form of 1 - b^2 cancels where the other does not. */
  const real k2 = pick(rho < 1.0f, (outward - rho) * (outward + rho), (1.0f - impact) * (1.0f + impact));
  const mask within = rho == 0.0f, descends = photon.infall > 0.0f;
  const mask inward = negate(within) & (descends == (place > 0.0f));
  const real k = root(magnitude(k2));
  ray->legs = legs_of(impact, k, within | (k2 > 0.0f));
  const mask crosses = within | (inward & ray->legs.passes);

  ray->before = leg_sweep(frame, &ray->legs, leg_place(&ray->legs, rho, outward), radius);
  real exit = ray->before, winding = spread(0.0f);
  if (any_lane(inward))
    exit = pick(inward, leg_sweep(frame, &ray->legs, spread(0.0f), greater(impact, 1.0f)), exit);
  if (any_lane(crosses)) {
    const real length = frame->wormhole.mouth + lesser(pick(descends, place, -place), frame->wormhole.mouth);
    winding = pick(crosses, lesser(impact * length * recip(greater(k, 1e-30f)), MOST_WINDING), 0.0f);
  }
  ray->sweep = pick(inward, exit - ray->before, 0.0f) + winding + exit;

  const mask beyond = (crosses & descends) | (negate(crosses) & (place < 0.0f));
  const mask resolved = winding < MOST_WINDING;
  ray_find_disk(ray, frame, exit, inward & (place > 0.0f), negate(beyond) & resolved);
  ray->end = pick_whole(resolved, pick_whole(beyond, GEO_HIT_FAR_SKY, GEO_HIT_SKY), GEO_HIT_UNRESOLVED);
  ray->fate = pick_whole(photon.in_view, RAY_FLYING, RAY_ABSORBED);
  ray->crossing = spread(1.0f);
  ray->hits = ray->order = spread_whole(0), ray->steps = spread_whole(1);
}

/* The first from the one in hand that is not before the window. */
GEO_FN real crossing_in(const Ray *ray, const Window *window, mask *found) {
  const real crossing =
      greater(-round_down((window->from + lesser(ray->phase, PI)) * (-1 / PI)), ray->crossing);
  *found = crossing_angle(ray, crossing) <= window->to;
  return crossing;
}

GEO_FN void ray_advance(Ray *ray, const GeoFrame *frame, bool near) {
  (void)frame, (void)near;
  const mask flying = ray->fate == RAY_FLYING;
  if (!any_lane(flying))
    return;
  mask early, late;
  const real first = crossing_in(ray, &ray->inward, &early), second = crossing_in(ray, &ray->outward, &late);
  const mask meets = flying & (early | late) & (ray->phase < NEVER) & (ray->hits < GEO_MOST_MEETINGS);
  ray->crossing = pick(meets, pick(early, first, second), ray->crossing);
  const whole crossed = to_whole(pick(ray->phase < NEVER, (ray->phase + ray->sweep) * (1 / PI), 0.0f));
  ray->order = pick_whole(meets, meeting_layer(to_whole(ray->crossing) - 1, ray->hits),
                          pick_whole(flying, crossed, ray->order));
  ray->fate = pick_whole(meets, GEO_HIT_DISK, pick_whole(flying, ray->end, ray->fate));
}

GEO_FN void ray_pass_disk(Ray *ray, mask passing) {
  ray->fate = pick_whole(passing, RAY_FLYING, ray->fate);
  ray->hits = pick_whole(passing, ray->hits + 1, ray->hits);
  ray->crossing = pick(passing, ray->crossing + 1.0f, ray->crossing);
}

GEO_FN Triple ray_direction_after(const Ray *ray, real angle) {
  real sine, cosine;
  sin_cos(wrap_angle(angle), &sine, &cosine);
  return plus(scaled(ray->start, cosine), scaled(ray->ahead, sine));
}

GEO_FN real ray_sky_redshift(const Ray *ray, const GeoFrame *frame) {
  (void)frame;
  return ray->photon.seen_energy * recip(ray->photon.energy);
}

GEO_FN Triple ray_sky_direction(const Ray *ray, const GeoFrame *frame, bool near) {
  (void)frame, (void)near;
  return ray_direction_after(ray, ray->sweep);
}

GEO_FN DiskHit ray_disk_hit(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  (void)near;
  const Photon *photon = &ray->photon;
  const real angle = pick(wanted, crossing_angle(ray, ray->crossing), 0.0f);
  const real leg = pick(angle <= ray->inward.to, ray->before + angle, ray->sweep - angle);
  const Triple place = ray_direction_after(ray, angle);
  DiskHit hit;
  hit.radius = pick(wanted, leg_radius(frame, &ray->legs, leg, wanted), 1.0f);
  hit.azimuth = pick(wanted, angle_of(place.x, place.y), NAN);
  hit.redshift = ray_sky_redshift(ray, frame);
  hit.slant = root(square(photon->swirl * photon->cos_theta) + square(photon->polar_momentum)) *
              recip(photon->energy * hit.radius);
  hit.angular_velocity = hit.delay = hit.polar_delay = spread(0.0f);
  return hit;
}

GEO_FN mask ray_comes_from_above(const Ray *ray, const GeoFrame *frame) {
  (void)frame;
  return is_above_after(photon_starts_above(&ray->photon), ray->order);
}

GEO_FN real ray_edge_offset(const Ray *ray, const GeoFrame *frame, mask *telling) {
  (void)frame;
  return winding_edge_offset(ray->sweep, ray->end, telling);
}
