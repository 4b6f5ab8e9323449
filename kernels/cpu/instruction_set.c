/* The table of one instruction set's kernels, and the two functions that only the CPU has. */
#include "kernels/cpu/lane_blocks.h"
#include "kernels/sky/painting.h"
#include "kernels/stages/edges.h"

static void row_levels(const GeoFrame *frame, int row, uint8_t *levels) {
  for (int x = 0; x < frame->width; x += GEO_LANES) {
    const vint column = x + lane_numbers();
    scatter_bytes(levels, column, (vuint)pixel_level(frame, column, splat_int(row)), column < frame->width);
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
    G_STRINGIFY(GEO_INSTRUCTION_SET), {GEO_UNITS(LIST_JOBS)}, row_levels, paint_galaxy};
