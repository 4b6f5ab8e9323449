/* The general integrator on CUDA, compiled once for each precision. A turn is 32 rays. */
#include "kernels/cuda/thread_places.cuh"
#include "kernels/general/march.h"

#define STEPS_BETWEEN_CLOCKS 8

struct MarchingJob {
  const GeoFrame *frame;
  const GeoMarchPlan *plan;
  bool gas;
  Errand errand;

  GEO_METHOD void start(Marcher *ray) const { errand_start(ray, frame, plan, errand); }
  GEO_METHOD bool advance(Marcher *ray) const {
    if (ray->fate == RAY_FLYING)
      marcher_step(ray, frame, plan, gas, errand_number(&frame->chunk, errand));
    return __any_sync(0xffffffffu, ray->fate == RAY_FLYING);
  }
  GEO_METHOD void finish(const Marcher *ray) const { errand_finish(ray, frame, plan, errand); }
};

GEO_FN Errand errand_of(const GeoChunk *chunk, uint32_t turn) {
  const int quad = turn * QUADS_PER_WARP, round = quad / chunk->places;
  return Errand{round, (int)threadIdx.x & 3, quad - round * chunk->places + ((int)threadIdx.x & 31) / 4};
}

GEO_FN void march(const GeoSlice *slice, const GeoFrame *frame, const GeoMarchPlan *plan, bool gas) {
  take_long_turns<Marcher, GEO_PARKED_RAY_BYTES>(
      slice, chunk_rays(&frame->chunk) / 32, gas ? 1 : STEPS_BETWEEN_CLOCKS, [=](uint32_t turn) {
        return MarchingJob{frame, plan, gas, errand_of(&frame->chunk, turn)};
      });
}

#define PLAN const __grid_constant__ GeoMarchPlan plan

#ifdef GEO_DOUBLE
KERNEL(2) geo_wide_march(SLICE, FRAME, PLAN) {
  march(&slice, &frame, &plan, frame.gas.kind != GEO_GAS_NONE);
}
#else
KERNEL(4) geo_march(SLICE, FRAME, PLAN) {
  march(&slice, &frame, &plan, false);
}

KERNEL(4) geo_march_gas(SLICE, FRAME, PLAN) {
  march(&slice, &frame, &plan, true);
}
#endif
