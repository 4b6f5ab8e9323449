/* Kerr's metric in the ingoing Kerr-Schild coordinates that simulations use, which are regular at the
 * horizon. Vectors are taken to the axes of the normal observer, where special relativity's formulas hold. */
#pragma once

#include "kernels/lanes/lanes.h"

typedef struct {
  real sigma, root_sigma; /* r^2 + a^2 cos^2 theta */
  real potential;         /* 2 r / sigma */
  real inverse_lapse;     /* sqrt(1 + potential) */
  real sin_theta, twist;  /* a sin^2 theta */
} KerrSchild;

GEO_FN KerrSchild kerr_schild_at(scalar spin, real r, real cos_theta, real sin_theta) {
  KerrSchild metric;
  metric.sigma = r * r + square(spin * cos_theta);
  const real inverse_root = vrsqrt(metric.sigma);
  metric.root_sigma = metric.sigma * inverse_root;
  metric.potential = 2.0f * r * square(inverse_root);
  metric.inverse_lapse = vsqrt(1.0f + metric.potential);
  metric.sin_theta = sin_theta, metric.twist = spin * square(sin_theta);
  return metric;
}

/* From the contravariant components along r, theta and phi of a vector in a slice of constant time. */
GEO_FN Vec3 kerr_schild_to_axes(const KerrSchild *metric, Vec3 vector) {
  return vec3(metric->inverse_lapse * (vector.x - metric->twist * vector.z), metric->root_sigma * vector.y,
              metric->root_sigma * metric->sin_theta * vector.z);
}
