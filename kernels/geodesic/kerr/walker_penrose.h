/* Parallel transport along a Kerr-Newman ray, without transporting anything (Walker & Penrose 1970).
 *
 * A vector f across the photon's momentum k has a complex constant, which is linear in f and zero for k. Its
 * phase is the angle of f about the ray, anticlockwise for one who faces the light, from some fixed
 * direction. doc/polarisation.md has the equations. */
#pragma once

#include "kernels/camera/photon.h"
#include "kernels/maths/complex.h"

/* A principal null ray has no such constant, so it is moved aside by this much, in M. */
#define LEAST_IMPACT 1e-3f

/* `k` is p_theta + i (L / sin(theta) - a E sin(theta)). `f` is f_theta + i f_phi, in any unit, once so much
 * of k has been added that it is at right angles to the ingoing principal null direction as well. */
GEO_FN Complex walker_penrose(scalar spin, real r, real cos_theta, Complex k, Complex f) {
  return complex_mul(complex_mul(complex_conjugate(k), f), complex_of(r, spin * cos_theta));
}

/* Q + i U of light that is wholly polarised along the vector with this constant; 0 if that is 0. */
GEO_FN Complex stokes_axis(Complex constant) {
  const Complex unit = complex_scale(constant, recip(vmax(vabs(constant.re) + vabs(constant.im), 1e-35f)));
  return complex_scale(complex_mul(unit, unit), recip(vmax(complex_norm(unit), 0.25f)));
}

GEO_FN Complex photon_across(scalar spin, const Photon *photon) {
  return complex_of(photon->p_theta, photon->l_over_sin_theta - spin * photon->energy * photon->sin_theta);
}

GEO_FN Photon clear_of_principal_ray(scalar spin, Photon photon) {
  const real least = LEAST_IMPACT * vabs(photon.energy);
  photon.p_theta =
      vselect(complex_norm(photon_across(spin, &photon)) < 0.25f * square(least), least, photon.p_theta);
  return photon;
}

/* p of (1) in doc/physics.md. With u' it gives the components along the two principal null directions. */
GEO_FN real photon_along(scalar spin, const Photon *photon) {
  return photon->energy + spin * square(photon->inverse_radius) *
                              (spin * photon->energy - photon->l_over_sin_theta * photon->sin_theta);
}

/* The same for a vector `f` that is at the photon's place, and has its components in the same form. */
GEO_FN Complex stokes_axis_at(scalar spin, const Photon *photon, const Photon *f) {
  const Complex k = photon_across(spin, photon), across = photon_across(spin, f);
  const real p = photon_along(spin, photon), along = photon_along(spin, f);
  /* Since k and f are at right angles the share of k has two forms, of which one does not cancel. */
  const real share = vselect(p * photon->du_dtau >= 0.0f, (along + f->du_dtau) * recip(p + photon->du_dtau),
                             2.0f * (k.re * across.re + k.im * across.im) * recip(complex_norm(k)) -
                                 (along - f->du_dtau) * recip(p - photon->du_dtau));
  return stokes_axis(walker_penrose(spin, splat(1.0f), photon->inverse_radius * photon->cos_theta, k,
                                    complex_sub(across, complex_scale(k, share))));
}

/* What Q + i U is multiplied by to count it from "up" on Bardeen's screen. */
GEO_FN Complex turn_to_screen(const GeoFrame *frame, const Viewpoint *view, const Photon *photon) {
  Photon up = *photon;
  up.energy = up.du_dtau = splat(0.0f);
  up.l_over_sin_theta = splat(view->constants[GEO_L_OVER_SIN_THETA][3]);
  up.p_theta = splat(view->constants[GEO_P_THETA][3]);
  return complex_conjugate(stokes_axis_at(OPTICS(frame)->kerr.spin, photon, &up));
}
