#include "kernels/general/cpu.h"

#include "kernels/cpu/lane_blocks.h"
#include "kernels/general/shade.h"

void OF_THIS_SET(geo_shade)(const GeoFrame *frame, int group) {
  for (int i = 0; i < GEO_GROUP_PLACES; i += GEO_LANES) {
    const whole number = group * GEO_GROUP_PLACES + i + lane_numbers();
    if (frame->chunk.level == 0)
      shade_centres(frame, number);
    else
      shade_listed(frame, number);
  }
}

void OF_THIS_SET(geo_row_levels)(const GeoFrame *frame, int row, uint8_t *levels) {
  for (int x = 0; x < frame->width; x += GEO_LANES) {
    const whole column = x + lane_numbers();
    scatter_bytes(levels, column, (bits)pixel_level(frame, column, spread_whole(row)), column < frame->width);
  }
}
