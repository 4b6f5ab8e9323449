/* From a point of the frame to the direction in which the camera looks. */
#pragma once

#include "kernels/camera/spiral.h"
#include "kernels/data/features.h"
#include "kernels/data/precision.h"

GEO_FN real vsinh(real x) {
  const real growth = vexp(x), x2 = x * x;
  return vselect(x2 < BY_PRECISION(0.1f, 1e-4f), x * (1.0f + x2 * (1.0f + x2 * (1.0f + x2 / 42) / 20) / 6),
                 0.5f * (growth - recip(growth)));
}

/* Gives (forward, right, up) for a place in pixels from the top left corner. */
GEO_FN Vec3 look_direction(const GeoFrame *frame, GeoFeatures features, scalar half_field, real column,
                           real row, mask *in_view) {
  const real x = (column - 0.5f * (scalar)frame->width) * OPTICS(frame)->pixel_scale;
  const real down = row - 0.5f * (scalar)frame->height, y = -down * OPTICS(frame)->row_scale;
  *in_view = MASK_ALL;
  if (!frame_uses(frame, features, ANY_PROJECTION)) {
    const Vec3 look = vec3(1.0f, x * half_field, y * half_field);
    return vec3_scale(look, vrsqrt(dot(look, look)));
  }
  if (frame->survey.is_traced)
    return spiral_ray(&frame->survey, column, row).look;
  if (frame->projection == GEO_PROJECTION_PLANE)
    return vec3(0.0f, x * half_field, y * half_field);

  real sine, cosine;
  if (frame->projection == GEO_PROJECTION_POLAR) {
    const real radius = vsinh(((scalar)frame->height - row) * (half_field / (scalar)frame->height));
    vsincos(PI * x, &sine, &cosine);
    return vec3(0.0f, -radius * cosine, -radius * sine);
  }
  if (frame->projection == GEO_PROJECTION_EQUIRECTANGULAR) {
    real sin_latitude, cos_latitude;
    vsincos(PI * x, &sine, &cosine);
    vsincos(-PI / (scalar)frame->height * down, &sin_latitude, &cos_latitude);
    return vec3(cos_latitude * cosine, cos_latitude * sine, sin_latitude);
  }
  const real reach = vsqrt(x * x + y * y), angle = reach * half_field;
  vsincos(angle, &sine, &cosine);
  /* The hardware's sine has an absolute error, which a narrow field would magnify. */
  const real sinc = vselect(angle < BY_PRECISION(0.1f, 1e-3f),
                            1.0f - square(angle) * (1.0f / 6 - square(angle) / 120), sine / angle);
  *in_view = reach <= 1.0f;
  return vec3(cosine, x * half_field * sinc, y * half_field * sinc);
}

/* Of a pixel in this row, over the area that the frame's photometry is for. In the polar projection a row is
 * a ring, and sinh^2 a - sinh^2 b = sinh(a + b) sinh(a - b). */
GEO_FN real relative_pixel_area(const GeoFrame *frame, vint row) {
  if (frame->projection != GEO_PROJECTION_POLAR)
    return splat(1.0f);
  const real step = splat(OPTICS(frame)->viewpoint.half_field / (scalar)frame->height);
  const scalar usual = frame->photometry.pixel_width * frame->photometry.pixel_width *
                       OPTICS(frame)->row_scale / OPTICS(frame)->pixel_scale;
  return vsinh(to_real(2 * (frame->height - row) - 1) * step) * vsinh(step) *
         (PI / (scalar)frame->width / usual);
}
