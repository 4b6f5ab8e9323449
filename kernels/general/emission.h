/* What an emission model is given, and what it gives back. A model says how its gas turns and how it shines;
 * transport.h does the rest. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

/* Boyer-Lindquist. A model that is steady and symmetric about the axis is given no azimuth or time. */
typedef struct {
  real radius, cos_theta, sin_theta, azimuth;
  real time; /* after the disk's epoch */
} GasPlace;

/* For each unit of the ray's affine length, scaled so that the camera sees unit energy. */
typedef struct {
  Triple emission; /* as the camera would see it through nothing */
  real absorption;
} GasLight;

/* How thick the gas is at u = 1/r, against its thickness at the centre. */
GEO_FN real gas_taper(const GeoGas *gas, real u) {
  return 1.0f - gas->taper * square(gas->outer_u * recip(greater(u, gas->outer_u)));
}
