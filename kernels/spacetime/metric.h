/* How a spacetime states its metric. See doc/extending.md. */
#pragma once

#include "kernels/data/hamiltonian.h"
#include "kernels/maths/dual.h"

/* A place and a momentum. These variables are all smooth on the axis. */
typedef struct {
  Dual u;      /* 1 / r; in a wormhole, 1 / (1 + the distance from the mouth) */
  Dual z;      /* cos(theta) */
  Dual energy; /* -p_t */
  Dual p_r;
  Dual p_phi;
  Dual l_squared; /* p_theta^2 + p_phi^2 / sin^2(theta) */
} PhaseSpacePoint;

/* The metric, as g^ab p_a p_b = numerator / conformal_factor: (22) of doc/physics.md. Light's path does not
 * depend on the factor, which is chosen to make the numerator simple, and tends to 1 far away. */
typedef struct {
  Dual numerator, conformal_factor;
} Hamiltonian;

GEO_FN PhaseSpacePoint phase_space_point(real u, real z, real energy, real p_r, real p_phi, real l_squared) {
  const PhaseSpacePoint phase = {dual_variable(u, BY_U),           dual_variable(z, BY_Z),
                                 dual_variable(energy, BY_ENERGY), dual_variable(p_r, BY_P_R),
                                 dual_variable(p_phi, BY_P_PHI),   dual_variable(l_squared, BY_L_SQUARED)};
  return phase;
}

/* For a static, spherical spacetime without redshift, where `scaled_radius` is u times the radius of a
 * sphere. */
GEO_FN Hamiltonian ultrastatic_hamiltonian(PhaseSpacePoint x, Dual scaled_radius) {
  const Dual around = dual_mul(dual_square(dual_div(x.u, scaled_radius)), x.l_squared);
  const Hamiltonian hamiltonian = {dual_add(dual_sub(dual_square(x.p_r), dual_square(x.energy)), around),
                                   dual_constant(splat(1.0f))};
  return hamiltonian;
}
