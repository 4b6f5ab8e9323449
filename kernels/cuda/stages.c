/* Turns each stage into launches, none of which holds the GPU for longer than the watch allows.
 *
 * Kernels that stay on the GPU and take turns of work read its clock and leave in time. The others cover as
 * many rows as a cautious estimate allows. Short work is queued whole; in long work the host waits for each
 * launch, so that it can report progress and stop. */
#include "kernels/cuda/device.h"
#include "kernels/general/slices.h"
#include "kernels/geodesic-camera.h"
#include "kernels/look.h"

#include <math.h>

/* A draft this large gains nothing from sharing a launch. The choice of kernel must not depend on the batch.
 */
#define LARGE_FRAME (512 * 512)

/* Rays a second that any multiprocessor manages on the Kerr path: several times under an H100's. */
#define LEAST_RAY_RATE 8e6
/* Against such a ray. Doubles also pay for the GPU's slower arithmetic. */
#define GAS_COST 16
#define DOUBLE_COST 4
/* Adaptive antialiasing seldom adds a tenth as many rays a pixel. */
#define ADAPTIVE_RAYS 16
/* The rest of a launch's time is for finishing the turns in hand. */
#define WORKING_SHARE 0.6
/* Longer launches would delay an interruption. */
#define LONGEST_SLICE_SECONDS 0.1
/* Estimates up to these are queued whole. */
#define SHORT_WORK_SECONDS 0.6
#define MOST_QUEUED_LAUNCHES 12

#define CHUNK_RAYS_PER_MULTIPROCESSOR 24576

static double slice_seconds(const CudaBackend *cuda) {
  return WORKING_SHARE * fmin(cuda->base.watch->launch_seconds, LONGEST_SLICE_SECONDS);
}

static double ray_seconds(const CudaBackend *cuda, const GeoFrame *frame) {
  return (frame->gas.kind == GEO_GAS_NONE ? 1 : GAS_COST) *
         (frame->wide ? DOUBLE_COST * cuda->double_cost : 1) / (LEAST_RAY_RATE * cuda->multiprocessors);
}

static gboolean is_short(const CudaBackend *cuda, double seconds) {
  return seconds <= fmin(SHORT_WORK_SECONDS, MOST_QUEUED_LAUNCHES * slice_seconds(cuda));
}

static gboolean finish_launches(CudaBackend *cuda) {
  return CALL(cuda, cuStreamSynchronize, cuda->work);
}

/* They are in the mailbox once the launches have finished. */
static void send_for(CudaBackend *cuda, int word, const void *from, int count) {
  if (CALL(cuda, cuMemcpyDtoHAsync, cuda->mailbox->words + word, (CUdeviceptr)from, count * sizeof(uint32_t),
           cuda->work))
    open_batch(cuda)->stats.bytes_from_device += count * sizeof(uint32_t);
}

static gboolean is_far(const GeoFrame *frame) {
  return !frame->near && frame->stations == 1;
}

/* The usual preview, which has a kernel of its own. */
static gboolean is_plain_draft(const GeoFrame *frame) {
  const GeoFilm *film = &frame->film;
  return is_far(frame) && frame->projection == GEO_PROJECTION_PERSPECTIVE &&
         frame->sky.kind != GEO_SKY_DATA && frame->disk.surface == GEO_DISK_GAS &&
         frame->disk.spot_brightness == 0 && film->filmic && film->transfer == GEO_TRANSFER_SRGB &&
         !film->wide_gamut && frame->pixels.sample_bytes == 1;
}

static gboolean make_list(CudaBackend *cuda, const GeoFrame *frame, GeoWorkList *list) {
  const Grid grid = grid_over(frame->width, frame->height, GEO_LIST_TILE, GEO_LIST_TILE, GEO_LIST_THREADS);
  const gsize tiles = (gsize)grid.across * grid.down, starts = (GEO_LEVELS - 1) * tiles + 1,
              levels = tiles * GEO_LIST_THREADS;
  const gsize words = starts + 1 + levels + (gsize)frame->width * frame->height;
  uint32_t *memory =
      geo_block_reserve(&cuda->base, &cuda->work_list, words * sizeof(uint32_t), "antialiasing");
  if (!memory || !geo_backend_proceed(&cuda->base, 0))
    return FALSE;
  *list =
      (GeoWorkList){memory, memory + starts, memory + starts + 1, memory + starts + 1 + levels, (int)tiles};
  geo_cuda_launch(cuda, COUNT, grid, frame, list, NULL);
  geo_cuda_launch(cuda, SCAN, (Grid){1, 1, 1, GEO_SCAN_THREADS}, list, NULL, NULL);
  geo_cuda_launch(cuda, FILL, grid, list, NULL, NULL);
  return TRUE;
}

static GeoPixelList read_list(CudaBackend *cuda, const GeoWorkList *list) {
  GeoPixelList pixels = {list->entries};
  for (int level = 0; level < GEO_LEVELS; level++)
    send_for(cuda, level, list->starts + (gsize)(GEO_LEVELS - 1 - level) * list->tiles, 1);
  const uint32_t *starts = cuda->mailbox->words;
  for (int level = finish_launches(cuda) ? 1 : GEO_LEVELS; level < GEO_LEVELS; level++)
    pixels.first[level] = (int)starts[level], pixels.count[level] = (int)(starts[level - 1] - starts[level]);
  return pixels;
}

void geo_cuda_list_pixels(GeoBackend *backend, const GeoFrame *frame, GeoPixelList *pixels) {
  GeoWorkList list;
  *pixels = make_list((CudaBackend *)backend, frame, &list) ? read_list((CudaBackend *)backend, &list)
                                                            : (GeoPixelList){0};
}

static void refine(CudaBackend *cuda, const GeoFrame *frame) {
  const GeoSampling *sampling = &frame->sampling;
  GeoWorkList list;
  if (!make_list(cuda, frame, &list))
    return;
  const Kernel kernel = frame->gas.kind != GEO_GAS_NONE       ? REFINE_GAS
                        : is_far(frame) && !sampling->blurred ? REFINE_FAR
                                                              : REFINE;
  const Grid grid = {cuda->multiprocessors * GEO_REFINE_BLOCKS_PER_MULTIPROCESSOR(kernel == REFINE_FAR), 1, 1,
                     GEO_BLOCK_THREADS};
  const int rays = MIN((1 << 2 * sampling->min_level) + ADAPTIVE_RAYS, 1 << 2 * sampling->max_level);
  const double seconds = ray_seconds(cuda, frame) * frame->width * frame->height * rays;
  list.nanoseconds = (uint32_t)(1e9 * slice_seconds(cuda));
  if (is_short(cuda, seconds)) {
    /* Most of these find nothing left. The last has no deadline, so that nothing can be. */
    for (int left = (int)(seconds / slice_seconds(cuda)); left >= 0; left--) {
      list.nanoseconds = left ? list.nanoseconds : UINT32_MAX;
      geo_cuda_launch(cuda, kernel, grid, frame, &list, NULL);
    }
    return;
  }

  const GeoPixelList pixels = read_list(cuda, &list);
  uint32_t turns = 0;
  for (int level = 1; level < GEO_LEVELS; level++)
    turns += GEO_LIST_TURNS((uint32_t)pixels.count[level], GEO_TEAM_BITS(level, !sampling->blurred));
  for (uint32_t taken = 0; taken < turns && geo_backend_proceed(&cuda->base, (double)taken / turns);
       taken = cuda->mailbox->words[0]) {
    geo_cuda_launch(cuda, kernel, grid, frame, &list, NULL);
    send_for(cuda, 0, list.taken, 1);
    finish_launches(cuda);
  }
}

static Kernel tracing_kernel(GeoStage stage, const GeoFrame *frame) {
  switch (stage) {
  case GEO_STAGE_TRACE:
    return frame->gas.kind != GEO_GAS_NONE ? TRACE_GAS : is_far(frame) ? TRACE_FAR : TRACE;
  case GEO_STAGE_DRAFT:
    return frame->width * frame->height >= LARGE_FRAME && is_plain_draft(frame) ? DRAFT_FAR : DRAFT;
  case GEO_STAGE_MAP:
    return MAP;
  case GEO_STAGE_WIDE_MAP:
    return WIDE_MAP;
  default:
    return stage == GEO_STAGE_INTENSITY ? INTENSITY : WIDE_INTENSITY;
  }
}

/* This many rows of each frame, from its first_row. Only kernels that read frames from memory take several.
 */
static void launch_rows(CudaBackend *cuda, GeoStage stage, const GeoFrame *frames, int count, int rows) {
  const Kernel kernel = tracing_kernel(stage, frames);
  Grid grid = grid_over(frames->width, rows, GEO_RAY_BLOCK_WIDTH, GEO_RAY_BLOCK_HEIGHT, GEO_BLOCK_THREADS);
  if (stage == GEO_STAGE_TRACE || kernel == DRAFT_FAR) {
    geo_cuda_launch(cuda, kernel, grid, frames, NULL, NULL);
    return;
  }
  void *memory = geo_block_reserve(&cuda->base, &cuda->frames, count * sizeof *frames, "cameras");
  cuda->base.upload(&cuda->base, memory, frames, count * sizeof *frames);
  grid.deep = count;
  geo_cuda_launch(cuda, kernel, grid, (const void *)&memory, NULL, NULL);
}

static void trace(CudaBackend *cuda, GeoStage stage, const GeoFrame *frames, int count) {
  const int height = frames->height;
  double row_seconds = 0;
  for (int i = 0; i < count; i++)
    row_seconds = fmax(row_seconds, ray_seconds(cuda, &frames[i]) * frames->width);
  const int rows = (int)fmin(slice_seconds(cuda) / row_seconds, (double)height * count + 1);
  const gboolean shares = stage != GEO_STAGE_DRAFT || frames->width * height < LARGE_FRAME;
  const int together = shares ? MAX(rows / height, 1) : 1;
  const int band = rows >= height ? height : MAX(rows / GEO_RAY_BLOCK_HEIGHT, 1) * GEO_RAY_BLOCK_HEIGHT;
  const gboolean waits = !is_short(cuda, row_seconds * height * count);

  for (int first = 0; first < count; first += together)
    for (int row = 0;
         row < height && geo_backend_proceed(&cuda->base, (first + (double)row / height) / count);
         row += band) {
      GeoFrame part = frames[first];
      part.first_row = row;
      launch_rows(cuda, stage, band == height ? frames + first : &part, MIN(together, count - first),
                  MIN(band, height - row));
      if (waits)
        finish_launches(cuda);
    }
}

void geo_cuda_run(GeoBackend *backend, GeoStage stage, const GeoFrame *frames, int count) {
  CudaBackend *cuda = (CudaBackend *)backend;
  if (stage == GEO_STAGE_REFINE)
    refine(cuda, frames);
  else if (stage == GEO_STAGE_DEVELOP)
    geo_cuda_launch(cuda, DEVELOP,
                    grid_over(frames->width, frames->height, GEO_DEVELOP_BLOCK_WIDTH,
                              GEO_DEVELOP_BLOCK_HEIGHT, GEO_BLOCK_THREADS),
                    frames, NULL, NULL);
  else if (stage == GEO_STAGE_SHADE)
    geo_cuda_launch(cuda, frames->chunk.level == 0 ? SHADE_CENTRES : SHADE_LISTED,
                    grid_over(4 * frames->chunk.places, 1, GEO_BLOCK_THREADS, 1, GEO_BLOCK_THREADS), frames,
                    NULL, NULL);
  else
    trace(cuda, stage, frames, count);
}

/* No more than one launch can shade. */
int geo_cuda_chunk_rays(GeoBackend *backend) {
  const CudaBackend *cuda = (CudaBackend *)backend;
  return cuda->multiprocessors *
         (int)fmin(CHUNK_RAYS_PER_MULTIPROCESSOR, LEAST_RAY_RATE * slice_seconds(cuda));
}

void geo_cuda_march(GeoBackend *backend, const GeoFrame *frame, const GeoMarchPlan *plan) {
  CudaBackend *cuda = (CudaBackend *)backend;
  const Grid grid = {cuda->multiprocessors * GEO_MARCH_BLOCKS_PER_MULTIPROCESSOR(frame->wide), 1, 1,
                     GEO_BLOCK_THREADS};
  const gsize parked = (gsize)grid.across * grid.threads * GEO_PARKED_BYTES;
  uint8_t *memory =
      geo_block_reserve(backend, &cuda->parked, parked + sizeof(GeoMarchProgress), "unfinished rays");
  if (!memory ||
      !CALL(cuda, cuMemsetD8Async, (CUdeviceptr)(memory + parked), 0, sizeof(GeoMarchProgress), cuda->work))
    return;
  GeoMarchSlice slice = {(GeoMarchProgress *)(memory + parked), memory, FALSE,
                         (uint32_t)(1e9 * slice_seconds(cuda))};
  const Kernel kernel = frame->wide ? WIDE_MARCH : frame->gas.kind == GEO_GAS_NONE ? MARCH : MARCH_GAS;
  const uint32_t turns = (uint32_t)(frame->chunk.rounds * frame->chunk.places / GEO_QUADS_PER_WARP);
  for (uint32_t finished = 0; finished < turns && geo_backend_proceed(backend, (double)finished / turns);
       finished = cuda->mailbox->words[0]) {
    geo_cuda_launch(cuda, kernel, grid, frame, plan, &slice);
    send_for(cuda, 0, &slice.progress->finished, 1);
    finish_launches(cuda);
    slice.resumes = TRUE;
  }
}

void geo_cuda_blur(GeoBackend *backend, const GeoBlurPass *pass) {
  geo_cuda_launch((CudaBackend *)backend, BLUR,
                  grid_over(pass->to.width, pass->to.height, GEO_BLOCK_THREADS, 1, GEO_BLOCK_THREADS), pass,
                  NULL, NULL);
}

void geo_cuda_sky_pass(GeoBackend *backend, const GeoSkyPass *pass) {
  geo_cuda_launch((CudaBackend *)backend, SKY_PASS,
                  grid_over(pass->to.width, pass->to.height, GEO_BLOCK_THREADS, 1, GEO_BLOCK_THREADS), pass,
                  NULL, NULL);
}
