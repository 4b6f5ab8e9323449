/* The list of pixels to refine: count by tile and level, prefix-sum, fill. No step depends on thread order.
 */
#pragma once

/* First, since the lanes' macros share names with parts of it. */
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/thread_layout.cuh"
#include "kernels/stages/edges.h"

#define PIXELS_PER_LISTER (GEO_LIST_TILE * GEO_LIST_TILE / GEO_LIST_THREADS)
#define LISTED_LEVELS (GEO_LEVELS - 1)

/* A count for each level above 0, 16 bits each, so that one sum serves them all. */
typedef unsigned long long LevelCounts;

GEO_FN LevelCounts count_of_level(int level) {
  return level ? (LevelCounts)1 << 16 * (level - 1) : 0;
}

GEO_FN uint32_t count_in(LevelCounts counts_by_level, int level) {
  return (uint32_t)(counts_by_level >> 16 * (level - 1)) & 0xffffu;
}

GEO_FN int this_tile(GeoBand band) {
  return block_row(band) * gridDim.x + blockIdx.x;
}

GEO_FN uint32_t *start_of(const GeoWorkList *list, int level, int tile) {
  return list->starts + (LISTED_LEVELS - level) * list->tiles + tile;
}

GEO_FN int lister_column() {
  return blockIdx.x * GEO_LIST_TILE + threadIdx.x % GEO_LIST_TILE;
}

GEO_FN int lister_row(GeoBand band, int pixel) {
  return block_row(band) * GEO_LIST_TILE + threadIdx.x / GEO_LIST_TILE * PIXELS_PER_LISTER + pixel;
}

extern "C" __global__ void __launch_bounds__(GEO_LIST_THREADS) geo_count_levels(BAND, FRAME, LIST) {
  using Reduce = cub::BlockReduce<LevelCounts, GEO_LIST_THREADS>;
  __shared__ typename Reduce::TempStorage storage;
  LevelCounts counts_by_level = 0;
  uint32_t levels = 0;
  const bool looks = lister_column() < frame.width && lister_row(band, 0) < frame.height &&
                     (frame.lens.may_refine || is_traced(&frame, lister_column(), lister_row(band, 0)));
  for (int pixel = 0; looks && pixel < PIXELS_PER_LISTER; pixel++) {
    const int level = pixel_level(&frame, lister_column(), lister_row(band, pixel));
    counts_by_level += count_of_level(level);
    levels |= level << 8 * pixel;
  }
  list.levels[this_tile(band) * GEO_LIST_THREADS + threadIdx.x] = levels;
  if (__syncthreads_or(levels))
    counts_by_level = Reduce(storage).Sum(counts_by_level);
  for (int level = 1; threadIdx.x == 0 && level < GEO_LEVELS; level++)
    *start_of(&list, level, this_tile(band)) = count_in(counts_by_level, level);
}

extern "C" __global__ void __launch_bounds__(GEO_SCAN_THREADS) geo_scan_counts(BAND, LIST) {
  using Scan = cub::BlockScan<uint32_t, GEO_SCAN_THREADS>;
  __shared__ typename Scan::TempStorage storage;
  /* Counts come in fours, since there are four levels. */
  uint4 *counts = (uint4 *)list.starts;
  uint32_t before = 0;
  for (int first = 0; first < list.tiles; first += GEO_SCAN_THREADS) {
    const int at = first + threadIdx.x;
    const uint4 own = at < list.tiles ? counts[at] : uint4{};
    uint32_t start, total;
    Scan(storage).ExclusiveSum(own.x + own.y + own.z + own.w, start, total);
    start += before, before += total;
    if (at < list.tiles)
      counts[at] = uint4{start, start + own.x, start + own.x + own.y, start + own.x + own.y + own.z};
    __syncthreads();
  }
  if (threadIdx.x == 0)
    *start_of(&list, 0, 0) = before;
}
static_assert(LISTED_LEVELS == 4 && PIXELS_PER_LISTER == 4, "levels and counts are packed in fours");

extern "C" __global__ void __launch_bounds__(GEO_LIST_THREADS) geo_fill_list(BAND, LIST) {
  using Scan = cub::BlockScan<LevelCounts, GEO_LIST_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  const uint32_t levels = list.levels[this_tile(band) * GEO_LIST_THREADS + threadIdx.x];
  if (!__syncthreads_or(levels))
    return;
  LevelCounts counts_by_level = 0;
  for (int pixel = 0; pixel < PIXELS_PER_LISTER; pixel++)
    counts_by_level += count_of_level(levels >> 8 * pixel & 255);
  Scan(storage).ExclusiveSum(counts_by_level, counts_by_level);
  for (int pixel = 0; pixel < PIXELS_PER_LISTER; pixel++) {
    const int level = levels >> 8 * pixel & 255;
    if (level)
      list.entries[*start_of(&list, level, this_tile(band)) + count_in(counts_by_level, level)] =
          lister_row(band, pixel) << 16 | lister_column();
    counts_by_level += count_of_level(level);
  }
}
