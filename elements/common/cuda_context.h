/* An element's share in the pipeline's CUDA context. In a build without CUDA there never is one. */
#pragma once

#include "config.h"

#include <gst/gst.h>

#if HAVE_CUDA
#define GST_USE_UNSTABLE_API
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>
#else
typedef struct _GstCudaContext GstCudaContext;
#define GST_MAP_CUDA 0
#endif

#define GEO_CUDA_MEMORY "memory:CUDAMemory"

typedef struct {
  GRecMutex lock; /* finding a context calls back into set_context */
  GstCudaContext *context;
} GeoCudaShare;

/* Takes the application's or a neighbour's context, or makes one. `device` may be -1 for any. The error is
 * GEO_ERROR_SETTINGS if there are GPUs but not that one. */
gboolean geo_cuda_share_open(GeoCudaShare *share, GstElement *element, int device, GError **error);
void geo_cuda_share_close(GeoCudaShare *share);

/* For the element's set_context, and its pads' context queries. */
void geo_cuda_share_offer(GeoCudaShare *share, GstElement *element, GstContext *context, int device);
gboolean geo_cuda_share_answer(GeoCudaShare *share, GstElement *element, GstQuery *query);
