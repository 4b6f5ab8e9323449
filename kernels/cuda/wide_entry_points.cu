/* The entry points in double precision. */
#define GEO_DOUBLE
#include "kernels/cuda/thread_places.cuh"
#include "kernels/general/transport_map.h"
#include "kernels/physics/ray_map.h"

KERNEL(2) geo_wide_map(SLICE, FRAMES) {
  take_pixel_turns(&slice, &list,
                   [](const GeoFrame *frame, int column, int row) { map_pixel(frame, column, row); });
}

KERNEL(2) geo_wide_intensity(SLICE, FRAMES) {
  take_pixel_turns(&slice, &list,
                   [](const GeoFrame *frame, int column, int row) { intensity_pixel(frame, column, row); });
}
