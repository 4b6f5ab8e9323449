/* The CUDA back end: streams of kernels, and one of downloads that overlaps them. */

#include "kernels/cuda/device.h"

gboolean geo_cuda_succeeded(CudaBackend *cuda, CUresult result, const char *call, GeoSourceLine origin) {
  if (result != CUDA_SUCCESS && !cuda->base.error) {
    const char *cause = NULL;
    cuda->driver->cuGetErrorString(result, &cause);
    geo_error_set(origin, &cuda->base.error,
                  result == CUDA_ERROR_OUT_OF_MEMORY ? GEO_ERROR_MEMORY : GEO_ERROR_DEVICE,
                  "CUDA failed in %s: %s (error %d)", call, cause ? cause : "unknown", result);
  }
  return result == CUDA_SUCCESS;
}

static void *cuda_allocate(GeoBackend *backend, gsize size, const char *purpose) {
  CudaBackend *cuda = (CudaBackend *)backend;
  CUdeviceptr memory = 0;
  if (backend->error)
    return NULL;
  geo_cuda_note_change(cuda);
  if (CALL(cuda, cuMemAlloc, &memory, size))
    (void)CALL(cuda, cuMemsetD8Async, memory, 0, size, cuda->work);
  else
    g_prefix_error(&backend->error, "No device memory for %s, which needs %" G_GSIZE_FORMAT " MB. ", purpose,
                   size / 1000000 + 1);
  return (void *)memory; // NOLINT(performance-no-int-to-ptr): the driver's pointers are integers
}

static void drain(CudaBackend *cuda) {
  for (int i = 0; i < GEO_STREAMS; i++)
    if (cuda->streams[i].stream)
      IN_CONTEXT(cuda, cuStreamSynchronize, cuda->streams[i].stream);
  if (cuda->downloads)
    IN_CONTEXT(cuda, cuStreamSynchronize, cuda->downloads);
}

static void cuda_release(GeoBackend *backend, void *memory) {
  CudaBackend *cuda = (CudaBackend *)backend;
  drain(cuda);
  IN_CONTEXT(cuda, cuMemFree, (CUdeviceptr)memory);
}

/* The driver has copied pageable memory by the time that it returns. */
static void cuda_upload(GeoBackend *backend, void *to, const void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  geo_cuda_note_change(cuda);
  if (CALL(cuda, cuMemcpyHtoDAsync, (CUdeviceptr)to, from, size, cuda->work))
    open_batch(cuda)->stats.bytes_to_device += size;
}

static void cuda_read_and_clear(GeoBackend *backend, void *to, void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  geo_cuda_note_change(cuda);
  if (CALL(cuda, cuMemcpyDtoH, to, (CUdeviceptr)from, size))
    (void)CALL(cuda, cuMemsetD8Async, (CUdeviceptr)from, 0, size, cuda->work);
}

static void record_phase(CudaBackend *cuda, GeoPhase phase, CUstream stream) {
  if (cuda->base.measured)
    geo_cuda_record_event(cuda, &open_batch(cuda)->phase_events, phase, stream);
}

static void cuda_end_phase(GeoBackend *backend, GeoPhase phase) {
  record_phase((CudaBackend *)backend, phase, ((CudaBackend *)backend)->work);
}

static void cuda_end_batch(GeoBackend *backend, const GeoDownload *downloads, guint count) {
  CudaBackend *cuda = (CudaBackend *)backend;
  Batch *batch = open_batch(cuda);
  if (count > 0 && CALL(cuda, cuEventRecord, cuda->rendered, cuda->work) &&
      CALL(cuda, cuStreamWaitEvent, cuda->downloads, cuda->rendered, 0)) {
    record_phase(cuda, GEO_PHASE_IDLE, cuda->downloads);
    for (guint i = 0; i < count && CALL(cuda, cuMemcpyDtoHAsync, downloads[i].to,
                                        (CUdeviceptr)downloads[i].from, downloads[i].size, cuda->downloads);
         i++)
      batch->stats.bytes_from_device += downloads[i].size;
    record_phase(cuda, GEO_PHASE_DOWNLOAD, cuda->downloads);
  }
  (void)CALL(cuda, cuEventRecord, batch->done, count > 0 ? cuda->downloads : cuda->work);
  cuda->ended++, cuda->queued_seconds = 0;
}

static void cuda_wait(GeoBackend *backend, GeoStats *stats) {
  CudaBackend *cuda = (CudaBackend *)backend;
  Batch *batch = &cuda->batches[cuda->waited++ % GEO_BATCHES_IN_FLIGHT];
  if (!CALL(cuda, cuEventSynchronize, batch->done))
    drain(cuda);
  geo_cuda_read_events(cuda, batch);
  *stats = batch->stats;
  batch->stats = (GeoStats){0};
}

static void destroy_event(CudaBackend *cuda, CUevent event) {
  if (event)
    IN_CONTEXT(cuda, cuEventDestroy, event);
}

static void cuda_free(GeoBackend *backend) {
  CudaBackend *cuda = (CudaBackend *)backend;
  drain(cuda);
  geo_device_buffer_clear(backend, &cuda->work_list);
  for (int i = 0; i < GEO_STREAMS; i++)
    geo_device_buffer_clear(backend, &cuda->streams[i].frames);
  geo_device_buffer_clear(backend, &cuda->saved_state);
  geo_device_buffer_clear(backend, &cuda->sums);
  if (cuda->readback)
    IN_CONTEXT(cuda, cuMemFreeHost, cuda->readback);
  destroy_event(cuda, cuda->rendered);
  for (Batch *batch = cuda->batches; batch < cuda->batches + GEO_BATCHES_IN_FLIGHT; batch++) {
    destroy_event(cuda, batch->done);
    geo_cuda_clear_events(cuda, &batch->phase_events);
    geo_cuda_clear_events(cuda, &batch->launch_events);
  }
  geo_cuda_destroy_streams(cuda);
  if (cuda->downloads)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->downloads);
  for (int i = 0; i < GEO_UNIT_COUNT; i++)
    if (cuda->modules[i])
      IN_CONTEXT(cuda, cuModuleUnload, cuda->modules[i]);
  geo_cuda_clear_compiled(cuda);
  g_free(cuda);
}

static gboolean start(CudaBackend *cuda) {
  CUdevice device = 0;
  char name[128] = "";
  if (!CALL(cuda, cuCtxGetDevice, &device) || !CALL(cuda, cuDeviceGetName, name, sizeof name, device) ||
      !CALL(cuda, cuDeviceGetAttribute, &cuda->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            device))
    return FALSE;
  if (!geo_cuda_load_kernels(cuda)) {
    g_prefix_error(
        &cuda->base.error,
        "The kernels, which need compute capability 7.5 and a driver for CUDA %d, do not load on the %s. ",
        CUDA_VERSION / 1000, name);
    return FALSE;
  }
  /* With unified addresses, kernels reach this memory by the host's pointer. */
  if (!CALL(cuda, cuMemHostAlloc, (void **)&cuda->readback, sizeof *cuda->readback,
            CU_MEMHOSTALLOC_DEVICEMAP))
    return FALSE;
  cuda->base.unresolved = cuda->readback->unresolved;
  cuda->base.sums = cuda->readback->sums;
  for (int i = 0; i < GEO_BATCHES_IN_FLIGHT; i++)
    (void)CALL(cuda, cuEventCreate, &cuda->batches[i].done, CU_EVENT_DISABLE_TIMING);
  if (!CALL(cuda, cuEventCreate, &cuda->rendered, CU_EVENT_DISABLE_TIMING) ||
      !CALL(cuda, cuStreamCreate, &cuda->downloads, CU_STREAM_NON_BLOCKING) || !geo_cuda_create_streams(cuda))
    return FALSE;
  cuda->base.description = g_strdup_printf("CUDA (%s)", name);
  return TRUE;
}

GeoBackend *geo_cuda_backend_new(gpointer context, GError **error) {
  const GeoCudaDriver *driver = geo_cuda_driver(error);
  if (!driver)
    return NULL;
  CudaBackend *cuda = g_new0(CudaBackend, 1);
  cuda->driver = driver;
  cuda->context = context;
  cuda->base = (GeoBackend){
      .allocate = cuda_allocate,
      .release = cuda_release,
      .upload = cuda_upload,
      .read_and_clear = cuda_read_and_clear,
      .chunk_rays = geo_cuda_chunk_rays,
      .launch = geo_cuda_launch,
      .use_stream = geo_cuda_use_stream,
      .list_pixels = geo_cuda_list_pixels,
      .sum_maps = geo_cuda_sum_maps,
      .end_phase = cuda_end_phase,
      .end_batch = cuda_end_batch,
      .wait = cuda_wait,
      .free = cuda_free,
  };
  if (start(cuda))
    return &cuda->base;
  g_propagate_error(error, g_steal_pointer(&cuda->base.error));
  cuda_free(&cuda->base);
  return NULL;
}
