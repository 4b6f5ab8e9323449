/* The entry points in double precision. */
#define GEO_DOUBLE
#include "kernels/cuda/thread_places.cuh"
#include "kernels/general/transport_map.h"
#include "kernels/physics/ray_map.h"

KERNEL(2) geo_wide_map(const GeoFrame *frames) {
  map_pixel(frame_of_block(frames), ray_column(), ray_row());
}

KERNEL(2) geo_wide_intensity(const GeoFrame *frames) {
  intensity_pixel(frame_of_block(frames), ray_column(), ray_row());
}
