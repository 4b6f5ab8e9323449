/* Kerr-Newman's Delta, and its integrals that lead from ingoing coordinates to Boyer-Lindquist's. */
#pragma once

#include "kernels/data/precision.h"

/* Delta u^2, in factors that stay exact beside the horizon. */
GEO_FN real scaled_delta(const KerrConstants *kerr, real u) {
  return (1.0f - kerr->outer * u) * (1.0f - kerr->inner * u);
}

/* The integral of 1/Delta from infinity to r, outside the horizon. */
GEO_FN real inverse_delta_integral(const KerrConstants *kerr, real r) {
  const real inverse = recip(r - 1.0f), s = square(kerr->half_gap * inverse);
  const real series = inverse * (1.0f + s * (1.0f / 3 + s * (1.0f / 5 + s * (1.0f / 7 + s * (1.0f / 9)))));
  return vselect(s < BY_PRECISION(0.05f, 1e-4f), -series,
                 vlog((r - kerr->outer) / (r - kerr->inner)) * (0.5f / kerr->half_gap));
}

/* r*, given both r and u = 1/r. */
GEO_FN real tortoise_radius(const KerrConstants *kerr, real r, real u) {
  return r + vlog(0.25f * r * r * scaled_delta(kerr, u)) +
         (2.0f - kerr->charge_squared) * inverse_delta_integral(kerr, r);
}
