/* From a place in the frame to the constants of the photon that arrives there. */
#pragma once

#include "kernels/camera/projection.h"

/* Momenta are scaled so that a ray turns by about a radian in unit Mino time. That keeps Taylor coefficients
 * in range at any distance. */
typedef struct {
  real energy;           /* E */
  real l_over_sin_theta; /* L / sin(theta), which is finite on the axis */
  real p_theta;
  real du_dtau;         /* u' along the ray traced backwards, with u = 1/r */
  real observed_energy; /* in the camera's frame */
  real inverse_radius, sin_theta, cos_theta, azimuth;
  mask in_view; /* false outside a fisheye's circle */
} Photon;

/* Of the equator. A photon within it is on the side that it is traced towards. */
GEO_FN mask photon_starts_above(const Photon *photon) {
  return vselect(photon->cos_theta == 0.0f, photon->p_theta, photon->cos_theta) > 0.0f;
}

#define VIEWPOINT_FLOATS ((int)(sizeof(Viewpoint) / sizeof(scalar)))
#define VIEWPOINT_FIELD(field) ((int)(offsetof(Viewpoint, field) / sizeof(scalar)))

#define BLENDED_FIELDS (VIEWPOINT_FIELD(azimuth) + 1)

/* In a stereo panorama the eye moves round a circle with the longitude, and to its centre towards the poles.
 */
GEO_FN void interpolate_eye(const Viewpoint *centre, real turns, real reach, real fields[BLENDED_FIELDS]) {
  const real place = vclamp(turns, 0.0f, 0.999999f) * GEO_EYE_POSITIONS, eye_position = vfloor(place);
  const vint at = (to_int(eye_position) + 1) * VIEWPOINT_FLOATS;
  UNROLLED
  for (int i = 0; i < BLENDED_FIELDS; i++) {
    const scalar *field = (const scalar *)centre + i;
    const real before = gather_scalar(field, at), after = gather_scalar(field + VIEWPOINT_FLOATS, at);
    const scalar middle = i == VIEWPOINT_FIELD(azimuth) ? 0 : *field;
    fields[i] = lerp(middle, lerp(before, after, place - eye_position), reach);
  }
}

/* Takes a photon from the eye positions' form, which is smooth across the axis, to its own place and axes. */
GEO_FN void photon_to_own_axes(const Viewpoint *centre, Photon *photon) {
  const real x = photon->sin_theta + 1e-15f, y = photon->azimuth, z = photon->cos_theta;
  const real off_axis = vsqrt(x * x + y * y), norm = vrsqrt(x * x + y * y + z * z);
  const real tilt = y * centre->cos_theta, inverse = vrsqrt(x * x + tilt * tilt);
  const real l_over_sin_theta = photon->l_over_sin_theta, polar = photon->p_theta;
  photon->l_over_sin_theta = (x * l_over_sin_theta - tilt * polar) * inverse;
  photon->p_theta = (x * polar + tilt * l_over_sin_theta) * inverse;
  photon->sin_theta = off_axis * norm, photon->cos_theta = z * norm;
  photon->azimuth = centre->azimuth + vatan2(y, x);
}

/* Instant 0 is the frame's own time. */
GEO_FN const Viewpoint *viewpoint_at(const GeoFrame *frame, GeoFeatures features, bool blurred, int instant) {
  if (blurred || frame_uses(frame, features, STEREO_PANORAMA))
    return (const Viewpoint *)((const char *)frame->viewpoints + BY_PRECISION(frame->viewpoints_f32, 0)) +
           instant * frame->eye_positions;
  return &OPTICS(frame)->viewpoint;
}

GEO_FN Photon photon_at(const GeoFrame *frame, GeoFeatures features, const Viewpoint *view, real column,
                        real row) {
  const bool panorama = frame_uses(frame, features, STEREO_PANORAMA);
  Photon photon;
  const Vec3 look = look_direction(frame, features, view->half_field, column, row, &photon.in_view);
  real fields[BLENDED_FIELDS];
  if (panorama) {
    interpolate_eye(view, column * (0.5f * OPTICS(frame)->pixel_scale),
                    vsqrt(look.x * look.x + look.y * look.y), fields);
  } else {
    UNROLLED
    for (int i = 0; i < BLENDED_FIELDS; i++)
      fields[i] = splat(((const scalar *)view)[i]);
  }

  real constants[GEO_PHOTON_CONSTANTS];
  UNROLLED
  for (int i = 0; i < GEO_PHOTON_CONSTANTS; i++)
    constants[i] =
        fields[4 * i] + fields[4 * i + 1] * look.x + fields[4 * i + 2] * look.y + fields[4 * i + 3] * look.z;
  const real scale = vrsqrt(square(constants[GEO_ENERGY]) + square(constants[GEO_L_OVER_SIN_THETA]) +
                            square(constants[GEO_P_THETA]) + 1e-30f);
  photon.energy = constants[GEO_ENERGY] * scale;
  photon.l_over_sin_theta = constants[GEO_L_OVER_SIN_THETA] * scale;
  photon.p_theta = constants[GEO_P_THETA] * scale;
  photon.du_dtau = constants[GEO_DU_DTAU] * scale;
  photon.observed_energy = scale;
  photon.inverse_radius = fields[VIEWPOINT_FIELD(inverse_radius)];
  photon.sin_theta = fields[VIEWPOINT_FIELD(sin_theta)];
  photon.cos_theta = fields[VIEWPOINT_FIELD(cos_theta)];
  photon.azimuth = fields[VIEWPOINT_FIELD(azimuth)];
  if (panorama)
    photon_to_own_axes(view, &photon);
  return photon;
}
