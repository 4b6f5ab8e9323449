/* The kernels for one instruction set. kernels.c is compiled for each set and unit, and instruction_set.c for
 * each set. */
#pragma once

#include "kernels/data/galaxy.h"
#include "kernels/device/backend.h"

#define GEO_CPU_TILE_WIDTH 128
#define GEO_CPU_TILE_HEIGHT 8
#define GEO_CPU_TILE_PIXELS (GEO_CPU_TILE_WIDTH * GEO_CPU_TILE_HEIGHT)

/* A tile's pixels that are to be refined, in compact blocks. */
typedef struct {
  uint16_t places[GEO_CPU_TILE_PIXELS]; /* row * GEO_CPU_TILE_WIDTH + column within it, level after level */
  int counts[GEO_LEVELS];
  uint32_t corner; /* as an entry of a GeoPixelList */
} GeoTileList;

/* Does one numbered part of a launch: a tile, a row of a pass, or a group of items, cells or pixels. */
typedef void GeoCpuJob(const GeoLaunch *launch, int job);

typedef struct {
  const char *name;
  GeoCpuJob *jobs[GEO_KERNEL_COUNT];
  void (*list_tile)(const GeoFrame *frame, int tile, GeoTileList *list);
  void (*paint_galaxy)(const GeoPainting *painting, int row);
} GeoCpuKernels;

static inline int geo_cpu_groups(int items) {
  return (items + GEO_GROUP_ITEMS - 1) / GEO_GROUP_ITEMS;
}

static inline int geo_cpu_tiles_across(const GeoFrame *frame) {
  return (frame->width + GEO_CPU_TILE_WIDTH - 1) / GEO_CPU_TILE_WIDTH;
}

static inline int geo_cpu_tiles(const GeoFrame *frame) {
  return geo_cpu_tiles_across(frame) * ((frame->height + GEO_CPU_TILE_HEIGHT - 1) / GEO_CPU_TILE_HEIGHT);
}

/* NULL if the processor or the build lacks that instruction set. */
const GeoCpuKernels *geo_cpu_kernels(GeoSimd simd);

extern const GeoCpuKernels geo_kernels_scalar, geo_kernels_baseline, geo_kernels_avx2, geo_kernels_avx512;
