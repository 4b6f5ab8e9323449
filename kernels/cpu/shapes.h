/* How each shape of kernel is cut into jobs on the CPU. There a branch is cheap and registers are not scarce,
 * so every kernel has every feature, and a stage's kernels share their code. */
#pragma once

#include "kernels/cpu/lane_blocks.h"

#include "kernels/stages/stages.h"

#define JOB(name)                                                                                            \
  GeoCpuJob OF_THIS_SET(geo_##name);                                                                         \
  void OF_THIS_SET(geo_##name)(const GeoLaunch *launch, int job)

#define TILES(name, stage, side)                                                                             \
  static void name##_block(const GeoFrame *frame, vint column, vint row) {                                   \
    stage(frame, GEO_ALL_FEATURES, column, row);                                                             \
  }                                                                                                          \
  JOB(name) {                                                                                                \
    for_each_block(tile_of(launch, job), side, name##_block);                                                \
  }

#define SHAPE_BATCH_PIXELS(name, stage) TILES(name, stage, 1)
#define SHAPE_BATCH_PIXEL_TASKS SHAPE_BATCH_PIXELS
#define SHAPE_QUADS(name, stage) TILES(name, stage, 2)
#define SHAPE_BATCH_QUADS SHAPE_QUADS
#define SHAPE_TRACED_QUADS SHAPE_QUADS
#define SHAPE_QUAD_TASKS SHAPE_QUADS

/* The lanes lie along a row. */
#define SHAPE_IMAGE_QUADS(name, stage)                                                                       \
  JOB(name) {                                                                                                \
    const Tile tile = tile_of(launch, job);                                                                  \
    for (int y = tile.top; y < tile.bottom; y += 2)                                                          \
      for (int x = tile.left; x < tile.right; x += 2 * GEO_LANES)                                            \
        stage(tile.frame, GEO_ALL_FEATURES, x + 2 * lane_numbers(), splat_int(y));                           \
  }

#define SHAPE_LISTED(name, stage)                                                                            \
  JOB(name) {                                                                                                \
    refine_group(launch->frames, launch->detail, job);                                                       \
  }
#define SHAPE_LISTED_RESUMABLE SHAPE_LISTED

#define SHAPE_CHUNK_RAYS(name, stage)                                                                        \
  JOB(name) {                                                                                                \
    integrate_group(launch->frames, launch->detail, job);                                                    \
  }

#define SHAPE_CHUNK_ITEMS(name, stage)                                                                       \
  JOB(name) {                                                                                                \
    for (int i = 0; i < GEO_GROUP_ITEMS; i += GEO_LANES)                                                     \
      stage(launch->frames, GEO_ALL_FEATURES, job *GEO_GROUP_ITEMS + i + lane_numbers());                    \
  }

#define SHAPE_CELLS(name, stage)                                                                             \
  JOB(name) {                                                                                                \
    const Tile cells = cells_of(launch, job);                                                                \
    for (int x = cells.left; x < cells.right; x += GEO_LANES)                                                \
      stage(cells.frame, GEO_ALL_FEATURES, x + lane_numbers(), cells.top);                                   \
  }

#define SHAPE_CELL_PIXELS(name, stage)                                                                       \
  JOB(name) {                                                                                                \
    const Tile cells = cells_of(launch, job);                                                                \
    for (int x = cells.left; x < cells.right; x++)                                                           \
      interpolate_cell(cells.frame, x, cells.top);                                                           \
  }

#define SHAPE_PASS(name, stage)                                                                              \
  JOB(name) {                                                                                                \
    for (int x = 0; x < launch->width; x += GEO_LANES)                                                       \
      stage(launch->detail, x + lane_numbers(), job);                                                        \
  }

#ifdef GEO_IN_UNIT_lens
GEO_LARGE_FN void interpolate_cell(const GeoFrame *frame, int column, int row) {
  for (int y = 0; y < GEO_CELL_SIDE; y += LANES_DOWN)
    for (int x = 0; x < GEO_CELL_SIDE; x += LANES_ACROSS)
      interpolate_pixel(frame, GEO_ALL_FEATURES, column, row, x + lane_numbers() % LANES_ACROSS,
                        y + lane_numbers() / LANES_ACROSS);
}
#endif

#ifdef UNIT_REFINES_PIXELS
/* The costliest pixels go first, so that the threads finish together. */
GEO_LARGE_FN void refine_group(const GeoFrame *frame, const GeoPixelList *list, int group) {
  int level = GEO_LEVELS - 1;
  while (group >= geo_cpu_groups(list->count[level]))
    group -= geo_cpu_groups(list->count[level--]);
  const uint32_t *entries = list->entries + list->first[level];
  const int start = group * GEO_GROUP_ITEMS, end = MIN(start + GEO_GROUP_ITEMS, list->count[level]);
  for (int first = start; first < end && !flag_is_set(frame->interrupted); first += GEO_LANES) {
    const vint entry = first + lane_numbers();
    const mask listed = entry < end;
    const vint pixel_code = (vint)gather_uint(entries, vselect_int(listed, entry, first));
    const RefinedPixel pixel = {pixel_code & 0xffff, pixel_code >> 16, splat_int(0), listed, level, 1, 0};
    refine_pixel(frame, GEO_ALL_FEATURES, &pixel, frame->sampling.blurred);
  }
}
#endif

#if GEO_TRACER_INTEGRATES(GEO_TRACER)
/* A job is one pass of one group of the frame's chunk. */
GEO_LARGE_FN void integrate_group(const GeoFrame *frame, const GeoHamiltonianPlan *plan, int job) {
  const int groups = frame->chunk.items / GEO_GROUP_ITEMS;
  for (int i = 0; i < 4 * GEO_GROUP_ITEMS; i += GEO_LANES) {
    const RayIndex index = {job / groups, i / GEO_GROUP_ITEMS,
                            job % groups * GEO_GROUP_ITEMS + i % GEO_GROUP_ITEMS + lane_numbers()};
    Integration state;
    integrate_start(&state, frame, GEO_ALL_FEATURES, plan, index);
    while (any_lane(state.ray.status == RAY_FLYING) && !flag_is_set(frame->interrupted))
      integrate_step(&state, frame, GEO_ALL_FEATURES, plan, index);
    integrate_finish(&state, frame, GEO_ALL_FEATURES, plan, index);
  }
}
#endif
