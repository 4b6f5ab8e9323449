#include "kernels/cpu/kernels.h"

#include "kernels/shading/milky_way.h"
#include "kernels/stages.h"

#ifndef GEO_INSTRUCTION_SET
#define GEO_INSTRUCTION_SET scalar
#endif

/* Lanes cover a compact block, since rays that are close take the same number of steps. */
enum { LANES_ACROSS = GEO_LANES >= 8 ? 4 : GEO_LANES >= 4 ? 2 : 1, LANES_DOWN = GEO_LANES / LANES_ACROSS };

GEO_FN whole lane_numbers(void) {
  whole numbers = {0};
  FOR_EACH_LANE (lane)
    LANE(numbers, lane) = lane;
  return numbers;
}

/* A list of the tile's pixels for each level, taken a full set of lanes at a time. */
static void refine_tile(const GeoFrame *frame, int left, int top, int right, int bottom) {
  enum { CAPACITY = GEO_CPU_TILE_WIDTH * GEO_CPU_TILE_HEIGHT };
  uint32_t lists[GEO_LEVELS][CAPACITY];
  int counts[GEO_LEVELS] = {0};
  for (int x = left; x < right; x += LANES_ACROSS)
    for (int y = top; y < bottom; y += LANES_DOWN) {
      const whole column = x + lane_numbers() % LANES_ACROSS, row = y + lane_numbers() / LANES_ACROSS;
      const whole level = pixel_level(frame, column, row);
      FOR_EACH_LANE (lane)
        lists[LANE(level, lane)][counts[LANE(level, lane)]++] = LANE(row, lane) << 16 | LANE(column, lane);
    }
  for (int level = 1; level < GEO_LEVELS; level++)
    for (int first = 0; first < counts[level]; first += GEO_LANES) {
      const whole entry = first + lane_numbers();
      const mask listed = entry < counts[level];
      const whole place = (whole)fetch_bits(lists[level], pick_whole(listed, entry, first));
      refine_pixel(frame, general_variant(frame), frame->sampling.blurred, place & 0xffff, place >> 16, level,
                   listed);
    }
}

static void run_tile(GeoStage stage, const GeoFrame *frame, int left, int top) {
  const int right = MIN(left + GEO_CPU_TILE_WIDTH, frame->width),
            bottom = MIN(top + GEO_CPU_TILE_HEIGHT, frame->height);
  if (stage == GEO_STAGE_REFINE) {
    refine_tile(frame, left, top, right, bottom);
    return;
  }
  const int side = stage == GEO_STAGE_MAP ? 1 : 2;
  for (int y = top; y < bottom; y += side * LANES_DOWN)
    for (int x = left; x < right; x += side * LANES_ACROSS) {
      const whole column = x + side * (lane_numbers() % LANES_ACROSS),
                  row = y + side * (lane_numbers() / LANES_ACROSS);
      if (stage == GEO_STAGE_MAP)
        map_pixel(frame, column, row);
      else if (stage == GEO_STAGE_DRAFT)
        draft_quad(frame, general_variant(frame), column, row);
      else if (stage == GEO_STAGE_TRACE)
        trace_quad(frame, general_variant(frame), column, row);
      else
        develop_quad(frame, column, row);
    }
}

static void blur_row(const GeoBlurPass *pass, int row) {
  for (int x = 0; x < pass->to.width; x += GEO_LANES)
    blur_pixel(pass, x + lane_numbers(), row);
}

static void paint_galaxy(GeoSkyImage *image, int row) {
  float *rgb = image->rgb + 3 * (size_t)row * image->width;
  const float latitude = 90 - 180 * ((float)row + 0.5f) / (float)image->height;
  for (int x = 0; x < image->width; x += GEO_LANES) {
    const whole column = x + lane_numbers();
    const real longitude = 180.0f - (to_real(column) + 0.5f) * (360.0f / (float)image->width);
    const Triple light = milky_way_at(longitude, latitude, g_bit_nth_msf(image->height, -1));
    scatter(rgb, 3 * column, light.x, column < image->width);
    scatter(rgb + 1, 3 * column, light.y, column < image->width);
    scatter(rgb + 2, 3 * column, light.z, column < image->width);
  }
}

const GeoCpuKernels G_PASTE(geo_kernels_, GEO_INSTRUCTION_SET) = {G_STRINGIFY(GEO_INSTRUCTION_SET), run_tile,
                                                                  blur_row, paint_galaxy};
