/* Shading the general integrator's records on CUDA: a thread for each corner of each place. */
#include "kernels/cuda/launch_shapes.h"
#include "kernels/general/shade.h"

#define SHADE_KERNEL(name, function, blocks_per_multiprocessor)                                              \
  extern "C" __global__ void __launch_bounds__(GEO_BLOCK_THREADS, blocks_per_multiprocessor)                 \
      name(const __grid_constant__ GeoFrame frame) {                                                         \
    /* Places come in whole groups, so whole warps leave here. */                                            \
    const int number = (blockIdx.x * GEO_BLOCK_THREADS + threadIdx.x) / 4;                                   \
    if (number < frame.chunk.places)                                                                         \
      function(&frame, number);                                                                              \
  }

SHADE_KERNEL(geo_shade_centres, shade_centres, 5)
SHADE_KERNEL(geo_shade_listed, shade_listed, 4)
