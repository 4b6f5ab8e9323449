/* Lists a frame's pixels that are to be refined. Most lie in a few tiles, so threads share out the list, not
 * the tiles. */
#pragma once

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/workers.h"
#include "kernels/device/buffer.h"

/* Its order does not depend on the threads. It is empty if the frame fails or is called off. */
GeoPixelList geo_cpu_list_pixels(GeoBackend *backend, GeoWorkers *workers, const GeoCpuKernels *kernels,
                                 GeoDeviceBuffer *memory, const GeoFrame *frame);
int geo_cpu_listed_groups(const GeoPixelList *list);
