/* Lanes on CUDA: a thread holds one number, and four threads in a row hold a quad. */
#pragma once

#define GEO_FN static __device__ __forceinline__
#define GEO_LARGE_FN GEO_FN
#define GEO_METHOD __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define GEO_LANES 1
#define FOR_EACH_LANE(lane) for (int lane = 0; lane < 1; lane++)
#define LANE(value, lane) (value)

#ifdef GEO_DOUBLE
typedef double scalar;
#else
typedef float scalar;
#endif
typedef scalar real;
typedef int32_t whole;
typedef uint32_t bits;
typedef bool mask;

#define spread(x) ((real)(x))
#define spread_whole(x) ((whole)(x))
#define pick(which, yes, no) ((which) ? spread(yes) : spread(no))
#define pick_whole(which, yes, no) ((which) ? (whole)(yes) : (whole)(no))
#define any_lane(m) (m)
#define lesser(a, b) fmin(spread(a), spread(b))
#define greater(a, b) fmax(spread(a), spread(b))
#define magnitude(x) fabs(spread(x))
#define round_down(x) floor(spread(x))
#define to_whole(x) ((whole)(x))
#define to_real(x) ((real)(x))
#define bits_of(x) __float_as_uint(x)
#define from_bits(x) __uint_as_float(x)
#define fetch(table, index) __ldg((table) + (index))
#define fetch_bits(table, index) __ldg((table) + (index))
/* For memory that the same kernel may write. */
#define load(table, index) ((table)[index])

#define recip(x) (1.0f / spread(x))
#define root(x) sqrt(spread(x))
#ifdef GEO_DOUBLE
#define inverse_root(x) rsqrt(spread(x))
#define log2_of(x) log2(spread(x))
#define exp2_of(x) exp2(spread(x))
#define sin_cos(angle, sine, cosine) sincos(spread(angle), sine, cosine)
#else
/* The build's --use_fast_math makes each of these, and the two above, one instruction good to an ulp or two.
 */
#define inverse_root(x) rsqrtf(x)
#define log2_of(x) __log2f(x)
#define exp2_of(x) exp2f(x)
#define sin_cos(angle, sine, cosine) __sincosf(angle, sine, cosine)
#endif

/* Stops the compiler from hoisting what follows from x out of a loop. */
#ifdef GEO_DOUBLE
#define pin(x) asm volatile("" : "+d"(x))
#else
#define pin(x) asm volatile("" : "+f"(x))
#endif

/* The host stops between launches instead. */
#define is_raised(flag) false

#define fetch_scalar fetch
#define fetch_bytes(table, index) ((bits)fetch(table, index))

GEO_FN void fetch_pair(const uint32_t *table, whole index, bits *first, bits *second) {
  const uint2 pair = __ldg((const uint2 *)(table + index));
  *first = pair.x, *second = pair.y;
}

/* Adds the lanes to one of an array of counters. The whole warp calls it together. */
#define tally(counters, count) tally_in(counters, sizeof(counters) / sizeof *(counters), count)

GEO_FN void tally_in(unsigned long long *counters, unsigned slots, whole count) {
  for (int distance = 16; distance > 0; distance /= 2)
    count += __shfl_xor_sync(0xffffffffu, count, distance);
  if (threadIdx.x % 32 == 0 && count > 0)
    atomicAdd(counters + (blockIdx.x + 37 * blockIdx.y + blockIdx.z) % slots, (unsigned long long)count);
}

/* For rare events. */
GEO_FN void count_lanes(uint32_t *count, mask which) {
  if (which)
    atomicAdd(count, 1);
}
