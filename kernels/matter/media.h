/* Calls a medium of the list by its kind, which is a constant wherever these are inlined. */
#pragma once

#include "kernels/matter/media/eht_flow.h"

/* Whether the frame has this kind, and the kind has these traits and the precision that is being compiled. */
GEO_FN bool medium_is(const GeoFrame *frame, int kind, int traits) {
  return geo_disk_has(kind, traits | BY_PRECISION(0, GEO_MATTER_DOUBLE)) && frame->medium.kind == kind;
}

GEO_FN real medium_frequency(const GeoFrame *frame, int kind, const PathPoint *point) {
#define RETURN_FREQUENCY(name, value, ...)                                                                   \
  if (kind == (value))                                                                                       \
    return name##_frequency(frame, point);
  GEO_MEDIA(RETURN_FREQUENCY)
#undef RETURN_FREQUENCY
  return splat(NAN);
}

GEO_FN Coefficients medium_coefficients(const GeoFrame *frame, int kind, const PathPoint *point,
                                        real log2_shift, mask active) {
#define RETURN_COEFFICIENTS(name, value, ...)                                                                \
  if (kind == (value))                                                                                       \
    return name##_coefficients(frame, point, log2_shift, active);
  GEO_MEDIA(RETURN_COEFFICIENTS)
#undef RETURN_COEFFICIENTS
  const Coefficients vacuum = {vec3(0.0f, 0.0f, 0.0f), splat(0.0f)};
  return vacuum;
}
