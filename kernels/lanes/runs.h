/* Loads from places that lie close together and in order, as in a row of an image. Where it can, the CPU
 * loads whole vectors and shuffles them, which is several times quicker than a gather. It may then read up to
 * GEO_IMAGE_SLACK numbers past the first lane's. */
#pragma once

#include "kernels/lanes/lanes.h"

#if defined(X86) && GEO_LANES >= 8 && !GEO_DOUBLE
typedef struct {
  vint index, offset;
  int first;
  int vectors; /* that hold all the places; 0 if two are not enough */
} Run;

GEO_FN Run run_at(vint index) {
  const vint offset = index - index[0];
  const Run run = {index, offset, index[0],
                   any_lane((offset & -2 * GEO_LANES) != 0) ? 0 : 1 + any_lane(offset >= GEO_LANES)};
  return run;
}

GEO_FN real load_run(const float *table, const Run *run) {
  if (run->vectors == 0)
    return gather(table, run->index);
  const float *from = table + run->first;
#if GEO_LANES == 16
  return _mm512_permutex2var_ps(_mm512_loadu_ps(from), (__m512i)run->offset,
                                _mm512_loadu_ps(run->vectors == 1 ? from : from + GEO_LANES));
#else
  const real low = _mm256_permutevar8x32_ps(_mm256_loadu_ps(from), (__m256i)run->offset);
  if (run->vectors == 1)
    return low;
  return vselect(run->offset >= GEO_LANES,
                 _mm256_permutevar8x32_ps(_mm256_loadu_ps(from + GEO_LANES), (__m256i)run->offset), low);
#endif
}
#else
typedef struct {
  vint index;
} Run;

GEO_FN Run run_at(vint index) {
  const Run run = {index};
  return run;
}

#define load_run(table, run) gather_const(table, (run)->index)
#endif

/* For lanes whose places are consecutive. Every lane is loaded or stored. */
#if GEO_LANES == 1
#define load_lanes(table, index) gather_const(table, index)
#define store_lanes(table, index, values) ((table)[index] = (values))
#else
GEO_FN real load_lanes(const float *table, vint index) {
  real values;
  memcpy(&values, table + index[0], sizeof values);
  return values;
}

GEO_FN void store_lanes(float *table, vint index, real values) {
  memcpy(table + index[0], &values, sizeof values);
}
#endif
