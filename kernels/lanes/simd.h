/* Lanes on the CPU, through the vector extensions of GCC and Clang. The build sets GEO_VECTOR_BYTES. */
#pragma once

#include <string.h>

#ifndef GEO_VECTOR_BYTES
#define GEO_VECTOR_BYTES 0
#endif

/* Integer lanes are as wide as real ones, so that masks fit both. */
#ifdef GEO_DOUBLE
typedef double scalar;
typedef int64_t LaneInteger;
typedef uint64_t LaneBits;
#define GEO_LANES (GEO_VECTOR_BYTES ? GEO_VECTOR_BYTES / 8 : 1)
#define LIBM(function) function
#else
typedef float scalar;
typedef int32_t LaneInteger;
typedef uint32_t LaneBits;
#define GEO_LANES (GEO_VECTOR_BYTES ? GEO_VECTOR_BYTES / 4 : 1)
#define LIBM(function) function##f
#endif

#define GEO_FN static inline __attribute__((always_inline, unused))
/* For a large function with several callers. */
#define GEO_LARGE_FN static __attribute__((noinline, unused))
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif
#define ROLLED
#define FOR_EACH_LANE(lane) for (int lane = 0; lane < GEO_LANES; lane++)

#if GEO_LANES == 1
typedef scalar real;
typedef LaneInteger whole;
typedef LaneBits bits;
#define LANE(value, lane) (value)
#define to_whole(x) ((whole)(x))
#define to_real(x) ((real)(x))
#else
typedef scalar real __attribute__((vector_size(GEO_VECTOR_BYTES)));
typedef LaneInteger whole __attribute__((vector_size(GEO_VECTOR_BYTES)));
typedef LaneBits bits __attribute__((vector_size(GEO_VECTOR_BYTES)));
#define LANE(value, lane) (value)[lane]
#define to_whole(x) __builtin_convertvector(x, whole)
#define to_real(x) __builtin_convertvector(x, real)
#endif
typedef whole mask;

/* Each of these takes scalars and vectors alike. */
#define spread(x) ((x) - (real){0})
#define spread_whole(x) ((x) + (whole){0})
#define pick(which, yes, no) pick_lanes(which, spread(yes), spread(no))
#define pick_whole(which, yes, no) pick_whole_lanes(which, spread_whole(yes), spread_whole(no))
#define lesser(a, b) lesser_lanes(spread(a), spread(b))
#define greater(a, b) greater_lanes(spread(a), spread(b))

#if GEO_LANES > 1 && defined(__SSE2__)
#include <immintrin.h>
#if GEO_VECTOR_BYTES == 64
#define X86_WIDTH(operation) _mm512_##operation
#elif GEO_VECTOR_BYTES == 32
#define X86_WIDTH(operation) _mm256_##operation
#else
#define X86_WIDTH(operation) _mm_##operation
#endif
#ifdef GEO_DOUBLE
#define X86(operation) X86_WIDTH(operation##_pd)
#else
#define X86(operation) X86_WIDTH(operation##_ps)
#endif
#endif

typedef union {
  real number;
  bits pattern;
} LanePun;

GEO_FN bits bits_of(real x) {
  return (LanePun){.number = x}.pattern;
}

GEO_FN real from_bits(bits x) {
  return (LanePun){.pattern = x}.number;
}

GEO_FN whole pick_whole_lanes(mask which, whole yes, whole no) {
#if GEO_LANES == 1
  return which ? yes : no;
#else
  return (which & yes) | (~which & no);
#endif
}

GEO_FN real pick_lanes(mask which, real yes, real no) {
#if GEO_LANES == 1
  return which ? yes : no;
#elif defined(X86) && GEO_VECTOR_BYTES == 32
  return X86(blendv)(no, yes, (real)which);
#else
  return (real)pick_whole_lanes(which, (whole)yes, (whole)no);
#endif
}

GEO_FN bool any_lane(mask which) {
#if defined(X86) && GEO_VECTOR_BYTES == 64
  return _mm512_test_epi32_mask((__m512i)which, (__m512i)which) != 0;
#elif defined(X86)
  return X86(movemask)((real)which) != 0;
#else
  LaneInteger found = 0;
  FOR_EACH_LANE (lane)
    found |= LANE(which, lane);
  return found != 0;
#endif
}

/* As on CUDA, a NaN in the first place gives the second. */
GEO_FN real lesser_lanes(real a, real b) {
#ifdef X86
  return X86(min)(a, b);
#else
  return pick_lanes(a < b, a, b);
#endif
}

GEO_FN real greater_lanes(real a, real b) {
#ifdef X86
  return X86(max)(a, b);
#else
  return pick_lanes(a > b, a, b);
#endif
}

GEO_FN real magnitude(real x) {
  return from_bits(bits_of(x) & (~(LaneBits)0 >> 1));
}

GEO_FN real root(real x) {
#ifdef X86
  return X86(sqrt)(x);
#else
  FOR_EACH_LANE (lane)
    LANE(x, lane) = LIBM(sqrt)(LANE(x, lane));
  return x;
#endif
}

GEO_FN real recip(real x) {
  return 1.0f / x;
}

GEO_FN real inverse_root(real x) {
  return 1.0f / root(x);
}

/* For magnitudes under 2^31. */
GEO_FN real round_down(real x) {
#if defined(X86) && GEO_VECTOR_BYTES > 16
  return X86(floor)(x);
#elif GEO_LANES == 1
  return LIBM(floor)(x);
#else
  const real truncated = to_real(to_whole(x));
  return pick(truncated > x, truncated - 1.0f, truncated);
#endif
}

GEO_FN bits fetch_bits(const uint32_t *table, whole index) {
#if defined(X86) && GEO_LANES == 16
  return (bits)_mm512_i32gather_epi32((__m512i)index, table, 4);
#else
  bits values = {0};
  UNROLLED
  FOR_EACH_LANE (lane) {
    uint32_t value;
    memcpy(&value, table + LANE(index, lane), sizeof value);
    LANE(values, lane) = value;
  }
  return values;
#endif
}

#define DEFINE_FETCH(name, Lanes, Stored)                                                                    \
  GEO_FN Lanes name(const Stored table[], whole index) {                                                     \
    Lanes values = {0};                                                                                      \
    UNROLLED                                                                                                 \
    FOR_EACH_LANE (lane)                                                                                     \
      LANE(values, lane) = table[LANE(index, lane)];                                                         \
    return values;                                                                                           \
  }

DEFINE_FETCH(fetch_bytes, bits, uint8_t)
#ifdef GEO_DOUBLE
DEFINE_FETCH(fetch, real, float)
DEFINE_FETCH(fetch_scalar, real, double)
#else
GEO_FN real fetch(const float *table, whole index) {
  return from_bits(fetch_bits((const uint32_t *)(const void *)table, index));
}
#define fetch_scalar fetch
#endif

/* Two words at an even index. */
GEO_FN void fetch_pair(const uint32_t *table, whole index, bits *first, bits *second) {
  *first = fetch_bits(table, index);
  *second = fetch_bits(table + 1, index);
}

#define load fetch
#define pin(x) (void)(x)
/* For a flag that another thread may set. */
#define is_raised(flag) (__atomic_load_n(flag, __ATOMIC_RELAXED) != 0)

/* Adds the lanes to one of an array of counters. */
#define tally(counters, count) tally_in(counters, sizeof(counters) / sizeof *(counters), count)

GEO_FN void tally_in(unsigned long long *counters, size_t slots, whole count) {
  static _Thread_local char thread;
  unsigned long long sum = 0;
  FOR_EACH_LANE (lane)
    sum += LANE(count, lane);
  /* A cache line for each thread, as far as they go. */
  unsigned long long *slot = counters + ((uintptr_t)&thread >> 12) % (slots / 8 - 1) * 8;
  if (sum > 0)
    __atomic_fetch_add(slot, sum, __ATOMIC_RELAXED);
}

/* For rare events. */
GEO_FN void count_lanes(uint32_t *count, mask which) { // NOLINT(readability-non-const-parameter)
  FOR_EACH_LANE (lane)
    if (LANE(which, lane))
      __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
}
