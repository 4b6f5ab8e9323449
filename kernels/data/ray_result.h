/* How a ray ends, whichever integrator traced it. */
#pragma once

#include "kernels/api/planes.h"
#include "kernels/data/precision.h"

/* Values of a ray's status beyond GeoHit's. */
enum { RAY_FLYING = -1, RAY_ABSORBED = -2 };

typedef struct {
  real radius, azimuth; /* Boyer-Lindquist; the azimuth is not wrapped */
  real redshift;
  real angular_velocity;   /* of the circular orbit there */
  real cos_emission_angle; /* to the disk's normal, in that orbit's frame */
  real delay;              /* less the frame's camera_delay */
  real polar_delay;        /* the part of it that the motion in theta makes */
} DiskHit;

/* All that a map tells of a ray. */
typedef struct {
  vint status, order;
  Vec3 sky;
  real sky_redshift;
  DiskHit hit;    /* with the whole delay */
  real intensity; /* Jy a pixel */
  real drift;     /* from the null condition */
  mask outwards;  /* whether the light left the hit moving away from the hole */
  real lag;
  Vec3 polarisation; /* Stokes Q, U and V, Jy a pixel */
  real optical_depth, faraday_depth;
} RayResult;

GEO_FN mask is_on_disk(const GeoFrame *frame, real u) {
  return (u >= OPTICS(frame)->outer_u) & (u <= OPTICS(frame)->inner_u);
}

/* Whether a ray is above the equator after crossing it `order` times. */
GEO_FN mask is_above_after(mask starts_above, vint order) {
  return starts_above == ((order & 1) == 0);
}

GEO_FN mask is_sky(vint status) {
  return (status == GEO_HIT_SKY) | (status == GEO_HIT_FAR_SKY);
}
