/* How a spacetime states its metric. See doc/spacetimes.md. */
#pragma once

#include "kernels/general/dual.h"
#include "kernels/general/plan.h"

#define NUMBER(number) BY_PRECISION((number).as_float, (number).as_double)

/* A place and a momentum. These variables are all smooth on the axis. */
typedef struct {
  Dual u;      /* 1 / r; in a wormhole, 1 / (1 + the distance from the mouth) */
  Dual z;      /* cos(theta) */
  Dual energy; /* -p_t */
  Dual radial; /* p_r */
  Dual axial;  /* p_phi */
  Dual total;  /* p_theta^2 + p_phi^2 / sin^2(theta) */
} Phase;

/* The metric, as g^ab p_a p_b = square / scale. Light's path does not depend on the scale, which is chosen to
 * make the square simple, and tends to 1 far away. */
typedef struct {
  Dual square, scale;
} Norm;

GEO_FN Phase phase_at(real u, real z, real energy, real radial, real axial, real total) {
  const Phase phase = {dual_variable(u, BY_U),           dual_variable(z, BY_Z),
                       dual_variable(energy, BY_ENERGY), dual_variable(radial, BY_RADIAL),
                       dual_variable(axial, BY_AXIAL),   dual_variable(total, BY_TOTAL)};
  return phase;
}

/* For a static, spherical spacetime without redshift, where `girth` is u times the radius of a sphere. */
GEO_FN Norm ultrastatic_norm(Phase x, Dual girth) {
  const Dual around = dual_mul(dual_square(dual_div(x.u, girth)), x.total);
  const Norm norm = {dual_add(dual_sub(dual_square(x.radial), dual_square(x.energy)), around),
                     dual_constant(spread(1.0f))};
  return norm;
}
