/* The planes of a map of rays. */
#pragma once

#include "kernels/physics/ray.h"

GEO_FN real time_rate(const Spacetime *spacetime, const RadialMotion *motion, real u) {
  const real ring = recip(u * u) + spacetime->spin * spacetime->spin;
  return ring * radial_p(motion, u) * recip(scaled_delta(spacetime, u));
}

/* A short delay is a small difference of large terms, so it is integrated directly. */
GEO_FN real whole_delay(const Ray *ray, const GeoFrame *frame, const DiskHit *hit) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  const real u = ray->photon.inverse_radius, time = ray->time;
  const Series series = radial_series(&ray->radial, u, ray->photon.infall);
  real mean = spread(0.0f);
  UNROLLED
  for (int i = 0; i < GAUSS_NODES; i++)
    mean += gauss_weight(i) * time_rate(spacetime, &ray->radial, series_value(&series, time * gauss_node(i)));
  const real travel = time * (magnitude(series.c[1]) + time * magnitude(series.c[2]));
  const mask is_short = (time < BY_PRECISION(0.4f, 0.01f)) &
                        (travel < BY_PRECISION(0.35f, 0.01f) * lesser(u, spacetime->horizon_u - u));
  return pick(is_short, mean * time + hit->polar_delay, hit->delay + OPTICS(frame)->camera_delay);
}

/* One ray through the centre of the pixel in `column` and `row`. */
GEO_FN void map_pixel(const GeoFrame *frame, whole column, whole row) {
  const bool near = frame->near, panorama = frame->stations > 1;
  const Viewpoint *view = panorama ? viewpoint_at(frame, 0) : &OPTICS(frame)->viewpoint;
  Ray ray;
  Photon photon = photon_at(frame, view, to_real(column) + 0.5f, to_real(row) + 0.5f, panorama);
  photon.in_view = spread_whole(0) == 0; /* a map goes on past a fisheye's circle */
  ray_start(&ray, frame, near, photon);
  ray_advance(&ray, frame, near);

  RayEnding ending = {ray.fate, ray.order, ray_sky_direction(&ray, frame, near),
                      ray_sky_redshift(&ray, frame),
                      ray_disk_hit(&ray, frame, near, ray.fate == GEO_HIT_DISK)};
  ending.hit.delay = whole_delay(&ray, frame, &ending.hit);
  const mask inside = (column < frame->width) & (row < frame->height);
  store_ending(frame, &ending, column, row, inside);
  count_ending(frame, ray.fate, ray.steps, inside);
}
