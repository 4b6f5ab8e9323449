/* The transfer coefficients of thermal electrons in a magnetic field. +Q is across the field's projection, so
 * none has a U. Emission and conversion are the fits of Dexter (2016), rotation is that of Shcherbakov
 * (2008), and absorption follows by Kirchhoff's law. doc/polarisation.md has the equations. */
#pragma once

#include "kernels/data/plasma.h"
#include "kernels/data/plasma_point.h"

/* The fit to V knows nothing of I, and would outshine it along the field. */
#define MOST_POLARISED 0.99f
#define COLDEST_ELECTRONS 1e-3f
#define HOTTEST_ELECTRONS 1e6f

/* All but the first are for each unit of affine length, which is the gas's own length over the shift. */
typedef struct {
  real source; /* the light that the camera would see of it if it were opaque */
  real absorption, absorption_q, absorption_v;
  real conversion, rotation; /* rho_Q and rho_V */
} Synchrotron;

/* K0 / K1 of 1 / temperature. It has both limits exactly, and between them is a fit that is good to 2e-5. */
GEO_FN real bessel_ratio(real t) {
  const real excess = t * t * (2.29580735f + 0.122918967f * t) *
                      recip(55.7624695f + t * (107.176784f + t * (26.3007551f + t)));
  return vlog(1.0f + t + t * excess) * recip(t);
}

/* f(X) of Dexter (2016). */
GEO_FN real conversion_factor(real x, real log2_x) {
  real sine, cosine;
  vsincos(0.5f * vmin(x, 100.0f), &sine, &cosine);
  const real tail = 0.011f * vexp(x * (-1 / 47.2f));
  const real far = recip(1.0f + vexp2(vmin(20.0f * (6.90689060f - log2_x), 100.0f))); /* past X = 120 */
  return 2.011f * vexp(vexp2(1.035f * log2_x) * (-1 / 4.7f)) -
         cosine * vexp(vexp2(1.2f * log2_x) * (-1 / 2.73f)) - tail +
         far * (tail - 369.69f * vexp2(log2_x * (-8.0f / 3)));
}

/* Planck's law over that of Rayleigh and Jeans, at x = h nu / k T. */
GEO_FN real planck_factor(real x) {
  if (!any_lane(x > 0.1f))
    return 1.0f - x * (0.5f - x * (1.0f / 12));
  return vselect(x > 0.1f, x * recip(vexp(vmin(x, 40.0f)) - 1.0f), 1.0f - x * (0.5f - x * (1.0f / 12)));
}

/* `shift` is the observed over the emitted frequency, and `cosine` is of the light's angle to the field. */
GEO_FN Synchrotron thermal_synchrotron(const GeoPlasma *plasma, const Plasma *gas, real shift, real cosine) {
  const real t = vclamp(gas->temperature, COLDEST_ELECTRONS, HOTTEST_ELECTRONS), inverse_t = recip(t);
  const real depth = vmin(gas->density * plasma->plasma_depth, 1e15f);
  const real cyclotron = vmin(gas->field * plasma->cyclotron_ratio * shift, 1e3f);
  const real sin2 = vmax(1.0f - cosine * cosine, 1e-10f), inverse_sin = vrsqrt(sin2);
  /* y^3 is the critical frequency over the light's. */
  const real log2_y = vmax(vlog2(1.5f * cyclotron * t * t * sin2 * inverse_sin), -40.0f) * (1.0f / 3);
  const real root_y = vexp2(0.5f * log2_y), y = root_y * root_y, e_folds = 1.8899f * recip(y);

  const real total = 1.0f + y * (1.92f + 0.9977f * y), per_total = recip(total);
  const real linear = (1.0f + y * (0.93193f + 0.499873f * y)) * per_total;
  const real circular = 4 / (3 * 2.5651f) * cosine * inverse_sin * inverse_t * y * per_total *
                        (2.03773f + 0.0292545f * root_y + y * (3.42319f + 1.81384f * y));
  const real planck = planck_factor(plasma->photon_temperature * inverse_t * recip(shift));
  Synchrotron local;
  local.source = t * shift * planck;
  /* The number is 2.5651 / (4 sqrt 3). */
  local.absorption = vmin(vselect(e_folds < 80.0f, 0.370240301f * vexp(-e_folds), 0.0f) * total * inverse_t *
                              square(inverse_t) * depth * recip(planck),
                          1e20f);
  const real polarised =
      local.absorption * vmin(MOST_POLARISED * vrsqrt(square(linear) + square(circular)), 1.0f);
  local.absorption_q = polarised * linear, local.absorption_v = polarised * circular;

  /* X^2 is 1000 sqrt(2) / 1.5 times y^3, and K2 = K0 + 2 t K1. */
  const real log2_x = 1.5f * log2_y + 4.94041089f, x = 30.7051957f * y * root_y;
  const real k0 = bessel_ratio(t), per_k2 = recip(k0 + 2.0f * t), faraday = depth * cyclotron;
  local.conversion = faraday * cyclotron * sin2 * conversion_factor(x, log2_x) * (per_k2 + 6.0f * t);
  local.rotation = 2.0f * faraday * cosine * k0 * per_k2 * (1.0f - 0.11f * vlog(1.0f + 0.035f * x));
  return local;
}
