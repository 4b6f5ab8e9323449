/* The table of one instruction set's kernels, and the two functions that only the CPU has. */
#include "kernels/cpu/lane_blocks.h"
#include "kernels/sky/painting.h"
#include "kernels/stages/edges.h"

static void list_tile(const GeoFrame *frame, int number, GeoTileList *list) {
  const Tile tile = tile_of(&(GeoLaunch){.frames = frame}, number);
  uint16_t places[GEO_LEVELS][GEO_CPU_TILE_PIXELS];
  int counts[GEO_LEVELS] = {0};
  for (int x = 0; x < tile.right - tile.left; x += LANES_ACROSS)
    for (int y = 0; y < tile.bottom - tile.top; y += LANES_DOWN) {
      const vint column = x + lane_numbers() % LANES_ACROSS, row = y + lane_numbers() / LANES_ACROSS;
      const vint level = pixel_level(frame, tile.left + column, tile.top + row),
                 place = row * GEO_CPU_TILE_WIDTH + column;
      if (any_lane(level > 0))
        FOR_EACH_LANE (lane)
          places[LANE(level, lane)][counts[LANE(level, lane)]++] = (uint16_t)LANE(place, lane);
    }
  list->corner = (uint32_t)tile.top << 16 | (uint32_t)tile.left;
  for (int level = 1, listed = 0; level < GEO_LEVELS; listed += counts[level++]) {
    memcpy(list->places + listed, places[level], counts[level] * sizeof *list->places);
    list->counts[level] = counts[level];
  }
}

static void paint_galaxy(const GeoPainting *painting, int row) {
  for (int x = 0; x < (painting->picture ? painting->picture->width : painting->dust.width); x += GEO_LANES)
    paint_lanes(painting, x + lane_numbers(), row);
}

#define DECLARE_JOB(name, ...) GeoCpuJob OF_THIS_SET(geo_##name);
#define DECLARE_JOBS(unit, ...) GEO_KERNELS_OF_##unit(DECLARE_JOB)
GEO_UNITS(DECLARE_JOBS)

#define LIST_JOB(name, ...) OF_THIS_SET(geo_##name),
#define LIST_JOBS(unit, ...) GEO_KERNELS_OF_##unit(LIST_JOB)
const GeoCpuKernels OF_THIS_SET(geo_kernels) = {
    G_STRINGIFY(GEO_INSTRUCTION_SET), {GEO_UNITS(LIST_JOBS)}, list_tile, paint_galaxy};
