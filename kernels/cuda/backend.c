/* The CUDA back end: one stream of kernels, and one of downloads that overlaps it. */
#include "kernels/backend.h"

#include "kernels/cuda/driver.h"
#include "kernels/cuda/launch_shapes.h"
#include "kernels/error.h"

extern const unsigned long long geo_fatbin[], geo_wide_fatbin[];

typedef enum { SINGLE, WIDE, MODULES } Module;

typedef enum {
  MAP,
  WIDE_MAP,
  DRAFT,
  DRAFT_FAR,
  TRACE,
  TRACE_FAR,
  COUNT,
  SCAN,
  FILL,
  REFINE,
  REFINE_FAR,
  BLUR,
  SKY_PASS,
  DEVELOP,
  INTENSITY,
  WIDE_INTENSITY,
  TRACE_GAS,
  REFINE_GAS,
  KERNELS
} Kernel;

static const struct {
  const char *name;
  Module module;
  gsize argument_bytes;
} kernels[KERNELS] = {
    [MAP] = {"geo_map", SINGLE, sizeof(CUdeviceptr)},
    [WIDE_MAP] = {"geo_wide_map", WIDE, sizeof(CUdeviceptr)},
    [DRAFT] = {"geo_draft", SINGLE, sizeof(CUdeviceptr)},
    [DRAFT_FAR] = {"geo_draft_far", SINGLE, sizeof(GeoFrame)},
    [TRACE] = {"geo_trace", SINGLE, sizeof(GeoFrame)},
    [TRACE_FAR] = {"geo_trace_far", SINGLE, sizeof(GeoFrame)},
    [COUNT] = {"geo_count", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [SCAN] = {"geo_scan", SINGLE, sizeof(GeoWorkList)},
    [FILL] = {"geo_fill", SINGLE, sizeof(GeoWorkList)},
    [REFINE] = {"geo_refine", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [REFINE_FAR] = {"geo_refine_far", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [INTENSITY] = {"geo_intensity", SINGLE, sizeof(CUdeviceptr)},
    [WIDE_INTENSITY] = {"geo_wide_intensity", WIDE, sizeof(CUdeviceptr)},
    [TRACE_GAS] = {"geo_trace_gas", SINGLE, sizeof(GeoFrame)},
    [REFINE_GAS] = {"geo_refine_gas", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [BLUR] = {"geo_blur", SINGLE, sizeof(GeoBlurPass)},
    [SKY_PASS] = {"geo_sky_pass", SINGLE, sizeof(GeoSkyPass)},
    [DEVELOP] = {"geo_develop", SINGLE, sizeof(GeoFrame)},
};

/* A draft this large gains nothing from sharing a launch. The choice of kernel must not depend on the batch.
 */
#define LARGE_FRAME (512 * 512)

/* Refining blocks stay until the list is empty, so there need only be enough to fill the GPU. */
#define REFINE_BLOCKS_PER_MULTIPROCESSOR 4

typedef struct {
  CUevent event;
  GeoPhase phase; /* that it ends */
} Mark;

typedef struct {
  CUevent done;
  GArray *marks; /* kept for the next batch */
  guint marks_used;
  GeoStats stats;
} Batch;

typedef struct {
  GeoBackend base;
  const GeoCudaDriver *driver;
  CUcontext context;
  CUmodule modules[MODULES];
  CUfunction kernels[KERNELS];
  CUstream work, downloads;
  CUevent rendered;
  Batch batches[GEO_BATCHES_IN_FLIGHT];
  guint ended, waited;
  GeoBlock work_list, frames;
  int multiprocessors;
} CudaBackend;

static gboolean succeeded(CudaBackend *cuda, CUresult result, const char *call) {
  if (result != CUDA_SUCCESS && !cuda->base.error) {
    const char *cause = NULL;
    cuda->driver->cuGetErrorString(result, &cause);
    g_set_error(&cuda->base.error, GEO_ERROR,
                result == CUDA_ERROR_OUT_OF_MEMORY ? GEO_ERROR_MEMORY : GEO_ERROR_DEVICE,
                "CUDA failed in %s: %s (error %d)", call, cause ? cause : "unknown", result);
  }
  return result == CUDA_SUCCESS;
}

/* Evaluates a driver call in the back end's context. */
#define IN_CONTEXT(cuda, function, ...)                                                                      \
  leave_context(cuda,                                                                                        \
                ((cuda)->driver->cuCtxPushCurrent((cuda)->context), (cuda)->driver->function(__VA_ARGS__)))
/* The same unless there has been an error, which it keeps. */
#define CALL(cuda, function, ...)                                                                            \
  (!(cuda)->base.error && succeeded(cuda, IN_CONTEXT(cuda, function, __VA_ARGS__), #function))

static CUresult leave_context(const CudaBackend *cuda, CUresult result) {
  CUcontext popped;
  cuda->driver->cuCtxPopCurrent(&popped);
  return result;
}

static void *cuda_allocate(GeoBackend *backend, gsize size, const char *purpose) {
  CudaBackend *cuda = (CudaBackend *)backend;
  CUdeviceptr memory = 0;
  if (backend->error)
    return NULL;
  if (CALL(cuda, cuMemAlloc, &memory, size))
    (void)CALL(cuda, cuMemsetD8Async, memory, 0, size, cuda->work);
  else
    g_prefix_error(&backend->error, "No device memory for %s, which needs %" G_GSIZE_FORMAT " MB. ", purpose,
                   size / 1000000 + 1);
  return (void *)memory; // NOLINT(performance-no-int-to-ptr): the driver's pointers are integers
}

static void drain(CudaBackend *cuda) {
  if (cuda->work)
    IN_CONTEXT(cuda, cuStreamSynchronize, cuda->work);
  if (cuda->downloads)
    IN_CONTEXT(cuda, cuStreamSynchronize, cuda->downloads);
}

static void cuda_release(GeoBackend *backend, void *memory) {
  CudaBackend *cuda = (CudaBackend *)backend;
  drain(cuda);
  IN_CONTEXT(cuda, cuMemFree, (CUdeviceptr)memory);
}

static Batch *open_batch(CudaBackend *cuda) {
  return &cuda->batches[cuda->ended % GEO_BATCHES_IN_FLIGHT];
}

/* The driver has copied pageable memory by the time that it returns. */
static void cuda_upload(GeoBackend *backend, void *to, const void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  if (CALL(cuda, cuMemcpyHtoDAsync, (CUdeviceptr)to, from, size, cuda->work))
    open_batch(cuda)->stats.bytes_to_device += size;
}

static void cuda_take(GeoBackend *backend, void *to, void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  if (CALL(cuda, cuMemcpyDtoH, to, (CUdeviceptr)from, size))
    (void)CALL(cuda, cuMemsetD8Async, (CUdeviceptr)from, 0, size, cuda->work);
}

typedef struct {
  int across, down, deep, threads;
} Grid;

static Grid grid_over(int width, int height, int block_width, int block_height, int threads) {
  return (Grid){(width + block_width - 1) / block_width, (height + block_height - 1) / block_height, 1,
                threads};
}

static void launch(CudaBackend *cuda, Kernel kernel, Grid grid, const void *first, const void *second) {
  void *arguments[] = {(void *)first, (void *)second};
  if (CALL(cuda, cuLaunchKernel, cuda->kernels[kernel], grid.across, grid.down, grid.deep, grid.threads, 1, 1,
           0, cuda->work, arguments, NULL))
    open_batch(cuda)->stats.bytes_to_device += kernels[kernel].argument_bytes;
}

static gboolean is_far(const GeoFrame *frame) {
  return !frame->near && frame->stations == 1;
}

static void refine(CudaBackend *cuda, const GeoFrame *frame) {
  const Grid grid = grid_over(frame->width, frame->height, GEO_LIST_TILE, GEO_LIST_TILE, GEO_LIST_THREADS);
  const gsize tiles = (gsize)grid.across * grid.down, starts = (GEO_LEVELS - 1) * tiles + 1,
              levels = tiles * GEO_LIST_THREADS;
  const gsize words = starts + 1 + levels + (gsize)frame->width * frame->height;
  uint32_t *memory =
      geo_block_reserve(&cuda->base, &cuda->work_list, words * sizeof(uint32_t), "antialiasing");
  if (!memory)
    return;
  const GeoWorkList list = {memory, memory + starts, memory + starts + 1, memory + starts + 1 + levels,
                            (int)tiles};
  launch(cuda, COUNT, grid, frame, &list);
  launch(cuda, SCAN, (Grid){1, 1, 1, GEO_SCAN_THREADS}, &list, NULL);
  launch(cuda, FILL, grid, &list, NULL);
  const Kernel plain = is_far(frame) && !frame->sampling.blurred ? REFINE_FAR : REFINE;
  launch(cuda, frame->gas.kind == GEO_GAS_NONE ? plain : REFINE_GAS,
         (Grid){cuda->multiprocessors * REFINE_BLOCKS_PER_MULTIPROCESSOR, 1, 1, GEO_BLOCK_THREADS}, frame,
         &list);
}

static void launch_together(CudaBackend *cuda, Kernel kernel, Grid grid, const GeoFrame *frames, int count) {
  void *memory = geo_block_reserve(&cuda->base, &cuda->frames, count * sizeof *frames, "cameras");
  cuda_upload(&cuda->base, memory, frames, count * sizeof *frames);
  grid.deep = count;
  launch(cuda, kernel, grid, (const void *)&memory, NULL);
}

static void cuda_run(GeoBackend *backend, GeoStage stage, const GeoFrame *frames, int count) {
  CudaBackend *cuda = (CudaBackend *)backend;
  const int width = frames->width, height = frames->height;
  const Grid grid = grid_over(width, height, GEO_RAY_BLOCK_WIDTH, GEO_RAY_BLOCK_HEIGHT, GEO_BLOCK_THREADS);
  if (stage == GEO_STAGE_REFINE) {
    refine(cuda, frames);
  } else if (stage == GEO_STAGE_DEVELOP) {
    launch(cuda, DEVELOP,
           grid_over(width, height, GEO_DEVELOP_BLOCK_WIDTH, GEO_DEVELOP_BLOCK_HEIGHT, GEO_BLOCK_THREADS),
           frames, NULL);
  } else if (stage == GEO_STAGE_TRACE) {
    launch(cuda,
           frames->gas.kind != GEO_GAS_NONE ? TRACE_GAS
           : is_far(frames)                 ? TRACE_FAR
                                            : TRACE,
           grid, frames, NULL);
  } else if (stage == GEO_STAGE_INTENSITY || stage == GEO_STAGE_WIDE_INTENSITY) {
    launch_together(cuda, stage == GEO_STAGE_INTENSITY ? INTENSITY : WIDE_INTENSITY, grid, frames, count);
  } else if (stage != GEO_STAGE_DRAFT || width * height < LARGE_FRAME) {
    launch_together(cuda,
                    stage == GEO_STAGE_DRAFT ? DRAFT
                    : stage == GEO_STAGE_MAP ? MAP
                                             : WIDE_MAP,
                    grid, frames, count);
  } else {
    for (const GeoFrame *frame = frames; frame < frames + count; frame++)
      if (is_far(frame) && frame->sky.kind != GEO_SKY_DATA)
        launch(cuda, DRAFT_FAR, grid, frame, NULL);
      else
        launch_together(cuda, DRAFT, grid, frame, 1);
  }
}

static void cuda_blur(GeoBackend *backend, const GeoBlurPass *pass) {
  launch((CudaBackend *)backend, BLUR,
         grid_over(pass->to.width, pass->to.height, GEO_BLOCK_THREADS, 1, GEO_BLOCK_THREADS), pass, NULL);
}

static void cuda_sky_pass(GeoBackend *backend, const GeoSkyPass *pass) {
  launch((CudaBackend *)backend, SKY_PASS,
         grid_over(pass->to.width, pass->to.height, GEO_BLOCK_THREADS, 1, GEO_BLOCK_THREADS), pass, NULL);
}

static void add_mark(CudaBackend *cuda, GeoPhase phase, CUstream stream) {
  Batch *batch = open_batch(cuda);
  Mark made = {0};
  if (batch->marks_used == batch->marks->len && CALL(cuda, cuEventCreate, &made.event, CU_EVENT_DEFAULT))
    g_array_append_val(batch->marks, made);
  if (!cuda->base.error) {
    Mark *mark = &g_array_index(batch->marks, Mark, batch->marks_used++);
    mark->phase = phase;
    (void)CALL(cuda, cuEventRecord, mark->event, stream);
  }
}

static void cuda_end_phase(GeoBackend *backend, GeoPhase phase) {
  add_mark((CudaBackend *)backend, phase, ((CudaBackend *)backend)->work);
}

static void cuda_end_batch(GeoBackend *backend, const GeoDownload *downloads, guint count,
                           gboolean measured) {
  CudaBackend *cuda = (CudaBackend *)backend;
  Batch *batch = open_batch(cuda);
  if (count > 0 && CALL(cuda, cuEventRecord, cuda->rendered, cuda->work) &&
      CALL(cuda, cuStreamWaitEvent, cuda->downloads, cuda->rendered, 0)) {
    if (measured)
      add_mark(cuda, GEO_PHASE_IDLE, cuda->downloads);
    for (guint i = 0; i < count && CALL(cuda, cuMemcpyDtoHAsync, downloads[i].to,
                                        (CUdeviceptr)downloads[i].from, downloads[i].size, cuda->downloads);
         i++)
      batch->stats.bytes_from_device += downloads[i].size;
    if (measured)
      add_mark(cuda, GEO_PHASE_DOWNLOAD, cuda->downloads);
  }
  (void)CALL(cuda, cuEventRecord, batch->done, count > 0 ? cuda->downloads : cuda->work);
  cuda->ended++;
}

static void cuda_wait(GeoBackend *backend, GeoStats *stats) {
  CudaBackend *cuda = (CudaBackend *)backend;
  Batch *batch = &cuda->batches[cuda->waited++ % GEO_BATCHES_IN_FLIGHT];
  if (!CALL(cuda, cuEventSynchronize, batch->done))
    drain(cuda);
  *stats = batch->stats;
  const Mark *marks = (const Mark *)batch->marks->data;
  for (guint i = 1; i < batch->marks_used; i++) {
    float milliseconds;
    if (marks[i].phase != GEO_PHASE_IDLE &&
        CALL(cuda, cuEventElapsedTime, &milliseconds, marks[i - 1].event, marks[i].event))
      stats->nanoseconds[marks[i].phase] += (guint64)(1e6 * milliseconds);
  }
  batch->stats = (GeoStats){0};
  batch->marks_used = 0;
}

static void destroy_event(CudaBackend *cuda, CUevent event) {
  if (event)
    IN_CONTEXT(cuda, cuEventDestroy, event);
}

static void cuda_free(GeoBackend *backend) {
  CudaBackend *cuda = (CudaBackend *)backend;
  drain(cuda);
  geo_block_clear(backend, &cuda->work_list);
  geo_block_clear(backend, &cuda->frames);
  destroy_event(cuda, cuda->rendered);
  for (Batch *batch = cuda->batches; batch < cuda->batches + GEO_BATCHES_IN_FLIGHT; batch++) {
    destroy_event(cuda, batch->done);
    for (guint i = 0; i < batch->marks->len; i++)
      destroy_event(cuda, g_array_index(batch->marks, Mark, i).event);
    g_array_unref(batch->marks);
  }
  if (cuda->work)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->work);
  if (cuda->downloads)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->downloads);
  for (int i = 0; i < MODULES; i++)
    if (cuda->modules[i])
      IN_CONTEXT(cuda, cuModuleUnload, cuda->modules[i]);
  g_free(cuda);
}

static gboolean start(CudaBackend *cuda) {
  CUdevice device = 0;
  char name[128] = "";
  if (!CALL(cuda, cuCtxGetDevice, &device) || !CALL(cuda, cuDeviceGetName, name, sizeof name, device) ||
      !CALL(cuda, cuDeviceGetAttribute, &cuda->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            device))
    return FALSE;
  if (!CALL(cuda, cuModuleLoadData, &cuda->modules[SINGLE], geo_fatbin) ||
      !CALL(cuda, cuModuleLoadData, &cuda->modules[WIDE], geo_wide_fatbin)) {
    g_prefix_error(
        &cuda->base.error,
        "The kernels, which need compute capability 7.5 and a driver for CUDA %d, do not load on the %s. ",
        CUDA_VERSION / 1000, name);
    return FALSE;
  }
  for (int i = 0; i < KERNELS; i++)
    (void)CALL(cuda, cuModuleGetFunction, &cuda->kernels[i], cuda->modules[kernels[i].module],
               kernels[i].name);
  for (int i = 0; i < GEO_BATCHES_IN_FLIGHT; i++)
    (void)CALL(cuda, cuEventCreate, &cuda->batches[i].done, CU_EVENT_DISABLE_TIMING);
  if (!CALL(cuda, cuEventCreate, &cuda->rendered, CU_EVENT_DISABLE_TIMING) ||
      !CALL(cuda, cuStreamCreate, &cuda->work, CU_STREAM_NON_BLOCKING) ||
      !CALL(cuda, cuStreamCreate, &cuda->downloads, CU_STREAM_NON_BLOCKING))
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
  for (int i = 0; i < GEO_BATCHES_IN_FLIGHT; i++)
    cuda->batches[i].marks = g_array_new(FALSE, FALSE, sizeof(Mark));
  cuda->base = (GeoBackend){
      .allocate = cuda_allocate,
      .release = cuda_release,
      .upload = cuda_upload,
      .take = cuda_take,
      .run = cuda_run,
      .blur = cuda_blur,
      .sky_pass = cuda_sky_pass,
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
