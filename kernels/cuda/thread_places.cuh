/* Which pixel, and which frame of a batch, a thread of the tracing kernels has. */
#pragma once

#include "kernels/cuda/launch_shapes.h"
#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

#define KERNEL(blocks_per_multiprocessor)                                                                    \
  extern "C" __global__ void __launch_bounds__(GEO_BLOCK_THREADS, blocks_per_multiprocessor)

GEO_FN int ray_quad_left() {
  return blockIdx.x * GEO_RAY_BLOCK_WIDTH + ((threadIdx.x >> 1 & 6) | (threadIdx.x >> 2 & 8));
}

GEO_FN int ray_quad_top(const GeoFrame *frame) {
  return frame->first_row + blockIdx.y * GEO_RAY_BLOCK_HEIGHT +
         ((threadIdx.x >> 3 & 2) | (threadIdx.x >> 4 & 4));
}

GEO_FN int ray_column() {
  return ray_quad_left() + (threadIdx.x & 1);
}

GEO_FN int ray_row(const GeoFrame *frame) {
  return ray_quad_top(frame) + (threadIdx.x >> 1 & 1);
}

/* Copies the block's frame to shared memory. */
GEO_FN const GeoFrame *frame_of_block(const GeoFrame *frames) {
  __shared__ GeoFrame frame;
  for (unsigned i = threadIdx.x; i < sizeof frame / sizeof(uint2); i += GEO_BLOCK_THREADS)
    ((uint2 *)&frame)[i] = ((const uint2 *)(frames + blockIdx.z))[i];
  __syncthreads();
  return &frame;
}
