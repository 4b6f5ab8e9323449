/* Four neighbouring floats of one lane, read as one. Where each lane wants many numbers from one place, this
 * is much quicker than a gather for each. */
#pragma once

#include "kernels/lanes/lanes.h"

#ifdef __CUDACC__
typedef float4 Four;
#define FOUR(four, i) ((const float *)&(four))[i]

/* `from` is a multiple of 16 bytes. */
GEO_FN Four four_load(const float *from) {
  return __ldg((const float4 *)from);
}

GEO_FN Four four_add_scaled(Four sum, Four term, float weight) {
  return make_float4(sum.x + weight * term.x, sum.y + weight * term.y, sum.z + weight * term.z,
                     sum.w + weight * term.w);
}
#else
typedef float Four __attribute__((vector_size(16)));
#define FOUR(four, i) (four)[i]

GEO_FN Four four_load(const float *from) {
  Four four;
  memcpy(&four, from, sizeof four);
  return four;
}

GEO_FN Four four_add_scaled(Four sum, Four term, float weight) {
  return sum + weight * term;
}
#endif
