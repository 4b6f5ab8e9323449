/* Memory for a map of rays that stays on the GPU, with its sums beside it. To anyone who maps it, it is
 * system memory: that is when the pixels are downloaded. */
#pragma once

#include "elements/common/cuda_context.h"
#include "kernels/api/sums.h"

/* An element that needs only a map's sums adds this to the allocation query. A tee keeps it only if every
 * branch has. */
GType geo_sums_api_type(void);

/* NULL if the device has no room. */
GstBuffer *geo_device_map_new(GstCudaContext *context, gsize size);
/* For a buffer of that function: forgets its contents, and gives the device's memory for the next. */
guint8 *geo_device_map_begin(GstBuffer *buffer);
void geo_device_map_set_sums(GstBuffer *buffer, const GeoSums *sums);
/* For any buffer. FALSE unless it has sums, and has not been written since. */
gboolean geo_device_map_get_sums(GstBuffer *buffer, GeoSums *sums);
