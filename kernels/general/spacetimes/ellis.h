/* The Ellis wormhole: r^2 = 1 + l^2, where u l = 1 - u. */
#pragma once

#include "kernels/general/metric.h"

GEO_FN Norm ellis_norm(const GeoMetricPlan *metric, Phase x) {
  (void)metric;
  return ultrastatic_norm(x, dual_root(dual_add(dual_square(x.u), dual_square(dual_one_plus(-1, x.u)))));
}
