/* Stands in for physics/ray.h, to shade rays that the general integrator has already traced. */
#pragma once

#include "kernels/general/meetings.h"
#include "kernels/general/places.h"
#include "kernels/general/transport.h"
#include "kernels/physics/ray_end.h"

typedef struct {
  whole number;
  whole hit, hits; /* the meeting with the disk that comes next, and how many there are */
  whole order, fate;
} Ray;

GEO_FN real recorded(const GeoFrame *frame, const Ray *ray, int field) {
  return fetch(record_field(&frame->chunk, field), ray->number);
}

GEO_FN real recorded_meeting(const GeoFrame *frame, const Ray *ray, int field, mask wanted) {
  return fetch(record_field(&frame->chunk, field),
               ray->number + pick_whole(wanted, meeting_offset(&frame->chunk, ray->hit), 0));
}

GEO_FN void ray_recall(Ray *ray, const GeoFrame *frame, whole number) {
  ray->number = number;
  ray->hit = ray->order = spread_whole(0), ray->hits = to_whole(recorded(frame, ray, GEO_RECORD_HITS));
  ray->fate = spread_whole(RAY_FLYING);
}

GEO_FN void ray_advance(Ray *ray, const GeoFrame *frame, bool near) {
  (void)near;
  const mask flying = ray->fate == RAY_FLYING, meets = flying & (ray->hit < ray->hits);
  if (!any_lane(flying))
    return;
  const real order = pick(meets, recorded_meeting(frame, ray, GEO_MEETING_ORDER, meets),
                          recorded(frame, ray, GEO_RECORD_ORDER));
  ray->order = pick_whole(flying, to_whole(order), ray->order);
  ray->fate = pick_whole(meets, GEO_HIT_DISK,
                         pick_whole(flying, to_whole(recorded(frame, ray, GEO_RECORD_FATE)), ray->fate));
}

GEO_FN void ray_pass_disk(Ray *ray, mask passing) {
  ray->fate = pick_whole(passing, RAY_FLYING, ray->fate);
  ray->hit = pick_whole(passing, ray->hit + 1, ray->hit);
}

GEO_FN DiskHit ray_disk_hit(const Ray *ray, const GeoFrame *frame, bool near, mask wanted) {
  (void)near;
  DiskHit hit;
  hit.radius = pick(wanted, recorded_meeting(frame, ray, GEO_MEETING_RADIUS, wanted), 1.0f);
  hit.azimuth = pick(wanted, recorded_meeting(frame, ray, GEO_MEETING_AZIMUTH, wanted), NAN);
  hit.redshift = recorded_meeting(frame, ray, GEO_MEETING_REDSHIFT, wanted);
  hit.angular_velocity = recorded_meeting(frame, ray, GEO_MEETING_ANGULAR_VELOCITY, wanted);
  hit.slant = recorded_meeting(frame, ray, GEO_MEETING_SLANT, wanted);
  hit.delay = recorded_meeting(frame, ray, GEO_MEETING_DELAY, wanted);
  hit.polar_delay = spread(0.0f);
  return hit;
}

GEO_FN mask ray_comes_from_above(const Ray *ray, const GeoFrame *frame) {
  return is_above_after(recorded(frame, ray, GEO_RECORD_FIRST_SIDE) > 0.0f, ray->order);
}

GEO_FN Triple recorded_triple(const GeoFrame *frame, const Ray *ray, int field) {
  return triple(recorded(frame, ray, field), recorded(frame, ray, field + 1),
                recorded(frame, ray, field + 2));
}

GEO_FN Triple ray_sky_direction(const Ray *ray, const GeoFrame *frame, bool near) {
  (void)near;
  return recorded_triple(frame, ray, GEO_RECORD_SKY);
}

GEO_FN real ray_sky_redshift(const Ray *ray, const GeoFrame *frame) {
  return recorded(frame, ray, GEO_RECORD_SKY_SHIFT);
}

GEO_FN real ray_edge_offset(const Ray *ray, const GeoFrame *frame, mask *telling) {
  return winding_edge_offset(recorded(frame, ray, GEO_RECORD_SWEEP),
                             to_whole(recorded(frame, ray, GEO_RECORD_FATE)), telling);
}

GEO_FN Passage pass_through_gas(const GeoFrame *frame, int kind, bool near, const Ray *ray, float start_time,
                                real stagger) {
  (void)kind, (void)near, (void)start_time;
  const Transport transport = {recorded_triple(frame, ray, GEO_RECORD_LIGHT),
                               recorded(frame, ray, GEO_RECORD_TRANSMITTED), stagger};
  const Passage passage = {transport, transport.transmitted == 0.0f, spread_whole(0) != 0};
  return passage;
}
