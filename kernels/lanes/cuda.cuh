/* Lanes on CUDA: a thread holds one number, and four threads in a row hold a quad. */
#pragma once

#define GEO_FN static __device__ __forceinline__
#define GEO_LARGE_FN GEO_FN
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define GEO_LANES 1
#define FOR_EACH_LANE(lane) for (int lane = 0; lane < 1; lane++)
#define LANE(value, lane) (value)

typedef float real;
typedef int32_t whole;
typedef uint32_t bits;
typedef bool mask;

#define spread(x) ((real)(x))
#define spread_whole(x) ((whole)(x))
#define pick(which, yes, no) ((which) ? spread(yes) : spread(no))
#define pick_whole(which, yes, no) ((which) ? (whole)(yes) : (whole)(no))
#define any_lane(m) (m)
#define lesser(a, b) fminf(a, b)
#define greater(a, b) fmaxf(a, b)
#define magnitude(x) fabsf(x)
#define round_down(x) floorf(x)
#define to_whole(x) ((whole)(x))
#define to_real(x) ((real)(x))
#define bits_of(x) __float_as_uint(x)
#define from_bits(x) __uint_as_float(x)
#define fetch(table, index) __ldg((table) + (index))
#define fetch_bits(table, index) __ldg((table) + (index))
/* For memory that the same kernel may write. */
#define load(table, index) ((table)[index])

/* The build's --use_fast_math makes each of these one instruction, good to an ulp or two. */
#define recip(x) (1.0f / (x))
#define root(x) sqrtf(x)
#define inverse_root(x) rsqrtf(x)
#define log2_of(x) __log2f(x)
#define exp2_of(x) exp2f(x)
#define sin_cos(angle, sine, cosine) __sincosf(angle, sine, cosine)

GEO_FN void fetch_pair(const uint32_t *table, whole index, bits *first, bits *second) {
  const uint2 pair = __ldg((const uint2 *)(table + index));
  *first = pair.x, *second = pair.y;
}
