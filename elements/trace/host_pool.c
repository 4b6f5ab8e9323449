#include "elements/trace/host_pool.h"

#include "elements/common/device_map.h"

#include <string.h>

#if HAVE_CUDA
#include "kernels/cuda/driver.h"
#endif

#define ALIGNMENT 64

G_DECLARE_FINAL_TYPE(GeoHostPool, geo_host_pool, GEO, HOST_POOL, GstBufferPool)

struct _GeoHostPool {
  GstBufferPool parent;
  GstCudaContext *context;
  gboolean stays_on_device;
  gsize least_size; /* of a buffer's memory, where the configured size is too small */
};

G_DEFINE_TYPE(GeoHostPool, geo_host_pool, GST_TYPE_BUFFER_POOL)

#if HAVE_CUDA
typedef struct {
  GstCudaContext *context;
  void *data;
} Pinned;

static void pinned_free(gpointer data) {
  Pinned *pinned = data;
  if (gst_cuda_context_push(pinned->context)) {
    geo_cuda_driver(NULL)->cuMemFreeHost(pinned->data);
    gst_cuda_context_pop(NULL);
  }
  gst_object_unref(pinned->context);
  g_free(pinned);
}

static GstBuffer *pinned_buffer_new(GstCudaContext *context, gsize size) {
  void *data = NULL;
  if (!gst_cuda_context_push(context))
    return NULL;
  const CUresult result = geo_cuda_driver(NULL)->cuMemHostAlloc(&data, size, 0);
  gst_cuda_context_pop(NULL);
  if (result != CUDA_SUCCESS)
    return NULL;
  Pinned *pinned = g_new(Pinned, 1);
  *pinned = (Pinned){gst_object_ref(context), data};
  return gst_buffer_new_wrapped_full(0, data, size, 0, size, pinned, pinned_free);
}
#endif

static GstFlowReturn geo_host_pool_alloc_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                                G_GNUC_UNUSED GstBufferPoolAcquireParams *params) {
  guint configured = 0;
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_get_params(config, NULL, &configured, NULL, NULL);
  gst_structure_free(config);
  const gsize size = MAX(configured, GEO_HOST_POOL(pool)->least_size);
#if HAVE_CUDA
  GstCudaContext *context = GEO_HOST_POOL(pool)->context;
  if (GEO_HOST_POOL(pool)->stays_on_device)
    return (*buffer = geo_device_map_new(context, size)) ? GST_FLOW_OK : GST_FLOW_ERROR;
  /* Where the system will pin no more, plain memory is only slower. */
  if (context && (*buffer = pinned_buffer_new(context, size)))
    return GST_FLOW_OK;
#endif
  guint8 *block = g_try_malloc0(size + ALIGNMENT);
  if (!block)
    return GST_FLOW_ERROR;
  *buffer =
      gst_buffer_new_wrapped_full(0, block + -(guintptr)block % ALIGNMENT, size, 0, size, block, g_free);
  return GST_FLOW_OK;
}

static GstFlowReturn geo_host_pool_acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                                  GstBufferPoolAcquireParams *params) {
  GstBufferPoolClass *parent = GST_BUFFER_POOL_CLASS(geo_host_pool_parent_class);
  GstFlowReturn flow;
  while ((flow = parent->acquire_buffer(pool, buffer, params)) == GST_FLOW_OK &&
         gst_buffer_peek_memory(*buffer, 0)->maxsize < GEO_HOST_POOL(pool)->least_size) {
    /* The pool frees a buffer that comes back with this flag. */
    GST_BUFFER_FLAG_SET(*buffer, GST_BUFFER_FLAG_TAG_MEMORY);
    parent->release_buffer(pool, *buffer);
  }
  return flow;
}

static void geo_host_pool_finalize(GObject *object) {
  gst_clear_object(&GEO_HOST_POOL(object)->context);
  G_OBJECT_CLASS(geo_host_pool_parent_class)->finalize(object);
}

static void geo_host_pool_class_init(GeoHostPoolClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = geo_host_pool_finalize;
  GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = geo_host_pool_alloc_buffer;
  GST_BUFFER_POOL_CLASS(klass)->acquire_buffer = geo_host_pool_acquire_buffer;
}

static void geo_host_pool_init(G_GNUC_UNUSED GeoHostPool *pool) {}

GstBufferPool *geo_host_pool_new(GstCudaContext *context, gboolean stays_on_device) {
  GeoHostPool *pool = gst_object_ref_sink(g_object_new(geo_host_pool_get_type(), NULL));
  pool->context = context ? gst_object_ref(context) : NULL;
  pool->stays_on_device = stays_on_device;
  return GST_BUFFER_POOL(pool);
}

void geo_host_pool_grow(GstBufferPool *pool, gsize size) {
  GEO_HOST_POOL(pool)->least_size = size;
}
