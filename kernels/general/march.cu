/* The general integrator on CUDA, compiled once for each precision. Warps take turns of 32 rays. One that
 * runs out of time parks its rays in device memory, and picks them up in the next launch. */
#include "kernels/cuda/clock.cuh"
#include "kernels/cuda/launch_shapes.h"
#include "kernels/general/march.h"
#include "kernels/general/slices.h"

#define STEPS_BETWEEN_CLOCKS 8
#define NO_TURN 0xffffffffu

typedef struct {
  Marcher ray;
  uint32_t turn;
} Parked;
static_assert(sizeof(Parked) <= GEO_PARKED_BYTES, "the host allocates this much for each thread");

GEO_FN Errand errand_of(const GeoChunk *chunk, uint32_t turn) {
  const int quad = turn * GEO_QUADS_PER_WARP, round = quad / chunk->places;
  return Errand{round, (int)threadIdx.x & 3, quad - round * chunk->places + ((int)threadIdx.x & 31) / 4};
}

GEO_FN void march(const GeoFrame *frame, const GeoMarchPlan *plan, const GeoMarchSlice *slice, bool gas) {
  const uint32_t start = device_time();
  const uint32_t turns = chunk_rays(&frame->chunk) / 32;
  Parked *parked = (Parked *)slice->parked + (blockIdx.x * GEO_BLOCK_THREADS + threadIdx.x);
  uint32_t turn = slice->resumes ? parked->turn : NO_TURN, finished = 0;
  do {
    Marcher ray;
    const bool resumes = turn != NO_TURN;
    if (!resumes)
      turn = __shfl_sync(0xffffffffu, threadIdx.x % 32 == 0 ? atomicAdd(&slice->progress->taken, 1) : 0, 0);
    if (turn >= turns) {
      turn = NO_TURN;
      break;
    }
    const Errand errand = errand_of(&frame->chunk, turn);
    if (resumes)
      ray = parked->ray;
    else
      errand_start(&ray, frame, plan, errand);

    bool flying = __any_sync(0xffffffffu, ray.fate == RAY_FLYING);
    ROLLED
    for (int steps = 1; flying; steps++) {
      if (ray.fate == RAY_FLYING)
        marcher_step(&ray, frame, plan, gas, errand_number(&frame->chunk, errand));
      flying = __any_sync(0xffffffffu, ray.fate == RAY_FLYING);
      if ((gas || steps % STEPS_BETWEEN_CLOCKS == 0) && warp_has_spent(start, slice->nanoseconds))
        break;
    }
    if (flying) {
      parked->ray = ray;
      break;
    }
    errand_finish(&ray, frame, plan, errand);
    turn = NO_TURN, finished++;
  } while (!warp_has_spent(start, slice->nanoseconds));
  parked->turn = turn;
  if (threadIdx.x % 32 == 0 && finished > 0)
    atomicAdd(&slice->progress->finished, finished);
}

#define MARCH_KERNEL(name, gas)                                                                              \
  extern "C" __global__ void __launch_bounds__(GEO_BLOCK_THREADS,                                            \
                                               GEO_MARCH_BLOCKS_PER_MULTIPROCESSOR(BY_PRECISION(0, 1)))      \
      name(const __grid_constant__ GeoFrame frame, const __grid_constant__ GeoMarchPlan plan,                \
           const __grid_constant__ GeoMarchSlice slice) {                                                    \
    march(&frame, &plan, &slice, gas);                                                                       \
  }

/* In double precision one kernel serves, with gas or without. */
#ifndef GEO_DOUBLE
MARCH_KERNEL(geo_march, false)
#endif
MARCH_KERNEL(geo_march_gas, BY_PRECISION(true, frame.gas.kind != GEO_GAS_NONE))
