/* Rays are traced in 2x2 quads, whose differences give each its footprint.
 *
 * Code that looks across a quad holds its values in arrays of QUAD_PARTS. On the CPU the parts are the quad's
 * four corners. On CUDA there is one part, the other corners are the neighbouring threads, and the whole warp
 * must reach every function here together. Where no rays are traced, a thread has registers for all four. */
#pragma once

#include "kernels/lanes/lanes.h"

/* Corner bits: which column, and which row. */
#define QUAD_ACROSS 1
#define QUAD_DOWN 2

#if defined(__CUDACC__) && !defined(GEO_IN_UNIT_image)
#define QUAD_PARTS 1
#define FOR_EACH_PART(part) for (int part = 0; part < 1; part++)
#define quad_corner(part) ((int)threadIdx.x & 3)
/* `value` is an expression in the variable `part`. */
#define quad_other(value, part, toward) __shfl_xor_sync(0xffffffffu, value, toward)
/* Whether work must be done by a part that asks for it, or for the sake of its neighbours. */
#define quad_any(m) __any_sync(0xffffffffu, m)
#else
#define QUAD_PARTS 4
#ifdef __CUDACC__
#define FOR_EACH_PART(part)                                                                                  \
  UNROLLED                                                                                                   \
  for (int part = 0; part < 4; part++)
#else
#define FOR_EACH_PART(part) _Pragma("GCC unroll 1") for (int part = 0; part < 4; part++)
#endif
#define quad_corner(part) (part)
#define quad_other(value, part, toward)                                                                      \
  __extension__({                                                                                            \
    part ^= (toward);                                                                                        \
    const __auto_type other_value = (value);                                                                 \
    part ^= (toward);                                                                                        \
    other_value;                                                                                             \
  })
#define quad_any(m) any_lane(m)
#endif

#define quad_other_vec3(value, part, toward)                                                                 \
  make_vec3(quad_other((value).x, part, toward), quad_other((value).y, part, toward),                        \
            quad_other((value).z, part, toward))

#if QUAD_PARTS == 1
GEO_FN real quad_sum(const real value[QUAD_PARTS]) {
  const real pair = value[0] + quad_other(value[0], 0, QUAD_ACROSS);
  return pair + quad_other(pair, 0, QUAD_DOWN);
}

/* Over a team of neighbouring quads, a power of two. */
GEO_FN real team_sum(real value, int team) {
  for (int distance = 4; distance < 4 * team; distance *= 2)
    value += __shfl_xor_sync(0xffffffffu, value, distance);
  return value;
}
#else
GEO_FN real quad_sum(const real value[QUAD_PARTS]) {
  return (value[0] + value[1]) + (value[2] + value[3]);
}

#define team_sum(value, team) (value)
#endif
