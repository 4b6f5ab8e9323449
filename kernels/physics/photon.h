/* From a place in the frame to the constants of the photon that arrives there. */
#pragma once

#include "kernels/geodesic-camera.h"
#include "kernels/physics/precision.h"

/* Momenta are scaled so that a ray turns by about a radian in unit Mino time. That keeps Taylor coefficients
 * in range at any distance. */
typedef struct {
  real energy;         /* E */
  real swirl;          /* L / sin(theta), which is finite on the axis */
  real polar_momentum; /* p_theta */
  real infall;         /* u' along the ray traced backwards, with u = 1/r */
  real seen_energy;    /* in the camera's frame */
  real inverse_radius, sin_theta, cos_theta, azimuth;
  mask in_view; /* false outside a fisheye's circle */
} Photon;

/* Of the equator. A photon within it is on the side that it is traced towards. */
GEO_FN mask photon_starts_above(const Photon *photon) {
  return pick(photon->cos_theta == 0.0f, photon->polar_momentum, photon->cos_theta) > 0.0f;
}

/* Gives (forward, right, up) for a place in pixels from the top left corner. */
GEO_FN Triple look_direction(const GeoFrame *frame, scalar half_field, real column, real row, mask *in_view) {
  const real x = (column - 0.5f * (scalar)frame->width) * OPTICS(frame)->pixel_scale;
  const real down = row - 0.5f * (scalar)frame->height, y = -down * OPTICS(frame)->row_scale;
  *in_view = spread_whole(0) == 0;
  if (frame->projection == GEO_PROJECTION_PERSPECTIVE) {
    const Triple look = triple(1.0f, x * half_field, y * half_field);
    return scaled(look, inverse_root(dot(look, look)));
  }
  if (frame->projection == GEO_PROJECTION_PLANE)
    return triple(0.0f, x * half_field, y * half_field);

  real sine, cosine;
  if (frame->projection == GEO_PROJECTION_EQUIRECTANGULAR) {
    real sin_latitude, cos_latitude;
    sin_cos(PI * x, &sine, &cosine);
    sin_cos(-PI / (scalar)frame->height * down, &sin_latitude, &cos_latitude);
    return triple(cos_latitude * cosine, cos_latitude * sine, sin_latitude);
  }
  const real reach = root(x * x + y * y), angle = reach * half_field;
  sin_cos(angle, &sine, &cosine);
  /* The hardware's sine has an absolute error, which a narrow field would magnify. */
  const real sinc = pick(angle < BY_PRECISION(0.1f, 1e-3f),
                         1.0f - square(angle) * (1.0f / 6 - square(angle) / 120), sine / angle);
  *in_view = reach <= 1.0f;
  return triple(cosine, x * half_field * sinc, y * half_field * sinc);
}

#define VIEWPOINT_FLOATS ((int)(sizeof(Viewpoint) / sizeof(scalar)))
#define VIEWPOINT_FIELD(field) ((int)(offsetof(Viewpoint, field) / sizeof(scalar)))

#define BLENDED_FIELDS (VIEWPOINT_FIELD(azimuth) + 1)

/* In a stereo panorama the eye moves round a circle with the longitude, and to its centre towards the poles.
 */
GEO_FN void blend_stations(const Viewpoint *centre, real turns, real reach, real fields[BLENDED_FIELDS]) {
  const real place = clamp_to(turns, 0.0f, 0.999999f) * GEO_EYE_STATIONS, station = round_down(place);
  const whole at = (to_whole(station) + 1) * VIEWPOINT_FLOATS;
  UNROLLED
  for (int i = 0; i < BLENDED_FIELDS; i++) {
    const scalar *field = (const scalar *)centre + i;
    const real before = fetch_scalar(field, at), after = fetch_scalar(field + VIEWPOINT_FLOATS, at);
    const scalar middle = i == VIEWPOINT_FIELD(azimuth) ? 0 : *field;
    fields[i] = blend(middle, blend(before, after, place - station), reach);
  }
}

/* Takes a photon from the stations' form, which is smooth across the axis, to its own place and axes. */
GEO_FN void leave_station(const Viewpoint *centre, Photon *photon) {
  const real x = photon->sin_theta + 1e-15f, y = photon->azimuth, z = photon->cos_theta;
  const real off_axis = root(x * x + y * y), norm = inverse_root(x * x + y * y + z * z);
  const real tilt = y * centre->cos_theta, inverse = inverse_root(x * x + tilt * tilt);
  const real swirl = photon->swirl, polar = photon->polar_momentum;
  photon->swirl = (x * swirl - tilt * polar) * inverse;
  photon->polar_momentum = (x * polar + tilt * swirl) * inverse;
  photon->sin_theta = off_axis * norm, photon->cos_theta = z * norm;
  photon->azimuth = centre->azimuth + angle_of(x, y);
}

GEO_FN Photon photon_at(const GeoFrame *frame, const Viewpoint *view, real column, real row, bool panorama) {
  Photon photon;
  const Triple look = look_direction(frame, view->half_field, column, row, &photon.in_view);
  real fields[BLENDED_FIELDS];
  if (panorama) {
    blend_stations(view, column * (0.5f * OPTICS(frame)->pixel_scale),
                   root(look.x * look.x + look.y * look.y), fields);
  } else {
    UNROLLED
    for (int i = 0; i < BLENDED_FIELDS; i++)
      fields[i] = spread(((const scalar *)view)[i]);
  }

  real constants[GEO_PHOTON_CONSTANTS];
  UNROLLED
  for (int i = 0; i < GEO_PHOTON_CONSTANTS; i++)
    constants[i] =
        fields[4 * i] + fields[4 * i + 1] * look.x + fields[4 * i + 2] * look.y + fields[4 * i + 3] * look.z;
  const real scale = inverse_root(square(constants[GEO_ENERGY]) + square(constants[GEO_SWIRL]) +
                                  square(constants[GEO_POLAR_MOMENTUM]) + 1e-30f);
  photon.energy = constants[GEO_ENERGY] * scale;
  photon.swirl = constants[GEO_SWIRL] * scale;
  photon.polar_momentum = constants[GEO_POLAR_MOMENTUM] * scale;
  photon.infall = constants[GEO_INFALL] * scale;
  photon.seen_energy = scale;
  photon.inverse_radius = fields[VIEWPOINT_FIELD(inverse_radius)];
  photon.sin_theta = fields[VIEWPOINT_FIELD(sin_theta)];
  photon.cos_theta = fields[VIEWPOINT_FIELD(cos_theta)];
  photon.azimuth = fields[VIEWPOINT_FIELD(azimuth)];
  if (panorama)
    leave_station(view, &photon);
  return photon;
}
