/* Loads from places that lie close together and in order, as in a row of an image. Where it can, the CPU
 * loads whole vectors and shuffles them, which is several times quicker than a gather. It may then read up to
 * GEO_IMAGE_SLACK numbers past the first lane's. */
#pragma once

#include "kernels/lanes/lanes.h"

#if defined(X86) && GEO_LANES >= 8 && !GEO_DOUBLE
typedef struct {
  vint offset;
  int first;
  int vectors; /* that hold all the places; 0 if two are not enough */
} Run;

GEO_FN Run run_at(vint index) {
  const vint offset = index - index[0];
  const Run run = {offset, index[0],
                   any_lane((offset & -2 * GEO_LANES) != 0) ? 0 : 1 + any_lane(offset >= GEO_LANES)};
  return run;
}

GEO_FN real shuffled(const float *from, vint offset) {
#if GEO_LANES == 16
  return _mm512_permutexvar_ps((__m512i)offset, _mm512_loadu_ps(from));
#else
  return _mm256_permutevar8x32_ps(_mm256_loadu_ps(from), (__m256i)offset);
#endif
}

GEO_FN Vec3 shuffled_planes(const float *from, ptrdiff_t pitch, vint offset) {
  return vec3(shuffled(from, offset), shuffled(from + pitch, offset), shuffled(from + 2 * pitch, offset));
}

GEO_LARGE_FN Vec3 gathered_planes(const float *from, ptrdiff_t pitch, vint index) {
  return vec3(gather(from, index), gather(from + pitch, index), gather(from + 2 * pitch, index));
}

/* From each of three planes that are `pitch` apart, counting from `start`. */
GEO_FN Vec3 load_runs(const float *planes, int start, int pitch, const Run *run) {
  const float *from = planes + start + run->first;
  if (__builtin_expect(run->vectors == 0, 0))
    return gathered_planes(from, pitch, run->offset);
  const Vec3 low = shuffled_planes(from, pitch, run->offset);
  if (run->vectors == 1)
    return low;
  return vec3_select(run->offset >= GEO_LANES, shuffled_planes(from + GEO_LANES, pitch, run->offset), low);
}
#else
typedef struct {
  vint index;
} Run;

GEO_FN Run run_at(vint index) {
  const Run run = {index};
  return run;
}

GEO_FN Vec3 load_runs(const float *planes, int start, int pitch, const Run *run) {
  const vint at = run->index + start;
  return vec3(gather_const(planes, at), gather_const(planes, at + pitch),
              gather_const(planes, at + 2 * pitch));
}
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
