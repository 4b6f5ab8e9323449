/* Sums of many terms, always added in the same order. On CUDA a block of SUM_TERMS threads shares the work,
 * and all of it must call sum_terms() together. */
#pragma once

#include "kernels/lanes/lanes.h"

/* The count of terms is a multiple of this. */
#define SUM_TERMS 128
#define SUMS 7

/* Adds the terms with these numbers, which are consecutive. */
typedef void AddTerms(const void *data, vint term, real sums[SUMS]);

#ifdef __CUDACC__
/* Gives whether this caller is the one that has the totals. */
GEO_FN bool sum_terms(AddTerms *add, const void *data, int count, float totals[SUMS]) {
  __shared__ float of_warps[SUM_TERMS / 32][SUMS];
  real sums[SUMS] = {0};
#pragma unroll 8
  for (int term = threadIdx.x; term < count; term += SUM_TERMS)
    add(data, term, sums);
  UNROLLED
  for (int i = 0; i < SUMS; i++) {
    for (int distance = 16; distance > 0; distance /= 2)
      sums[i] += __shfl_xor_sync(0xffffffffu, sums[i], distance);
    if (threadIdx.x % 32 == 0)
      of_warps[threadIdx.x / 32][i] = sums[i];
  }
  __syncthreads();
  UNROLLED
  for (int i = 0; i < SUMS; i++)
    totals[i] = (of_warps[0][i] + of_warps[1][i]) + (of_warps[2][i] + of_warps[3][i]);
  return threadIdx.x == 0;
}
#else
/* As many partial sums as the widest vector has lanes. */
#define PARTIAL_SUMS 16

GEO_FN bool sum_terms(AddTerms *add, const void *data, int count, float totals[SUMS]) {
  float partial[PARTIAL_SUMS / GEO_LANES][SUMS][GEO_LANES];
  for (int first = 0; first < PARTIAL_SUMS; first += GEO_LANES) {
    real sums[SUMS];
    UNROLLED
    for (int i = 0; i < SUMS; i++)
      sums[i] = splat(0.0f);
    vint term = splat_int(first);
    FOR_EACH_LANE (lane)
      LANE(term, lane) += lane;
    for (int done = 0; done < count; done += PARTIAL_SUMS)
      add(data, term + done, sums);
    memcpy(partial[first / GEO_LANES], sums, sizeof sums);
  }
  for (int i = 0; i < SUMS; i++) {
    totals[i] = 0;
    for (int part = 0; part < PARTIAL_SUMS; part++)
      totals[i] += partial[part / GEO_LANES][i][part % GEO_LANES];
  }
  return true;
}
#endif
