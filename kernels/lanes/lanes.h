/* The dialect in which kernels are written once for both back ends.
 *
 * A `real`, `whole`, `bits` or `mask` is one number on CUDA and in the scalar build, and a SIMD vector of
 * GEO_LANES numbers otherwise. Arithmetic and comparisons work as in C, and plain scalars mix in. A lane
 * cannot branch alone: use pick(), and guard costly work with any_lane(), which on CUDA is a true branch.
 *
 * With GEO_DOUBLE defined a `real` holds doubles. A `scalar` is one number of a real's type. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#include "kernels/lanes/cuda.cuh"
#else
#include "kernels/lanes/simd.h"

#include "kernels/lanes/elementary.h"
#endif

#define PI ((scalar)3.14159265358979323846)
#define NEVER 1e30f

#ifdef GEO_DOUBLE
#define BY_PRECISION(in_single, in_double) (in_double)
#else
#define BY_PRECISION(in_single, in_double) (in_single)
#endif

#define negate(m) ((m) == 0)
#define clamp_to(x, low, high) lesser(greater(x, low), high)
#define saturate(x) clamp_to(x, 0.0f, 1.0f)
#define blend(from, to, share) ((from) + ((to) - (from)) * (share))
#define power(x, exponent) exp2_of(log2_of(x) * (exponent))
#define log_of(x) (log2_of(x) * (scalar)0.69314718055994530942)
#define exp_of(x) exp2_of((x) * (scalar)1.44269504088896340736)

GEO_FN real square(real x) {
  return x * x;
}

GEO_FN real ease(real x) {
  return x * x * (3.0f - 2.0f * x);
}

/* To [-pi, pi]. */
GEO_FN real wrap_angle(real angle) {
  return angle - 2 * PI * round_down(angle * (0.5f / PI) + 0.5f);
}

/* The angle of (x, y). In single precision its relative error is under 2e-7. */
GEO_FN real angle_of(real x, real y) {
#ifdef GEO_DOUBLE
  FOR_EACH_LANE (lane)
    LANE(x, lane) = atan2(LANE(y, lane), LANE(x, lane));
  return x;
#else
  const real across = magnitude(x), up = magnitude(y);
  const real t = lesser(across, up) * recip(greater(greater(across, up), 1e-37f)), s = t * t;
  /* Abramowitz & Stegun 4.4.49 */
  real series = 0.0028662257f * s - 0.0161657367f;
  series = series * s + 0.0429096138f;
  series = series * s - 0.0752896400f;
  series = series * s + 0.1065626393f;
  series = series * s - 0.1420889944f;
  series = series * s + 0.1999355085f;
  series = series * s - 0.3333314528f;
  real angle = t + t * s * series;
  angle = pick(up > across, PI / 2 - angle, angle);
  angle = pick(x < 0.0f, PI - angle, angle);
  return pick(y < 0.0f, -angle, angle);
#endif
}

/* A direction, or a linear colour. */
typedef struct {
  real x, y, z;
} Triple;

#define triple(x, y, z) make_triple(spread(x), spread(y), spread(z))
#define scaled(t, factor) scale_triple(t, spread(factor))

GEO_FN Triple make_triple(real x, real y, real z) {
  const Triple t = {x, y, z};
  return t;
}

GEO_FN Triple scale_triple(Triple t, real factor) {
  return make_triple(t.x * factor, t.y * factor, t.z * factor);
}

GEO_FN Triple plus(Triple a, Triple b) {
  return make_triple(a.x + b.x, a.y + b.y, a.z + b.z);
}

GEO_FN Triple minus(Triple a, Triple b) {
  return make_triple(a.x - b.x, a.y - b.y, a.z - b.z);
}

GEO_FN Triple times(Triple a, Triple b) {
  return make_triple(a.x * b.x, a.y * b.y, a.z * b.z);
}

GEO_FN real dot(Triple a, Triple b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

GEO_FN Triple blend_triple(Triple from, Triple to, real share) {
  return plus(from, scaled(minus(to, from), share));
}

GEO_FN Triple pick_triple(mask which, Triple yes, Triple no) {
  return make_triple(pick(which, yes.x, no.x), pick(which, yes.y, no.y), pick(which, yes.z, no.z));
}

GEO_FN Triple transformed(const float matrix[3][3], Triple t) {
  return make_triple(matrix[0][0] * t.x + matrix[0][1] * t.y + matrix[0][2] * t.z,
                     matrix[1][0] * t.x + matrix[1][1] * t.y + matrix[1][2] * t.z,
                     matrix[2][0] * t.x + matrix[2][1] * t.y + matrix[2][2] * t.z);
}

#define DEFINE_SCATTER(name, Stored, Lanes)                                                                  \
  GEO_FN void name(Stored table[], whole index, Lanes values, mask which) {                                  \
    FOR_EACH_LANE (lane)                                                                                     \
      if (LANE(which, lane))                                                                                 \
        table[LANE(index, lane)] = (Stored)LANE(values, lane);                                               \
  }

DEFINE_SCATTER(scatter, float, real)
DEFINE_SCATTER(scatter_doubles, double, real)
DEFINE_SCATTER(scatter_bits, uint32_t, bits)
DEFINE_SCATTER(scatter_shorts, uint16_t, bits)
DEFINE_SCATTER(scatter_bytes, uint8_t, bits)

GEO_FN whole clamp_index(whole index, whole last) {
  return pick_whole(index < 0, 0, pick_whole(index > last, last, index));
}

/* For an index that is less than one period out of range. */
GEO_FN whole wrap_index(whole index, whole period) {
  return pick_whole(index < 0, index + period, pick_whole(index >= period, index - period, index));
}
