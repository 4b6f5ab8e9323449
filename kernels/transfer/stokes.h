/* Transfer of all four Stokes parameters through thermal gas, front to back.
 *
 * Light passes an even slab by the Jones matrix J = exp(-(alpha_I + (alpha + i rho) . sigma) / 2), which has
 * half the numbers of a Mueller matrix. The slab emits its source function times 1 - J J*, by Kirchhoff's
 * law. Both are exact at any depth, so rotation within a step depolarises as it should. Q, U and V go with
 * Pauli's z, x and y. */
#pragma once

#include "kernels/maths/complex.h"

/* Past these nothing more gets through, or is known of the angle. They keep fourth powers finite. */
#define DEEPEST_SLAB 1e4f
#define MOST_ROTATION 1e6f

/* Coefficients, or depths once they are multiplied by a length. Vectors are (Q, U, V). */
typedef struct {
  real emission; /* the absorption times the source function */
  real absorption;
  Vec3 dichroism, faraday;
} Slab;

typedef struct {
  Complex through[2][2]; /* the product of the Jones matrices so far */
  real intensity;
  Vec3 polarisation;
} StokesTransfer;

GEO_FN StokesTransfer stokes_start(void) {
  const Complex one = {splat(1.0f), splat(0.0f)}, zero = {splat(0.0f), splat(0.0f)};
  const StokesTransfer transfer = {{{one, zero}, {zero, one}}, splat(0.0f), vec3(0.0f, 0.0f, 0.0f)};
  return transfer;
}

/* The share of unpolarised light from further on that reaches the camera. */
GEO_FN real stokes_transmittance(const StokesTransfer *transfer) {
  return 0.5f * (complex_norm(transfer->through[0][0]) + complex_norm(transfer->through[0][1]) +
                 complex_norm(transfer->through[1][0]) + complex_norm(transfer->through[1][1]));
}

/* exp(-w . sigma) = even - odd w . sigma, where w . w = z^2. All are times exp(-alpha_I / 2). */
typedef struct {
  Complex even, odd; /* cosh(z), and sinh(z) / z */
  real sinh_re;      /* of z's real part */
  real z_norm;
} Exponential;

GEO_FN Exponential slab_exponential(real absorption, Vec3 alpha, Vec3 rho) {
  /* The larger part of z comes from its square, and the smaller from their product. */
  const real half_re = 0.125f * (dot(alpha, alpha) - dot(rho, rho)), half_im = 0.25f * dot(alpha, rho);
  const real half_norm = vsqrt(half_re * half_re + half_im * half_im + 1e-34f);
  const real inverse = vrsqrt(half_norm + vabs(half_re));
  const real large = (half_norm + vabs(half_re)) * inverse, small = half_im * inverse;
  const mask dims = half_re > 1e-16f;
  const real x = vselect(dims, large, vabs(small)),
             y = vselect(dims, small, vselect(half_im < 0.0f, -large, large));

  /* Thin gas needs these to a share of their own size, which the hardware's functions do not give. */
  real sine, cosine;
  vsincos(wrap_angle(y), &sine, &cosine);
  sine = vselect(vabs(y) < 0.3f, y + y * y * y * (-1.0f / 6 + y * y * (1.0f / 120)), sine);
  const real weak = 0.5f * vexp(x - 0.5f * absorption), strong = 0.5f * vexp(-x - 0.5f * absorption);
  const real cosh_x = weak + strong;
  const real sinh_x =
      vselect(x < 0.1f, cosh_x * (x + x * x * x * (-1.0f / 3 + x * x * (2.0f / 15))), weak - strong);

  Exponential terms;
  terms.z_norm = x * x + y * y, terms.sinh_re = sinh_x;
  terms.even = complex_of(cosh_x * cosine, sinh_x * sine);
  terms.odd = complex_mul(complex_of(sinh_x * cosine, cosh_x * sine),
                          complex_scale(complex_of(x, -y), recip(terms.z_norm)));
  return terms;
}

/* 1 - J J*, as a scalar and a vector, in a form whose terms are each as small as the absorption. */
GEO_FN real slab_emissivity(real absorption, Vec3 alpha, Vec3 rho, const Exponential *terms,
                            Vec3 *polarised) {
  const Vec3 cross = vec3(alpha.y * rho.z - alpha.z * rho.y, alpha.z * rho.x - alpha.x * rho.z,
                          alpha.x * rho.y - alpha.y * rho.x);
  const Complex mixed = complex_mul(complex_conjugate(terms->even), terms->odd);
  const real odd2 = complex_norm(terms->odd), a = absorption;
  *polarised = vec3_sub(vec3_sub(vec3_scale(alpha, mixed.re), vec3_scale(rho, mixed.im)),
                        vec3_scale(cross, 0.5f * odd2));
  const real absorbed =
      vselect(a < 0.05f, a - a * a * (0.5f - a * (1.0f / 6 - a * (1.0f / 24))), 1.0f - vexp(-a));
  return absorbed - 2.0f * square(terms->sinh_re) -
         odd2 * dot(cross, cross) * recip(dot(alpha, alpha) + dot(rho, rho) + 4.0f * terms->z_norm);
}

/* Adds T E T* for the light E that the slab sends out. */
GEO_FN void stokes_add_light(StokesTransfer *transfer, real intensity, Vec3 polarised, mask active) {
  const Complex lower = complex_of(polarised.y, polarised.z);
  Complex rows[2][2], conjugates[2][2];
  UNROLLED
  for (int i = 0; i < 2; i++) {
    const Complex *t = transfer->through[i];
    rows[i][0] = complex_add(complex_scale(t[0], intensity + polarised.x), complex_mul(t[1], lower));
    rows[i][1] = complex_add(complex_scale(t[1], intensity - polarised.x),
                             complex_mul(t[0], complex_conjugate(lower)));
    conjugates[i][0] = complex_conjugate(t[0]), conjugates[i][1] = complex_conjugate(t[1]);
  }
  const real first = complex_dot(rows[0][0], conjugates[0][0], rows[0][1], conjugates[0][1]).re,
             second = complex_dot(rows[1][0], conjugates[1][0], rows[1][1], conjugates[1][1]).re;
  const Complex mixed = complex_dot(rows[1][0], conjugates[0][0], rows[1][1], conjugates[0][1]);
  transfer->intensity = vselect(active, transfer->intensity + 0.5f * (first + second), transfer->intensity);
  transfer->polarisation =
      vec3_select(active, vec3_add(transfer->polarisation, vec3(0.5f * (first - second), mixed.re, mixed.im)),
                  transfer->polarisation);
}

GEO_FN void stokes_through_slab(StokesTransfer *transfer, const Slab *slab, real length, mask active) {
  const real source = slab->emission * recip(vmax(slab->absorption, 1e-37f));
  const real depth = vmin(length, DEEPEST_SLAB * recip(slab->absorption)),
             absorption = slab->absorption * depth;
  const real turning = vabs(slab->faraday.x) + vabs(slab->faraday.y) + vabs(slab->faraday.z);
  const Vec3 alpha = vec3_scale(slab->dichroism, depth),
             rho = vec3_scale(slab->faraday, vmin(MOST_ROTATION * recip(turning), depth));
  const Exponential terms = slab_exponential(absorption, alpha, rho);
  Vec3 polarised;
  const real emissivity = slab_emissivity(absorption, alpha, rho, &terms, &polarised);
  stokes_add_light(transfer, source * emissivity, vec3_scale(polarised, source), active);

  const Complex odd = complex_scale(terms.odd, splat(-0.5f));
  const Complex along_q = complex_mul(odd, complex_of(alpha.x, rho.x));
  const Complex jones[2][2] = {
      {complex_add(terms.even, along_q), complex_mul(odd, complex_of(alpha.y + rho.z, rho.y - alpha.z))},
      {complex_mul(odd, complex_of(alpha.y - rho.z, rho.y + alpha.z)), complex_sub(terms.even, along_q)}};
  UNROLLED
  for (int i = 0; i < 2; i++) {
    Complex *t = transfer->through[i];
    const Complex first = complex_dot(t[0], jones[0][0], t[1], jones[1][0]),
                  second = complex_dot(t[0], jones[0][1], t[1], jones[1][1]);
    t[0] = complex_select(active, first, t[0]), t[1] = complex_select(active, second, t[1]);
  }
}
