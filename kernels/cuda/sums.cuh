/* Adds up maps where they are, in the order of api/sums.h: a warp for each row, and then one for each map. */
#pragma once

#include "kernels/api/sums.h"
#include "kernels/cuda/arguments.h"

static_assert(GEO_SUM_LANES == 32, "a lane is a thread of a warp");

/* The warp's first thread writes them to *total. */
static __device__ void merge_lanes(GeoSums sums, GeoSums *total) {
  for (int half = GEO_SUM_LANES / 2; half > 0; half /= 2) {
    GeoSums other;
    for (unsigned i = 0; i < sizeof sums / sizeof(double); i++)
      ((double *)&other)[i] = __shfl_down_sync(0xffffffffu, ((double *)&sums)[i], half);
    geo_sums_merge(&sums, &other);
  }
  if (threadIdx.x % GEO_SUM_LANES == 0)
    *total = sums;
}

extern "C" __global__ void geo_sum_rows(const GeoBand band, const GeoSumList list) {
  const GeoSumTask task = list.tasks[band.first_row + blockIdx.y];
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / GEO_SUM_LANES;
  if (row < task.map.height)
    merge_lanes(geo_sums_of_lane(&task.map, row, threadIdx.x % GEO_SUM_LANES),
                list.rows + (size_t)(band.first_row + blockIdx.y) * task.map.height + row);
}

extern "C" __global__ void geo_sum_maps(const GeoBand band, const GeoSumList list) {
  const GeoSumTask *task = &list.tasks[band.first_row + blockIdx.y];
  GeoSums sums = {};
  for (int row = threadIdx.x; row < task->map.height; row += GEO_SUM_LANES)
    geo_sums_merge(&sums, list.rows + (size_t)(band.first_row + blockIdx.y) * task->map.height + row);
  merge_lanes(sums, task->total);
}
