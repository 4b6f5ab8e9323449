/* A sine alone, for patterns: quick, and good to 1e-5 beside the rounding of its angle. Single precision
 * only. */
#pragma once

#include "kernels/lanes/lanes.h"

/* For magnitudes under 2^22. Adding so large a number leaves no room for a fraction. */
GEO_FN real nearest_whole(real x) {
  return (x + 12582912.0f) - 12582912.0f;
}

GEO_FN real vsin(real angle) {
#ifdef __CUDACC__
  return __sinf(angle);
#else
  /* A least-squares fit at Chebyshev's nodes */
  const real turns = angle * (0.5f / PI), x = turns - nearest_whole(turns), s = x * x;
  return x * (6.2830538f + s * (-41.331105f + s * (81.365196f + s * (-74.469133f + s * 32.765213f))));
#endif
}
