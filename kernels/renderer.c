#include "kernels/renderer.h"

#include "config.h"
#include "kernels/error.h"
#include "kernels/general/chunks.h"
#include "kernels/general/emission_host.h"
#include "kernels/host/bloom.h"
#include "kernels/host/colour.h"
#include "kernels/host/film.h"
#include "kernels/host/view.h"
#include "kernels/planes.h"
#include "kernels/wormhole/sweeps.h"

#include <string.h>

/* What belongs to one batch until it has been waited for. */
typedef struct {
  GeoBlock staging, counters;
  gboolean measured;
  guint64 frames;
} Slot;

typedef struct {
  GeoSky *sky;
  GeoBlock data;
} LoadedSky;

struct GeoRenderer {
  GeoBackend *backend;
  GeoBlock blackbody, viewpoints, light, bloom;
  LoadedSky skies[2]; /* the second for a wormhole's far side */
  GeoChunks chunks;
  GeoSweeps sweeps;
  GeoVideoSky video_sky;
  /* A ring of tables, so that each frame of one launch can have its own. */
  GeoBlock disk_tables;
  const GeoDiskTables *newest_tables;
  GeoDiskShape newest_shape;

  Slot slots[GEO_BATCHES_IN_FLIGHT];
  guint submitted, finished;
  guint batch_size;
  double progress, view_share; /* of the batch: what is done, and one eye's picture */
  GByteArray *host_viewpoints;
  GArray *downloads; /* GeoDownload */
  GArray *deferred;  /* GeoFrames that will share a launch */
  GeoStage deferred_stage;
};

static GeoRenderer *renderer_new(GeoBackend *backend) {
  if (!backend)
    return NULL;
  GeoRenderer *renderer = g_new0(GeoRenderer, 1);
  renderer->backend = backend;
  renderer->host_viewpoints = g_byte_array_new();
  renderer->downloads = g_array_new(FALSE, FALSE, sizeof(GeoDownload));
  renderer->deferred = g_array_new(FALSE, FALSE, sizeof(GeoFrame));
  return renderer;
}

GeoRenderer *geo_renderer_new_cpu(int threads, GeoSimd simd, GError **error) {
  return renderer_new(geo_cpu_backend_new(threads, simd, error));
}

#if HAVE_CUDA
GeoRenderer *geo_renderer_new_cuda(gpointer context, GError **error) {
  return renderer_new(geo_cuda_backend_new(context, error));
}
#endif

void geo_renderer_free(GeoRenderer *renderer) {
  GeoBackend *backend = renderer->backend;
  GeoBlock *blocks[] = {&renderer->blackbody,     &renderer->disk_tables, &renderer->skies[0].data,
                        &renderer->skies[1].data, &renderer->viewpoints,  &renderer->light,
                        &renderer->bloom,         &renderer->sweeps.table};
  for (guint i = 0; i < G_N_ELEMENTS(blocks); i++)
    geo_block_clear(backend, blocks[i]);
  for (int i = 0; i < GEO_BATCHES_IN_FLIGHT; i++) {
    geo_block_clear(backend, &renderer->slots[i].staging);
    geo_block_clear(backend, &renderer->slots[i].counters);
  }
  geo_video_sky_clear(&renderer->video_sky, backend);
  geo_chunks_clear(&renderer->chunks, backend);
  for (guint i = 0; i < G_N_ELEMENTS(renderer->skies); i++)
    g_clear_pointer(&renderer->skies[i].sky, geo_sky_unref);
  g_byte_array_unref(renderer->host_viewpoints);
  g_array_unref(renderer->downloads);
  g_array_unref(renderer->deferred);
  geo_backend_free(backend);
  g_free(renderer);
}

void geo_renderer_watch(GeoRenderer *renderer, GeoWatch *watch) {
  renderer->backend->watch = watch;
}

const char *geo_renderer_describe(const GeoRenderer *renderer) {
  return renderer->backend->description;
}

static Slot *open_slot(GeoRenderer *renderer) {
  return &renderer->slots[renderer->submitted % GEO_BATCHES_IN_FLIGHT];
}

static uint32_t *unresolved_counts(const GeoRenderer *renderer, guint batch) {
  return renderer->backend->unresolved + (gsize)(batch % GEO_BATCHES_IN_FLIGHT) * GEO_MAX_BATCH;
}

static void end_phase(GeoRenderer *renderer, GeoPhase phase) {
  if (renderer->backend->measured)
    renderer->backend->end_phase(renderer->backend, phase);
}

/* About how much of a frame's time a stage takes. */
static double stage_share(GeoStage stage, const GeoSampling *sampling) {
  const double refining = sampling->max_level == 0   ? 0
                          : sampling->min_level == 0 ? 0.5
                                                     : 1 - 1.0 / (1 << 2 * sampling->min_level);
  return stage == GEO_STAGE_DEVELOP ? 0 : stage == GEO_STAGE_REFINE ? refining : 1 - refining;
}

static void run(GeoRenderer *renderer, GeoStage stage, const GeoFrame *frames, int count, GeoPhase phase) {
  end_phase(renderer, GEO_PHASE_IDLE);
  GeoBackend *backend = renderer->backend;
  backend->done = renderer->progress;
  backend->share = count * renderer->view_share * stage_share(stage, &frames->sampling);
  renderer->progress += backend->share;
  if (frames->method == GEO_RAYS_GENERAL && stage != GEO_STAGE_DEVELOP)
    geo_chunks_run(&renderer->chunks, backend, stage, frames);
  else
    backend->run(backend, stage, frames, count);
  backend->done = renderer->progress, backend->share = 0;
  end_phase(renderer, phase);
}

/* Called too before anything that the deferred frames read is replaced. */
static void run_deferred(GeoRenderer *renderer) {
  GArray *frames = renderer->deferred;
  if (frames->len > 0)
    run(renderer, renderer->deferred_stage, (const GeoFrame *)frames->data, (int)frames->len,
        GEO_PHASE_TRACE);
  g_array_set_size(frames, 0);
}

static const void *upload(GeoRenderer *renderer, GeoBlock *block, const void *data, gsize size,
                          const char *purpose) {
  run_deferred(renderer);
  if (geo_block_reserve(renderer->backend, block, size, purpose))
    renderer->backend->upload(renderer->backend, block->memory, data, size);
  return block->memory;
}

static const GeoDiskTables *disk_tables(GeoRenderer *renderer, const GeoDiskShape *shape) {
  const GeoDiskShape *old = &renderer->newest_shape;
  if (renderer->newest_tables && geo_geometry_equal(&old->geometry, &shape->geometry) &&
      old->inner == shape->inner && old->outer == shape->outer)
    return renderer->newest_tables;
  GeoDiskTables *ring = renderer->disk_tables.memory, tables;
  if (!ring)
    return NULL;
  GeoDiskTables *next = ring + (renderer->newest_tables ? (renderer->newest_tables - ring + 1) %
                                                              (renderer->disk_tables.size / sizeof tables)
                                                        : 0);
  geo_disk_tabulate(shape, &tables);
  renderer->backend->upload(renderer->backend, next, &tables, sizeof tables);
  renderer->newest_shape = *shape;
  return renderer->newest_tables = next;
}

/* Gives its data, in the back end's memory. */
static const uint32_t *load_sky(GeoRenderer *renderer, LoadedSky *loaded, GeoSky *sky) {
  const gboolean shared = renderer->backend->shares_host_memory;
  if (loaded->sky != sky || !(shared || loaded->data.memory)) {
    run_deferred(renderer);
    g_clear_pointer(&loaded->sky, geo_sky_unref);
    loaded->sky = geo_sky_ref(sky);
    if (!shared)
      upload(renderer, &loaded->data, sky->data, sky->words * sizeof(uint32_t), "the sky");
  }
  return shared ? sky->data : loaded->data.memory;
}

static void plan_sky(GeoRenderer *renderer, const GeoScene *scene, GeoFrame *frame) {
  GeoSky *sky = scene->sky_frame ? &renderer->video_sky.sky : scene->sky;
  if (scene->sky_frame && scene->sky_frame->serial != renderer->video_sky.serial) {
    run_deferred(renderer);
    end_phase(renderer, GEO_PHASE_IDLE);
    geo_video_sky_import(&renderer->video_sky, renderer->backend, scene->sky_frame);
    end_phase(renderer, GEO_PHASE_SKY);
  }
  frame->sky = geo_plan_sky(scene->sky_kind, sky, scene->look, frame->width);
  if (scene->sky_kind == GEO_SKY_DATA && !scene->sky_frame)
    frame->sky.data = load_sky(renderer, &renderer->skies[0], sky);
  if (!geo_metric_is_wormhole((int)scene->camera->metric))
    return;
  frame->far_sky = geo_plan_far_sky(&frame->sky, sky, scene->far_sky, scene->look, frame->width);
  if (scene->far_sky)
    frame->far_sky.data = load_sky(renderer, &renderer->skies[1], scene->far_sky);
}

void geo_renderer_load_sky(GeoRenderer *renderer, GeoSky *sky) {
  load_sky(renderer, &renderer->skies[0], sky);
}

static void plan_shading(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                         GeoFrame *frame) {
  if (!renderer->blackbody.memory)
    upload(renderer, &renderer->blackbody, geo_blackbody_table(), sizeof(float) * 3 * GEO_BLACKBODY_ENTRIES,
           "colours");
  frame->blackbody = renderer->blackbody.memory;
  frame->film = geo_plan_film(scene->look, &target->encoding);
  plan_sky(renderer, scene, frame);
}

static void defer(GeoRenderer *renderer, GeoStage stage, const GeoFrame *frame) {
  const GeoFrame *first = (const GeoFrame *)renderer->deferred->data;
  if (renderer->deferred->len > 0 &&
      (renderer->deferred_stage != stage || first->width != frame->width || first->height != frame->height))
    run_deferred(renderer);
  renderer->deferred_stage = stage;
  g_array_append_vals(renderer->deferred, frame, 1);
}

static gboolean wants_endings(const GeoPixels *pixels) {
  for (int i = 0; i < GEO_ENDING_PLANES; i++)
    if (pixels->planes[i])
      return TRUE;
  return FALSE;
}

static void run_map(GeoRenderer *renderer, const GeoFrame *frame) {
  if (frame->method == GEO_RAYS_GENERAL) {
    run(renderer, GEO_STAGE_MAP, frame, 1, GEO_PHASE_TRACE);
    return;
  }
  const gboolean endings = wants_endings(&frame->pixels),
                 intensity = frame->pixels.planes[GEO_PLANE_INTENSITY] != NULL;
  renderer->view_share /= endings + intensity;
  if (endings)
    defer(renderer, frame->wide ? GEO_STAGE_WIDE_MAP : GEO_STAGE_MAP, frame);
  if (intensity)
    defer(renderer, frame->wide ? GEO_STAGE_WIDE_INTENSITY : GEO_STAGE_INTENSITY, frame);
}

static void run_stages(GeoRenderer *renderer, GeoFrame *frame) {
  const gboolean layered = frame->pixels.layout == GEO_LAYOUT_LIGHT_MAP;
  const GeoSampling *sampling = &frame->sampling;
  if (frame->pixels.layout == GEO_LAYOUT_RAY_MAP) {
    run_map(renderer, frame);
    return;
  }
  if (sampling->max_level == 0 && frame->film.bloom == 0 && !layered && frame->gas.kind == GEO_GAS_NONE &&
      frame->method == GEO_RAYS_KERR) {
    defer(renderer, GEO_STAGE_DRAFT, frame);
    return;
  }

  frame->light = geo_light_image(frame->width, frame->height);
  const gsize plane = frame->light.plane_pitch, planes = layered ? GEO_LIGHT_PLANES : 3;
  frame->light.values = geo_block_reserve(renderer->backend, &renderer->light,
                                          (planes + 1) * plane * sizeof(float), "a frame's light");
  if (!frame->light.values)
    return;
  frame->guide = (uint32_t *)(frame->light.values + planes * plane);
  if (sampling->min_level == 0 || sampling->min_level < sampling->max_level)
    run(renderer, GEO_STAGE_TRACE, frame, 1, GEO_PHASE_TRACE);
  if (sampling->max_level > 0)
    run(renderer, GEO_STAGE_REFINE, frame, 1, GEO_PHASE_REFINE);
  if (frame->film.bloom > 0) {
    (frame->gas.beam_sigma > 0 ? geo_beam_run : geo_bloom_run)(renderer->backend, &renderer->bloom, frame);
    end_phase(renderer, GEO_PHASE_BLOOM);
  }
  run(renderer, GEO_STAGE_DEVELOP, frame, 1, GEO_PHASE_DEVELOP);
}

/* The target's pixels, moved to the back end's memory if they have to be downloaded. */
static GeoPixels stage_pixels(GeoRenderer *renderer, const GeoTarget *target) {
  GeoPixels pixels = target->pixels;
  if (!target->host_block || renderer->backend->shares_host_memory)
    return pixels;
  GeoBlock *staging = &open_slot(renderer)->staging;
  const gsize pitch = (target->host_capacity + 255) & ~(gsize)255;
  guint8 *place = geo_block_reserve(renderer->backend, staging, pitch * renderer->batch_size, "frames");
  if (!place)
    return pixels;
  place += pitch * renderer->downloads->len;
  for (int i = 0; i < GEO_MAX_PLANES; i++)
    if (pixels.planes[i])
      pixels.planes[i] = place + (pixels.planes[i] - target->host_block);
  g_array_append_vals(renderer->downloads, &(GeoDownload){target->host_block, place, target->host_size}, 1);
  return pixels;
}

static gboolean take_error(GeoBackend *backend, GError **error) {
  if (!backend->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&backend->error));
  return FALSE;
}

void geo_renderer_forget_targets(GeoRenderer *renderer) {
  for (int i = 0; i < GEO_BATCHES_IN_FLIGHT; i++)
    geo_block_clear(renderer->backend, &renderer->slots[i].staging);
}

void geo_renderer_begin(GeoRenderer *renderer, guint size, gboolean measured) {
  g_return_if_fail(renderer->submitted - renderer->finished < GEO_BATCHES_IN_FLIGHT);
  Slot *slot = open_slot(renderer);
  slot->measured = measured, slot->frames = 0;
  renderer->batch_size = size;
  renderer->progress = renderer->backend->done = renderer->backend->share = 0;
  renderer->backend->abandoned = FALSE, renderer->backend->measured = measured;
  if (measured)
    geo_block_reserve(renderer->backend, &slot->counters, sizeof(GeoCounters), "statistics");
  const gsize tables = (size + 1) * sizeof(GeoDiskTables);
  if (tables > renderer->disk_tables.size)
    renderer->newest_tables = NULL;
  geo_block_reserve(renderer->backend, &renderer->disk_tables, tables, "the disk");
}

gboolean geo_renderer_add(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                          GError **error) {
  Slot *slot = open_slot(renderer);
  g_return_val_if_fail(slot->frames < renderer->batch_size, FALSE);
  GeoFrame frame = {.counters = slot->measured ? slot->counters.memory : NULL,
                    .unresolved = unresolved_counts(renderer, renderer->submitted) + slot->frames,
                    .interrupted = &renderer->backend->watch->interrupted};
  *frame.unresolved = 0;
  GeoView view;
  if (!geo_plan_view(scene, target, &view, &frame, error))
    return FALSE;
  const GeoPixels pixels = stage_pixels(renderer, target);
  const gboolean shaded = pixels.layout != GEO_LAYOUT_RAY_MAP;
  if (shaded)
    plan_shading(renderer, scene, target, &frame);
  if (shaded || pixels.planes[GEO_PLANE_INTENSITY]) {
    frame.disk = geo_plan_disk(&view.disk, scene->look, view.epoch);
    if (geo_disk_has_orbits(scene->look))
      frame.disk.tables = disk_tables(renderer, &view.disk);
    geo_plan_gas(scene->camera, scene->look, pixels.layout, &frame);
  }
  frame.pixels = pixels;
  if (frame.method == GEO_RAYS_GENERAL)
    geo_chunks_plan(&renderer->chunks, renderer->backend, scene->camera, scene->look, &frame);
  else if (frame.method == GEO_RAYS_TABULATED)
    frame.wormhole = geo_sweeps_plan(&renderer->sweeps, renderer->backend, &view.disk.geometry);
  for (int eye = 0; eye < view.eyes; eye++) {
    renderer->view_share = 1.0 / (renderer->batch_size * view.eyes);
    GByteArray *viewpoints = renderer->host_viewpoints;
    geo_plan_eye(scene, &view, eye, &frame, viewpoints);
    if (viewpoints->len > 0)
      frame.viewpoints =
          upload(renderer, &renderer->viewpoints, viewpoints->data, viewpoints->len, "the camera");
    frame.pixels = geo_eye_pixels(pixels, target, &frame, eye);
    run_stages(renderer, &frame);
  }
  slot->frames++;
  return TRUE;
}

gboolean geo_renderer_submit(GeoRenderer *renderer, GError **error) {
  GeoBackend *backend = renderer->backend;
  run_deferred(renderer);
  backend->end_batch(backend, (const GeoDownload *)renderer->downloads->data, renderer->downloads->len);
  g_array_set_size(renderer->downloads, 0);
  renderer->submitted++;
  if (backend->abandoned && !backend->error)
    g_set_error(&backend->error, GEO_ERROR, GEO_ERROR_INTERRUPTED, "Rendering was interrupted");
  if (!backend->error)
    return TRUE;
  /* Nothing may still be writing a target once the caller has given up on it. */
  while (renderer->finished != renderer->submitted)
    backend->wait(backend, &(GeoStats){0}), renderer->finished++;
  renderer->newest_tables = NULL;
  return take_error(backend, error);
}

static guint64 sum_of(const unsigned long long slots[GEO_COUNTER_SLOTS]) {
  guint64 sum = 0;
  for (int i = 0; i < GEO_COUNTER_SLOTS; i++)
    sum += slots[i];
  return sum;
}

gboolean geo_renderer_wait(GeoRenderer *renderer, GeoStats *stats, GError **error) {
  GeoBackend *backend = renderer->backend;
  *stats = (GeoStats){0};
  if (renderer->finished == renderer->submitted)
    return TRUE;
  const Slot *slot = &renderer->slots[renderer->finished++ % GEO_BATCHES_IN_FLIGHT];
  backend->wait(backend, stats);
  stats->frames = slot->frames;
  for (guint i = 0; i < slot->frames; i++)
    stats->unresolved_rays += geo_renderer_unresolved_rays(renderer, i);
  if (slot->measured) {
    GeoCounters counters = {0};
    backend->take(backend, &counters, slot->counters.memory, sizeof counters);
    stats->rays = sum_of(counters.rays), stats->steps = sum_of(counters.steps);
  }
  return take_error(backend, error);
}

guint geo_renderer_unresolved_rays(const GeoRenderer *renderer, guint frame) {
  return unresolved_counts(renderer, renderer->finished - 1)[frame];
}
