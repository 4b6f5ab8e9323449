/* Every metric that the kernels know. */
#pragma once

#include "kernels/general/spacetimes/ellis.h"
#include "kernels/general/spacetimes/johannsen.h"
#include "kernels/general/spacetimes/kerr.h"
#include "kernels/general/spacetimes/wormhole.h"

#define FOR_EACH_METRIC(X)                                                                                   \
  X(GEO_METRIC_KERR, kerr_norm)                                                                              \
  X(GEO_METRIC_JOHANNSEN, johannsen_norm)                                                                    \
  X(GEO_METRIC_ELLIS, ellis_norm)                                                                            \
  X(GEO_METRIC_WORMHOLE, wormhole_norm)

/* In Boyer-Lindquist coordinates, whichever chart rays are traced in. Half of square.by[] over the scale is
 * the momentum with its index raised. */
GEO_FN Norm metric_norm(const GeoMetricPlan *metric, Phase x) {
#define RETURN_NORM(name, function)                                                                          \
  if (metric->kind == (name))                                                                                \
    return function(metric, x);
  FOR_EACH_METRIC(RETURN_NORM)
#undef RETURN_NORM
  const Norm unknown = {dual_constant(spread(NAN)), dual_constant(spread(NAN))};
  return unknown;
}
