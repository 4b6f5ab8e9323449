/* Work whose cost cannot be told beforehand. Warps stay on the GPU and take numbered turns of it until none
 * is left or the slice's time is up. Which warp takes which turn changes no result. */
#pragma once

#include "kernels/cuda/launch_shapes.h"
#include "kernels/lanes/lanes.h"

#define QUADS_PER_WARP 8
#define NO_TURN 0xffffffffu

/* In nanoseconds. It wraps every four seconds. */
GEO_FN uint32_t device_time() {
  uint32_t time;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(time));
  return time;
}

/* The whole warp calls each of these together, and gets one answer. */
GEO_FN bool is_spent(const GeoSlice *slice, uint32_t start) {
  return __any_sync(0xffffffffu, device_time() - start > slice->nanoseconds);
}

GEO_FN uint32_t next_turn(const GeoSlice *slice, uint32_t all) {
  const uint32_t turn =
      __shfl_sync(0xffffffffu, threadIdx.x % 32 == 0 ? atomicAdd(&slice->turns->taken, 1) : 0, 0);
  return turn < all ? turn : NO_TURN;
}

GEO_FN void report_turns(const GeoSlice *slice, uint32_t finished, uint32_t all) {
  if (threadIdx.x % 32 == 0 && finished > 0)
    atomicAdd(&slice->turns->finished, finished);
  if (threadIdx.x == 0 && blockIdx.x == 0)
    slice->turns->all = all;
}

/* For turns that are short enough to finish: work(turn). */
template <typename Work> GEO_FN void take_turns(const GeoSlice *slice, uint32_t all, Work work) {
  const uint32_t start = device_time();
  uint32_t finished = 0;
  for (uint32_t turn; (turn = next_turn(slice, all)) != NO_TURN;) {
    work(turn);
    finished++;
    if (is_spent(slice, start))
      break;
  }
  report_turns(slice, finished, all);
}

/* For turns that may be long. job_of(turn) gives an object that starts a State, advances it while that yields
 * true, and finishes it. A warp that runs out of time parks its states in device memory, and picks them up in
 * the next launch, which must have the same grid. */
template <typename State, int bytes, typename JobOf>
GEO_FN void take_long_turns(const GeoSlice *slice, uint32_t all, int steps_between_clocks, JobOf job_of) {
  struct Parked {
    State state;
    uint32_t turn;
  };
  static_assert(sizeof(Parked) <= bytes, "the host allocates this much for each thread");
  Parked *parked = (Parked *)slice->parked + (blockIdx.x * GEO_BLOCK_THREADS + threadIdx.x);
  const uint32_t start = device_time();
  uint32_t turn = slice->resumes ? parked->turn : NO_TURN, finished = 0;
  do {
    const bool resumes = turn != NO_TURN;
    if (!resumes && (turn = next_turn(slice, all)) == NO_TURN)
      break;
    const auto job = job_of(turn);
    State state;
    if (resumes)
      state = parked->state;
    else
      job.start(&state);
    bool unfinished;
    ROLLED
    for (int steps = 1; (unfinished = job.advance(&state)); steps++)
      if (steps % steps_between_clocks == 0 && is_spent(slice, start))
        break;
    if (unfinished) {
      parked->state = state;
      break;
    }
    job.finish(&state);
    turn = NO_TURN, finished++;
  } while (!is_spent(slice, start));
  parked->turn = turn;
  report_turns(slice, finished, all);
}
