/* The functions of a metric's formulas. Outside its domain each gives NaN, on every back end. */
#pragma once

#include "kernels/lanes/lanes.h"

/* Exponentials stay finite, so that a vanishing factor still cancels them. */
#define LARGEST_EXPONENT BY_PRECISION(87.0f, 700.0f)

GEO_FN real formula_sqrt(real x) {
  return vsqrt(x);
}

GEO_FN real formula_exp(real x) {
  return vselect(x > -INFINITY, vexp(vmin(x, LARGEST_EXPONENT)), vselect(x < 0.0f, 0.0f, x));
}

GEO_FN real formula_log(real x) {
  return vselect(x > 0.0f, vlog(x), vselect(x == 0.0f, -INFINITY, NAN));
}

GEO_FN real formula_power(real x, real y) {
  const real size = vselect(y == 0.0f, 1.0f, formula_exp(y * formula_log(vabs(x))));
  const real parity = y - 2.0f * vfloor(0.5f * y);
  return vselect((x >= 0.0f) | (parity == 0.0f), size, vselect(parity == 1.0f, -size, NAN));
}

GEO_FN real formula_abs(real x) {
  return vabs(x);
}

GEO_FN real formula_sign(real x) {
  return vselect(x < 0.0f, -1.0f, 1.0f);
}

GEO_FN real formula_min(real x, real y) {
  return vmin(x, y);
}

GEO_FN real formula_max(real x, real y) {
  return vmax(x, y);
}

GEO_FN real formula_sin(real x) {
  real sine, cosine;
  vsincos(BY_PRECISION(wrap_angle(x), x), &sine, &cosine);
  /* The hardware's sine has an absolute error, which sin(x) / x would magnify. */
  const real series = x * (1.0f - square(x) * (1.0f / 6 - square(x) * (1.0f / 120)));
  return vselect(vabs(x) < BY_PRECISION(0.2f, 0.0f), series, sine);
}

GEO_FN real formula_cos(real x) {
  real sine, cosine;
  vsincos(BY_PRECISION(wrap_angle(x), x), &sine, &cosine);
  return cosine;
}

GEO_FN real formula_tanh(real x) {
  const real s = square(x), series = x * (1.0f - s * ((scalar)1 / 3 - s * ((scalar)2 / 15 - s * 17 / 315)));
  return vselect(vabs(x) < BY_PRECISION(0.15f, 0.02f), series,
                 1.0f - 2.0f * recip(formula_exp(2.0f * x) + 1.0f));
}
