/* How a ray ends, whichever integrator traced it. */
#pragma once

#include "kernels/physics/precision.h"
#include "kernels/planes.h"

/* Fates beyond GeoHit's. */
enum { RAY_FLYING = -1, RAY_ABSORBED = -2 };

typedef struct {
  real radius, azimuth; /* Boyer-Lindquist; the azimuth is not wrapped */
  real redshift;
  real angular_velocity; /* of the gas there */
  real slant;            /* cosine of the ray's angle to the disk's normal, for the gas */
  real delay;            /* less the frame's camera_delay */
  real polar_delay;      /* the part of it that the motion in theta makes */
} DiskHit;

/* All that a map tells of a ray. */
typedef struct {
  whole fate, order;
  Triple sky;
  real sky_redshift;
  DiskHit hit; /* with the whole delay */
} RayEnding;

GEO_FN mask is_on_disk(const GeoFrame *frame, real u) {
  return (u >= OPTICS(frame)->outer_u) & (u <= OPTICS(frame)->inner_u);
}

/* Whether a ray is above the equator after crossing it `order` times. */
GEO_FN mask is_above_after(mask starts_above, whole order) {
  return starts_above == ((order & 1) == 0);
}

GEO_FN mask is_sky(whole fate) {
  return (fate == GEO_HIT_SKY) | (fate == GEO_HIT_FAR_SKY);
}

/* In [0, 2 pi), even once it is rounded to the map's type. */
GEO_FN real positive_angle(const GeoFrame *frame, real angle) {
  const scalar margin = frame->pixels.sample_bytes == 8 ? 0 : (scalar)BY_PRECISION(0, 2e-7);
  angle -= 2 * PI * round_down(angle * (0.5f / PI));
  return pick((angle >= 0.0f) & (angle < 2 * PI - margin), angle, 0.0f);
}

/* If the map has it. */
GEO_FN void store_plane(const GeoFrame *frame, int plane, whole column, whole row, real value, mask inside) {
  const GeoPixels *pixels = &frame->pixels;
  const bool doubles = BY_PRECISION(false, pixels->sample_bytes == 8);
  const whole at = row * (pixels->strides[0] >> (doubles ? 3 : 2)) + column;
  if (pixels->planes[plane] && doubles)
    scatter_doubles((double *)pixels->planes[plane], at, value, inside);
  else if (pixels->planes[plane])
    scatter((float *)pixels->planes[plane], at, value, inside);
}

GEO_FN void store_ending(const GeoFrame *frame, const RayEnding *ending, whole column, whole row,
                         mask inside) {
  const mask sky = is_sky(ending->fate), disk = ending->fate == GEO_HIT_DISK;
  const Triple n = ending->sky;
  real values[GEO_ENDING_PLANES];
  values[GEO_PLANE_HIT] = to_real(ending->fate);
  values[GEO_PLANE_SKY_THETA] = pick(sky, angle_of(n.z, root(n.x * n.x + n.y * n.y)), NAN);
  values[GEO_PLANE_SKY_PHI] = pick(sky, positive_angle(frame, angle_of(n.x, n.y)), NAN);
  values[GEO_PLANE_DISK_R] = pick(disk, ending->hit.radius, NAN);
  values[GEO_PLANE_DISK_PHI] = pick(disk, positive_angle(frame, ending->hit.azimuth), NAN);
  values[GEO_PLANE_REDSHIFT] = pick(disk, ending->hit.redshift, pick(sky, ending->sky_redshift, NAN));
  values[GEO_PLANE_ORDER] = pick(sky | disk, to_real(ending->order), NAN);
  values[GEO_PLANE_DELAY] = pick(disk, ending->hit.delay, NAN);
  UNROLLED
  for (int plane = 0; plane < GEO_ENDING_PLANES; plane++)
    store_plane(frame, plane, column, row, values[plane], inside);
}

/* For the warning and the statistics. */
GEO_FN void count_ending(const GeoFrame *frame, whole fate, whole steps, mask which) {
  if (any_lane(which & (fate == GEO_HIT_UNRESOLVED)))
    count_lanes(frame->unresolved, which & (fate == GEO_HIT_UNRESOLVED));
  if (!frame->counters)
    return;
  tally(frame->counters->rays, pick_whole(which, 1, 0));
  tally(frame->counters->steps, pick_whole(which, steps, 0));
}
