/* The entry point of each kernel of one unit. */
#include "kernels/api/tracer.h"

#ifdef GEO_IN_UNIT_image
#include "kernels/cuda/sums.cuh"
#include "kernels/cuda/work_list.cuh"
#endif

#include "kernels/cuda/shapes.cuh"

#define DEFINE_ENTRY_POINT(name, stage, shape, blocks, features)                                             \
  extern "C" __global__ void __launch_bounds__(GEO_BLOCK_THREADS, blocks)                                    \
      geo_##name SHAPE_##shape(STAGE_##stage, features)
GEO_KERNELS_OF(GEO_UNIT, DEFINE_ENTRY_POINT)
