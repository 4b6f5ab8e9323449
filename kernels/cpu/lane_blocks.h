/* How the lanes of a vector lie in the frame. */
#pragma once

#include "kernels/cpu/kernels.h"
#include "kernels/lanes/lanes.h"

/* Gives a symbol its own name in each instruction set's build. */
#define OF_THIS_SET(name) G_PASTE(name##_, GEO_INSTRUCTION_SET)

/* Lanes cover a compact block, since rays that are close take the same number of steps. */
enum { LANES_ACROSS = GEO_LANES >= 8 ? 4 : GEO_LANES >= 2 ? 2 : 1, LANES_DOWN = GEO_LANES / LANES_ACROSS };

GEO_FN vint lane_numbers(void) {
  vint numbers = {0};
  FOR_EACH_LANE (lane)
    LANE(numbers, lane) = lane;
  return numbers;
}

typedef struct {
  const GeoFrame *frame;
  int left, top, right, bottom;
} Tile;

GEO_FN Tile tile_of(const GeoLaunch *launch, int job) {
  const int tiles = geo_cpu_tiles(launch->frames), across = geo_cpu_tiles_across(launch->frames);
  const GeoFrame *frame = &launch->frames[job / tiles];
  const int left = job % tiles % across * GEO_CPU_TILE_WIDTH,
            top = job % tiles / across * GEO_CPU_TILE_HEIGHT;
  return (Tile){frame, left, top, MIN(left + GEO_CPU_TILE_WIDTH, frame->width),
                MIN(top + GEO_CPU_TILE_HEIGHT, frame->height)};
}

/* A group of the lens's cells, within one row. */
GEO_FN Tile cells_of(const GeoLaunch *launch, int job) {
  const int across = launch->frames->lens.across, groups = geo_cpu_groups(across);
  const int left = job % groups * GEO_GROUP_ITEMS, top = job / groups;
  return (Tile){launch->frames, left, top, MIN(left + GEO_GROUP_ITEMS, across), top + 1};
}

/* Calls `work` on the blocks of a tile, with lanes `side` pixels apart. */
GEO_FN void for_each_block(Tile tile, int side, void (*work)(const GeoFrame *frame, vint column, vint row)) {
  for (int y = tile.top; y < tile.bottom; y += side * LANES_DOWN)
    for (int x = tile.left; x < tile.right && !flag_is_set(tile.frame->interrupted); x += side * LANES_ACROSS)
      work(tile.frame, x + side * (lane_numbers() % LANES_ACROSS),
           y + side * (lane_numbers() / LANES_ACROSS));
}
