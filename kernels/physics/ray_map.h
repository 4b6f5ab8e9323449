/* The planes of a map of rays. */
#pragma once

#include "kernels/physics/ray.h"

/* In [0, 2 pi), even once it is rounded to a float. */
GEO_FN real positive_angle(real angle) {
  angle -= 2 * PI * round_down(angle * (0.5f / PI));
  return pick((angle >= 0.0f) & (angle < BY_PRECISION(2 * PI, 2 * PI - 2e-7)), angle, 0.0f);
}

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

  const mask sky = ray.fate == GEO_HIT_SKY, disk = ray.fate == GEO_HIT_DISK;
  const Triple n = ray_sky_direction(&ray, frame, near);
  const DiskHit hit = ray_disk_hit(&ray, frame, near, disk);
  real values[GEO_ENDING_PLANES];
  values[GEO_PLANE_HIT] = to_real(ray.fate);
  values[GEO_PLANE_SKY_THETA] = pick(sky, angle_of(n.z, root(n.x * n.x + n.y * n.y)), NAN);
  values[GEO_PLANE_SKY_PHI] = pick(sky, positive_angle(angle_of(n.x, n.y)), NAN);
  values[GEO_PLANE_DISK_R] = pick(disk, hit.radius, NAN);
  values[GEO_PLANE_DISK_PHI] = pick(disk, positive_angle(hit.azimuth), NAN);
  values[GEO_PLANE_REDSHIFT] = pick(disk, hit.redshift, pick(sky, ray_sky_redshift(&ray), NAN));
  values[GEO_PLANE_ORDER] = pick(sky | disk, to_real(ray.order), NAN);
  values[GEO_PLANE_DELAY] = pick(disk, whole_delay(&ray, frame, &hit), NAN);

  const GeoPixels *pixels = &frame->pixels;
  const mask inside = (column < frame->width) & (row < frame->height);
  const whole at = row * (pixels->strides[0] / pixels->sample_bytes) + column;
  UNROLLED
  for (int plane = 0; plane < GEO_ENDING_PLANES; plane++) {
    if (pixels->planes[plane] && BY_PRECISION(false, pixels->sample_bytes == 8))
      scatter_doubles((double *)pixels->planes[plane], at, values[plane], inside);
    else if (pixels->planes[plane])
      scatter((float *)pixels->planes[plane], at, values[plane], inside);
  }
  count_ray(frame, &ray, inside);
}
