/* Spherical coordinates are singular on the axis, and beside it rounding grows as 1 / sin(theta). What is
 * computed from them is smooth in x, y and z, though. So within a narrow cone it is interpolated, between
 * the two points where the line through the axis leaves the cone. */
#pragma once

#include "kernels/data/tape.h"
#include "kernels/lanes/lanes.h"

/* Rounding and the interpolation's error are about equal here. */
#define AXIS_CONE BY_PRECISION(0.004f, 1e-4f)

typedef struct {
  mask within;
  real x, y;  /* the nearer of the two points; the place itself if it is not within the cone */
  real share; /* of the other point, which is at -x and -y */
} OffAxis;

GEO_FN OffAxis off_axis(real x, real y, real z) {
  const real across = vsqrt(x * x + y * y), edge = AXIS_CONE * vabs(z);
  const mask within = across < edge, on_axis = across < 1e-12f * edge;
  const real stretch = vselect(within, edge * recip(across), 1.0f);
  const OffAxis result = {within, vselect(on_axis, edge, x * stretch), vselect(on_axis, 0.0f, y * stretch),
                          0.5f - 0.5f * across * recip(edge)};
  return result;
}
