/* What the parts of the CUDA back end share. */
#pragma once

#include "kernels/backend.h"
#include "kernels/cuda/driver.h"
#include "kernels/cuda/launch_shapes.h"

typedef enum { SINGLE, WIDE, GENERAL, WIDE_GENERAL, RECORDS, MODULES } Module;

typedef enum {
  MAP,
  WIDE_MAP,
  INTENSITY,
  WIDE_INTENSITY,
  DRAFT,
  DRAFT_FAR,
  TRACE,
  TRACE_FAR,
  TRACE_GAS,
  COUNT,
  SCAN,
  FILL,
  REFINE,
  REFINE_FAR,
  REFINE_GAS,
  BLUR,
  SKY_PASS,
  DEVELOP,
  MARCH,
  MARCH_GAS,
  WIDE_MARCH,
  SHADE_CENTRES,
  SHADE_LISTED,
  KERNELS
} Kernel;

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

/* Pinned host memory. */
typedef struct {
  uint32_t unresolved[GEO_BATCHES_IN_FLIGHT * GEO_MAX_BATCH];
  uint32_t words[GEO_LEVELS + 1];
} Mailbox;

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
  GeoBlock work_list, frames, parked;
  Mailbox *mailbox;
  int multiprocessors;
  int double_cost; /* of arithmetic, against single precision */
} CudaBackend;

gboolean geo_cuda_succeeded(CudaBackend *cuda, CUresult result, const char *call);

/* Evaluates a driver call in the back end's context. */
#define IN_CONTEXT(cuda, function, ...)                                                                      \
  leave_context(cuda,                                                                                        \
                ((cuda)->driver->cuCtxPushCurrent((cuda)->context), (cuda)->driver->function(__VA_ARGS__)))
/* The same unless there has been an error, which it keeps. */
#define CALL(cuda, function, ...)                                                                            \
  (!(cuda)->base.error && geo_cuda_succeeded(cuda, IN_CONTEXT(cuda, function, __VA_ARGS__), #function))

static inline CUresult leave_context(const CudaBackend *cuda, CUresult result) {
  CUcontext popped;
  cuda->driver->cuCtxPopCurrent(&popped);
  return result;
}

static inline Batch *open_batch(CudaBackend *cuda) {
  return &cuda->batches[cuda->ended % GEO_BATCHES_IN_FLIGHT];
}

/* kernels.c */

typedef struct {
  int across, down, deep, threads;
} Grid;

static inline Grid grid_over(int width, int height, int block_width, int block_height, int threads) {
  return (Grid){(width + block_width - 1) / block_width, (height + block_height - 1) / block_height, 1,
                threads};
}

/* Those of the Kerr path. The others are loaded when they are first launched. */
gboolean geo_cuda_load_kernels(CudaBackend *cuda);
/* Arguments that the kernel lacks are NULL. */
void geo_cuda_launch(CudaBackend *cuda, Kernel kernel, Grid grid, const void *first, const void *second,
                     const void *third);

/* stages.c: the back end's functions of the same names. */

void geo_cuda_run(GeoBackend *backend, GeoStage stage, const GeoFrame *frames, int count);
int geo_cuda_chunk_rays(GeoBackend *backend);
void geo_cuda_march(GeoBackend *backend, const GeoFrame *frame, const GeoMarchPlan *plan);
void geo_cuda_list_pixels(GeoBackend *backend, const GeoFrame *frame, GeoPixelList *pixels);
void geo_cuda_blur(GeoBackend *backend, const GeoBlurPass *pass);
void geo_cuda_sky_pass(GeoBackend *backend, const GeoSkyPass *pass);
