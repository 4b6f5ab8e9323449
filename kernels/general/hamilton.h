/* Hamilton's equations for light, H = g^ab p_a p_b / 2 = 0, backwards in Mino time.
 *
 * The pairs (theta, p_theta) and (phi, p_phi) are carried as a direction and an angular momentum, which know
 * nothing of the poles, and r as u = 1/r, which reaches infinity in a finite time. */
#pragma once

#include "kernels/general/path.h"

/* Beyond r = 1 / (DELAY_FADE E), the rate of the delay is mostly rounding, and adds up to nearly nothing. */
#define DELAY_FADE BY_PRECISION(1e-4f, 1e-9f)

typedef struct {
  real of[VARIABLES];
} Variables;

/* Far away, the delay grows as r + 2 M ln r. */
GEO_FN scalar mass_of(const GeoMarchPlan *plan) {
  return plan->wormhole ? 0 : 1;
}

/* Gives the drift: how far the momentum is from null, against the size of its terms. */
GEO_FN real rates_from(const GeoMarchPlan *plan, Phase x, Dual twice_h, const Variables *y, Variables *rate) {
  const real u = x.u.value, r = recip(u), r2 = r * r, *by = twice_h.by, *at = y->of;
  const real energy = x.energy.value, axial = x.axial.value;
  const real swing = r2 * by[BY_TOTAL], torque = 0.5f * r2 * by[BY_Z], drag = 0.5f * r2 * by[BY_AXIAL];
  rate->of[AT_U] = 0.5f * by[BY_RADIAL];
  rate->of[AT_RADIAL] = -0.5f * by[BY_U];
  rate->of[AT_X] = swing * (axial * at[AT_Y] - at[AT_JY] * at[AT_Z]);
  rate->of[AT_Y] = swing * (at[AT_JX] * at[AT_Z] - axial * at[AT_X]);
  rate->of[AT_Z] = swing * (at[AT_JY] * at[AT_X] - at[AT_JX] * at[AT_Y]);
  rate->of[AT_JX] = torque * at[AT_Y];
  rate->of[AT_JY] = -torque * at[AT_X];
  rate->of[AT_TURN] = -drag;
  if (plan->plain_delay) {
    rate->of[AT_DELAY] = -0.5f * r2 * by[BY_ENERGY];
  } else {
    /* The delay plus r p_r / E + 2 M ln r, which stays finite. Euler's theorem on H takes out the terms in
     * r^2. */
    const real inverse = recip(energy), fade = lesser(magnitude(u * inverse) * (1 / DELAY_FADE), 1.0f);
    rate->of[AT_DELAY] = fade * ((x.total.value * swing + axial * drag + r * rate->of[AT_RADIAL]) * inverse -
                                 2 * mass_of(plan) * r * rate->of[AT_U]);
  }
  return magnitude(twice_h.value) *
         recip(square(energy) + magnitude(at[AT_RADIAL] * rate->of[AT_U]) + x.total.value * by[BY_TOTAL]);
}

GEO_FN Phase phase_of_ray(const Conserved *conserved, const Variables *y) {
  const real total = square(y->of[AT_JX]) + square(y->of[AT_JY]) + square(conserved->axial);
  return phase_at(y->of[AT_U], y->of[AT_Z], conserved->energy, y->of[AT_RADIAL], conserved->axial, total);
}

GEO_LARGE_FN real hamilton_rates(const GeoMarchPlan *plan, const Conserved *conserved, const Variables *y,
                                 Variables *rate) {
  const Phase x = phase_of_ray(conserved, y);
#define RETURN_RATES(name, function)                                                                         \
  if (plan->metric.chart == (name))                                                                          \
    return rates_from(plan, x, function(&plan->metric, x).square, y, rate);
  FOR_EACH_METRIC(RETURN_RATES)
#undef RETURN_RATES
  return rates_from(plan, x, kerr_ingoing_norm(&plan->metric, x).square, y, rate);
}
