/* The kernels' entry points. Those named _far leave out what only a near camera, a stereo panorama or an open
 * shutter needs, which frees registers for the usual case. */
#include "kernels/cuda/work_list.cuh"

#include "kernels/cuda/clock.cuh"
#include "kernels/cuda/thread_places.cuh"
#include "kernels/general/transport_map.h"
#include "kernels/physics/ray_map.h"
#include "kernels/shading/sky_mips.h"
#include "kernels/stages.h"

#define FRAME const __grid_constant__ GeoFrame frame

KERNEL(4) geo_map(const GeoFrame *frames) {
  const GeoFrame *frame = frame_of_block(frames);
  map_pixel(frame, ray_column(), ray_row(frame));
}

KERNEL(4) geo_draft(const GeoFrame *frames) {
  const GeoFrame *frame = frame_of_block(frames);
  draft_quad(frame, general_variant(frame, GEO_GAS_NONE), ray_quad_left(), ray_quad_top(frame));
}

/* For frames that is_plain_draft() accepts. Restating what it checked lets the compiler drop the other cases.
 */
KERNEL(5) geo_draft_far(FRAME) {
  GeoFrame plain = frame;
  plain.projection = GEO_PROJECTION_PERSPECTIVE, plain.sampling.max_level = 0;
  plain.disk.surface = GEO_DISK_GAS, plain.disk.spot_brightness = 0;
  plain.film.filmic = true, plain.film.transfer = GEO_TRANSFER_SRGB, plain.film.wide_gamut = false;
  plain.pixels.sample_bytes = 1;
  const Variant variant = {false, false, frame.sky.kind == GEO_SKY_BLACK ? GEO_SKY_BLACK : GEO_SKY_GRID};
  draft_quad(&plain, variant, ray_quad_left(), ray_quad_top(&frame));
}

KERNEL(4) geo_trace(FRAME) {
  trace_quad(&frame, general_variant(&frame, GEO_GAS_NONE), ray_quad_left(), ray_quad_top(&frame), 0);
}

KERNEL(5) geo_trace_far(FRAME) {
  trace_quad(&frame, Variant{false, false, frame.sky.kind}, ray_quad_left(), ray_quad_top(&frame), 0);
}

GEO_FN void refine_listed(const GeoFrame *frame, const GeoWorkList *list, Variant variant, bool blurred) {
  const uint32_t start = device_time();
  for (ListedPixel pixel; take_listed_pixel(list, !blurred, &pixel);) {
    refine_pixel(frame, variant, blurred, pixel.column, pixel.row, pixel.level, pixel.team, pixel.member,
                 pixel.listed, 0);
    if (warp_has_spent(start, list->nanoseconds))
      break;
  }
}

KERNEL(GEO_REFINE_BLOCKS_PER_MULTIPROCESSOR(false))
geo_refine(FRAME, const __grid_constant__ GeoWorkList list) {
  refine_listed(&frame, &list, general_variant(&frame, GEO_GAS_NONE), frame.sampling.blurred);
}

KERNEL(GEO_REFINE_BLOCKS_PER_MULTIPROCESSOR(true))
geo_refine_far(FRAME, const __grid_constant__ GeoWorkList list) {
  refine_listed(&frame, &list, Variant{false, false, frame.sky.kind}, false);
}

KERNEL(4) geo_intensity(const GeoFrame *frames) {
  const GeoFrame *frame = frame_of_block(frames);
  intensity_pixel(frame, ray_column(), ray_row(frame));
}

KERNEL(3) geo_trace_gas(FRAME) {
  trace_quad(&frame, general_variant(&frame, frame.gas.kind), ray_quad_left(), ray_quad_top(&frame), 0);
}

KERNEL(GEO_REFINE_BLOCKS_PER_MULTIPROCESSOR(false))
geo_refine_gas(FRAME, const __grid_constant__ GeoWorkList list) {
  refine_listed(&frame, &list, general_variant(&frame, frame.gas.kind), frame.sampling.blurred);
}

KERNEL(8) geo_blur(const __grid_constant__ GeoBlurPass pass) {
  blur_pixel(&pass, blockIdx.x * GEO_BLOCK_THREADS + threadIdx.x, blockIdx.y);
}

KERNEL(8) geo_sky_pass(const __grid_constant__ GeoSkyPass pass) {
  sky_pass_texel(&pass, blockIdx.x * GEO_BLOCK_THREADS + threadIdx.x, blockIdx.y);
}

KERNEL(8) geo_develop(FRAME) {
  develop_quad(&frame, blockIdx.x * GEO_DEVELOP_BLOCK_WIDTH + (threadIdx.x >> 1 & 30),
               blockIdx.y * GEO_DEVELOP_BLOCK_HEIGHT + (threadIdx.x >> 5 & 2));
}
