/* A pool of system memory that starts zeroed, and whose failure to allocate is an error rather than an abort.
 */
#pragma once

#include "elements/common/cuda_context.h"

/* With a context the memory is pinned, so that the GPU can write it while it renders the next frame. */
/* With `stays_on_device`, its buffers are those of common/device_map.h. */
GstBufferPool *geo_host_pool_new(GstCudaContext *context, gboolean stays_on_device);
/* From now on its buffers can be resized to this. For the thread that acquires them. */
void geo_host_pool_grow(GstBufferPool *pool, gsize size);
