/* The entry points in double precision. */
#define GEO_DOUBLE
#include "kernels/cuda/thread_places.cuh"
#include "kernels/general/transport_map.h"
#include "kernels/physics/ray_map.h"

KERNEL(2) geo_wide_map(const GeoFrame *frames) {
  const GeoFrame *frame = frame_of_block(frames);
  map_pixel(frame, ray_column(), ray_row(frame));
}

KERNEL(2) geo_wide_intensity(const GeoFrame *frames) {
  const GeoFrame *frame = frame_of_block(frames);
  intensity_pixel(frame, ray_column(), ray_row(frame));
}
