/* The CUDA back end: one stream of kernels, and one of downloads that overlaps it. */
#include "kernels/backend.h"

#include "kernels/cuda/driver.h"
#include "kernels/cuda/launch_shapes.h"
#include "kernels/error.h"
#include "kernels/renderer.h"

extern const unsigned long long geo_fatbin[];

typedef enum {
  MAP,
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
  DEVELOP,
  KERNELS
} Kernel;

static const char *const kernel_names[KERNELS] = {
    "geo_map",  "geo_draft", "geo_draft_far", "geo_trace",      "geo_trace_far", "geo_count",
    "geo_scan", "geo_fill",  "geo_refine",    "geo_refine_far", "geo_blur",      "geo_develop",
};

/* Refining blocks stay until the list is empty, so there need only be enough to fill the GPU. */
#define REFINE_BLOCKS_PER_MULTIPROCESSOR 4

typedef struct {
  GeoBackend base;
  const GeoCudaDriver *driver;
  CUcontext context;
  CUmodule module;
  CUfunction kernels[KERNELS];
  CUstream work, downloads;
  CUevent rendered, done[GEO_FRAMES_IN_FLIGHT];
  GeoBlock work_list;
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

/* The driver has copied pageable memory by the time that it returns. */
static void cuda_upload(GeoBackend *backend, void *to, const void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  (void)CALL(cuda, cuMemcpyHtoDAsync, (CUdeviceptr)to, from, size, cuda->work);
}

static int blocks(int pixels, int block) {
  return (pixels + block - 1) / block;
}

static void launch(CudaBackend *cuda, Kernel kernel, int across, int down, int threads, const void *first,
                   const void *second) {
  void *arguments[] = {(void *)first, (void *)second};
  (void)CALL(cuda, cuLaunchKernel, cuda->kernels[kernel], across, down, 1, threads, 1, 1, 0, cuda->work,
             arguments, NULL);
}

static void refine(CudaBackend *cuda, const GeoFrame *frame, gboolean far) {
  const int across = blocks(frame->width, GEO_LIST_TILE), down = blocks(frame->height, GEO_LIST_TILE);
  const gsize tiles = (gsize)across * down, starts = (GEO_LEVELS - 1) * tiles + 1,
              levels = tiles * GEO_LIST_THREADS;
  const gsize words = starts + 1 + levels + (gsize)frame->width * frame->height;
  uint32_t *memory =
      geo_block_reserve(&cuda->base, &cuda->work_list, words * sizeof(uint32_t), "antialiasing");
  if (!memory)
    return;
  const GeoWorkList list = {memory, memory + starts, memory + starts + 1, memory + starts + 1 + levels,
                            (int)tiles};
  launch(cuda, COUNT, across, down, GEO_LIST_THREADS, frame, &list);
  launch(cuda, SCAN, 1, 1, GEO_SCAN_THREADS, &list, NULL);
  launch(cuda, FILL, across, down, GEO_LIST_THREADS, &list, NULL);
  launch(cuda, far && !frame->sampling.blurred ? REFINE_FAR : REFINE,
         cuda->multiprocessors * REFINE_BLOCKS_PER_MULTIPROCESSOR, 1, GEO_BLOCK_THREADS, frame, &list);
}

static void cuda_run(GeoBackend *backend, GeoStage stage, const GeoFrame *frame) {
  CudaBackend *cuda = (CudaBackend *)backend;
  const gboolean far = !frame->near && frame->stations == 1;
  if (stage == GEO_STAGE_REFINE) {
    refine(cuda, frame, far);
  } else if (stage == GEO_STAGE_DEVELOP) {
    launch(cuda, DEVELOP, blocks(frame->width, GEO_DEVELOP_BLOCK_WIDTH),
           blocks(frame->height, GEO_DEVELOP_BLOCK_HEIGHT), GEO_BLOCK_THREADS, frame, NULL);
  } else {
    const Kernel draft = far && frame->sky.kind != GEO_SKY_DATA ? DRAFT_FAR : DRAFT;
    const Kernel kernel = stage == GEO_STAGE_MAP     ? MAP
                          : stage == GEO_STAGE_DRAFT ? draft
                          : far                      ? TRACE_FAR
                                                     : TRACE;
    launch(cuda, kernel, blocks(frame->width, GEO_RAY_BLOCK_WIDTH),
           blocks(frame->height, GEO_RAY_BLOCK_HEIGHT), GEO_BLOCK_THREADS, frame, NULL);
  }
}

static void cuda_blur(GeoBackend *backend, const GeoBlurPass *pass) {
  launch((CudaBackend *)backend, BLUR, blocks(pass->to.width, GEO_BLOCK_THREADS), pass->to.height,
         GEO_BLOCK_THREADS, pass, NULL);
}

static void cuda_end_frame(GeoBackend *backend, int slot, void *to, const void *from, gsize size) {
  CudaBackend *cuda = (CudaBackend *)backend;
  if (size > 0 && CALL(cuda, cuEventRecord, cuda->rendered, cuda->work) &&
      CALL(cuda, cuStreamWaitEvent, cuda->downloads, cuda->rendered, 0))
    (void)CALL(cuda, cuMemcpyDtoHAsync, to, (CUdeviceptr)from, size, cuda->downloads);
  (void)CALL(cuda, cuEventRecord, cuda->done[slot], size > 0 ? cuda->downloads : cuda->work);
}

static void cuda_wait(GeoBackend *backend, int slot) {
  CudaBackend *cuda = (CudaBackend *)backend;
  if (!CALL(cuda, cuEventSynchronize, cuda->done[slot]))
    drain(cuda);
}

static void cuda_free(GeoBackend *backend) {
  CudaBackend *cuda = (CudaBackend *)backend;
  drain(cuda);
  geo_block_clear(backend, &cuda->work_list);
  for (int i = 0; i <= GEO_FRAMES_IN_FLIGHT; i++) {
    CUevent event = i < GEO_FRAMES_IN_FLIGHT ? cuda->done[i] : cuda->rendered;
    if (event)
      IN_CONTEXT(cuda, cuEventDestroy, event);
  }
  if (cuda->work)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->work);
  if (cuda->downloads)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->downloads);
  if (cuda->module)
    IN_CONTEXT(cuda, cuModuleUnload, cuda->module);
  g_free(cuda);
}

static gboolean start(CudaBackend *cuda) {
  CUdevice device = 0;
  char name[128] = "";
  if (!CALL(cuda, cuCtxGetDevice, &device) || !CALL(cuda, cuDeviceGetName, name, sizeof name, device) ||
      !CALL(cuda, cuDeviceGetAttribute, &cuda->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            device))
    return FALSE;
  if (!CALL(cuda, cuModuleLoadData, &cuda->module, geo_fatbin)) {
    g_prefix_error(
        &cuda->base.error,
        "The kernels, which need compute capability 7.5 and a driver for CUDA %d, do not load on the %s. ",
        CUDA_VERSION / 1000, name);
    return FALSE;
  }
  for (int i = 0; i < KERNELS; i++)
    (void)CALL(cuda, cuModuleGetFunction, &cuda->kernels[i], cuda->module, kernel_names[i]);
  for (int i = 0; i < GEO_FRAMES_IN_FLIGHT; i++)
    (void)CALL(cuda, cuEventCreate, &cuda->done[i], CU_EVENT_DISABLE_TIMING);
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
  cuda->base = (GeoBackend){
      .allocate = cuda_allocate,
      .release = cuda_release,
      .upload = cuda_upload,
      .run = cuda_run,
      .blur = cuda_blur,
      .end_frame = cuda_end_frame,
      .wait = cuda_wait,
      .free = cuda_free,
  };
  if (start(cuda))
    return &cuda->base;
  g_propagate_error(error, g_steal_pointer(&cuda->base.error));
  cuda_free(&cuda->base);
  return NULL;
}
