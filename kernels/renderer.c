#include "kernels/renderer.h"

#include "config.h"
#include "kernels/error.h"
#include "kernels/host/bloom.h"
#include "kernels/host/colour.h"
#include "kernels/host/disk.h"
#include "kernels/host/film.h"
#include "kernels/host/sampling.h"
#include "kernels/host/viewpoint.h"
#include "kernels/planes.h"

#include <math.h>

struct GeoRenderer {
  GeoBackend *backend;
  GeoBlock blackbody, disk_tables, sky_data, viewpoints, light, bloom;
  GeoBlock staging[GEO_FRAMES_IN_FLIGHT];
  GeoDiskShape tabulated;
  GeoSky *sky; /* the one in sky_data */
  GArray *host_viewpoints;
  guint submitted, finished;
};

static GeoRenderer *renderer_new(GeoBackend *backend) {
  if (!backend)
    return NULL;
  GeoRenderer *renderer = g_new0(GeoRenderer, 1);
  renderer->backend = backend;
  renderer->host_viewpoints = g_array_new(FALSE, FALSE, sizeof(GeoViewpoint));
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
  GeoBlock *blocks[] = {&renderer->blackbody,  &renderer->disk_tables, &renderer->sky_data,
                        &renderer->viewpoints, &renderer->light,       &renderer->bloom};
  for (guint i = 0; i < G_N_ELEMENTS(blocks); i++)
    geo_block_clear(backend, blocks[i]);
  for (int i = 0; i < GEO_FRAMES_IN_FLIGHT; i++)
    geo_block_clear(backend, &renderer->staging[i]);
  g_clear_pointer(&renderer->sky, geo_sky_unref);
  g_array_unref(renderer->host_viewpoints);
  g_clear_error(&backend->error);
  g_free(backend->description);
  backend->free(backend);
  g_free(renderer);
}

const char *geo_renderer_describe(const GeoRenderer *renderer) {
  return renderer->backend->description;
}

static const void *upload(GeoBackend *backend, GeoBlock *block, const void *data, gsize size,
                          const char *purpose) {
  if (geo_block_reserve(backend, block, size, purpose))
    backend->upload(backend, block->memory, data, size);
  return block->memory;
}

static const GeoDiskTables *disk_tables(GeoRenderer *renderer, const GeoDiskShape *shape) {
  const GeoDiskShape *old = &renderer->tabulated;
  if (!renderer->disk_tables.memory || old->hole.spin != shape->hole.spin ||
      old->hole.charge != shape->hole.charge || old->inner != shape->inner || old->outer != shape->outer) {
    GeoDiskTables tables;
    geo_disk_tabulate(shape, &tables);
    upload(renderer->backend, &renderer->disk_tables, &tables, sizeof tables, "the disk");
    renderer->tabulated = *shape;
  }
  return renderer->disk_tables.memory;
}

static const uint32_t *sky_data(GeoRenderer *renderer, GeoSky *sky) {
  if (renderer->backend->shares_host_memory)
    return sky->data;
  if (renderer->sky != sky || !renderer->sky_data.memory) {
    g_clear_pointer(&renderer->sky, geo_sky_unref);
    renderer->sky = geo_sky_ref(sky);
    upload(renderer->backend, &renderer->sky_data, sky->data, sky->words * sizeof(uint32_t), "the sky");
  }
  return renderer->sky_data.memory;
}

static void plan_shading(GeoRenderer *renderer, const GeoScene *scene, const GeoDiskShape *shape,
                         GeoFrame *frame) {
  if (!renderer->blackbody.memory)
    upload(renderer->backend, &renderer->blackbody, geo_blackbody_table(),
           sizeof(float) * 3 * GEO_BLACKBODY_ENTRIES, "colours");
  frame->blackbody = renderer->blackbody.memory;
  if (scene->look->disk == GEO_DISK_THIN)
    frame->disk.tables = disk_tables(renderer, shape);
  frame->sky = geo_plan_sky(scene->sky_kind, scene->sky, scene->look, frame->width);
  if (scene->sky_kind == GEO_SKY_DATA)
    frame->sky.data = sky_data(renderer, scene->sky);
}

static void plan_viewpoints(GeoRenderer *renderer, const GeoScene *scene, double epoch, int eye,
                            GeoFrame *frame) {
  const int instants = geo_sampling_instants(&frame->sampling), count = instants * frame->stations;
  GeoViewpoint *all = (GeoViewpoint *)g_array_set_size(renderer->host_viewpoints, count)->data;
  for (int i = 0; i < instants; i++)
    geo_plan_viewpoints(scene->camera, frame, epoch, geo_sampling_offset(&frame->sampling, scene->look, i),
                        eye, all + (ptrdiff_t)i * frame->stations);
  frame->viewpoint = all[0];
  if (count > 1)
    frame->viewpoints =
        upload(renderer->backend, &renderer->viewpoints, all, count * sizeof *all, "the camera");
}

static void run_stages(GeoRenderer *renderer, GeoFrame *frame) {
  GeoBackend *backend = renderer->backend;
  const gboolean layered = frame->pixels.layout == GEO_LAYOUT_LIGHT_MAP;
  const GeoSampling *sampling = &frame->sampling;
  if (frame->pixels.layout == GEO_LAYOUT_RAY_MAP) {
    backend->run(backend, GEO_STAGE_MAP, frame);
    return;
  }
  if (sampling->max_level == 0 && frame->film.bloom == 0 && !layered) {
    backend->run(backend, GEO_STAGE_DRAFT, frame);
    return;
  }

  frame->light = geo_light_image(frame->width, frame->height);
  const gsize plane = frame->light.plane_pitch, planes = layered ? GEO_LIGHT_PLANES : 3;
  frame->light.values =
      geo_block_reserve(backend, &renderer->light, (planes + 1) * plane * sizeof(float), "a frame's light");
  if (!frame->light.values)
    return;
  frame->guide = (uint32_t *)(frame->light.values + planes * plane);
  if (sampling->min_level == 0 || sampling->min_level < sampling->max_level)
    backend->run(backend, GEO_STAGE_TRACE, frame);
  if (sampling->max_level > 0)
    backend->run(backend, GEO_STAGE_REFINE, frame);
  if (frame->film.bloom > 0)
    geo_bloom_run(backend, &renderer->bloom, frame);
  backend->run(backend, GEO_STAGE_DEVELOP, frame);
}

/* The part of the pixels that starts at this column and row. */
static GeoPixels pixels_from(GeoPixels pixels, int column, int row) {
  const gboolean map = pixels.layout == GEO_LAYOUT_RAY_MAP || pixels.layout == GEO_LAYOUT_LIGHT_MAP;
  for (int i = 0; i < GEO_MAX_PLANES; i++) {
    const int halved = i > 0 && pixels.layout == GEO_LAYOUT_YUV420;
    const int samples = pixels.layout == GEO_LAYOUT_PACKED ? 4 : halved ? pixels.chroma_step : 1;
    if (pixels.planes[i])
      pixels.planes[i] += (gsize)(row >> halved) * pixels.strides[map ? 0 : i] +
                          (gsize)(column >> halved) * samples * pixels.sample_bytes;
  }
  return pixels;
}

static gboolean plan_lens(const GeoCamera *camera, const GeoTarget *target, GeoFrame *frame, GError **error) {
  const int across = camera->stereo == GEO_STEREO_SIDE_BY_SIDE ? 2 : 1,
            down = camera->stereo == GEO_STEREO_TOP_BOTTOM ? 2 : 1;
  const int multiple = target->pixels.layout == GEO_LAYOUT_YUV420 ? 4 : 2;
  if (target->width > GEO_MAX_FRAME_SIDE || target->height > GEO_MAX_FRAME_SIDE)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "A frame of %dx%d is past the limit of %d pixels a side",
                    target->width, target->height, GEO_MAX_FRAME_SIDE);
  if ((across > 1 && target->width % multiple) || (down > 1 && target->height % multiple))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "stereo cannot halve a frame of %dx%d: in this format its %s must be a multiple of %d",
                    target->width, target->height, across > 1 ? "width" : "height", multiple);
  frame->width = target->width / across;
  frame->height = target->height / down;
  frame->projection = (int)camera->projection;
  frame->pixel_scale = 2.0f / (float)frame->width;
  frame->row_scale = (float)(2.0 / frame->width / target->pixel_aspect);
  frame->stations =
      across * down > 1 && camera->projection == GEO_PROJECTION_EQUIRECTANGULAR ? GEO_EYE_STATIONS + 2 : 1;
  return TRUE;
}

static void render(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                   const GeoPixels *pixels, GeoFrame *frame) {
  const GeoCamera *camera = scene->camera;
  const gboolean shaded = pixels->layout != GEO_LAYOUT_RAY_MAP;
  if (shaded)
    frame->sampling = geo_plan_sampling(camera, scene->look, frame->width);
  const double epoch = geo_plan_spacetime(camera, frame->sampling.blurred, frame);
  const GeoDiskShape shape = geo_disk_shape(geo_camera_hole(camera), scene->look);
  frame->disk = geo_plan_disk(&shape, scene->look, epoch);
  frame->film = geo_plan_film(scene->look, &target->encoding);
  if (shaded)
    plan_shading(renderer, scene, &shape, frame);

  const int eyes = camera->stereo == GEO_STEREO_NONE ? 1 : 2;
  for (int i = 0; i < eyes; i++) {
    plan_viewpoints(renderer, scene, epoch, eyes == 1 ? 0 : 2 * i - 1, frame);
    frame->pixels =
        pixels_from(*pixels, i * (target->width - frame->width), i * (target->height - frame->height));
    run_stages(renderer, frame);
  }
}

static gboolean take_error(GeoBackend *backend, GError **error) {
  if (!backend->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&backend->error));
  return FALSE;
}

gboolean geo_renderer_submit(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                             GError **error) {
  g_return_val_if_fail(renderer->submitted - renderer->finished < GEO_FRAMES_IN_FLIGHT, FALSE);
  GeoBackend *backend = renderer->backend;
  GeoFrame frame = {0};
  if (!geo_scene_check(scene->camera, scene->look, error) || !plan_lens(scene->camera, target, &frame, error))
    return FALSE;

  const int slot = (int)(renderer->submitted % GEO_FRAMES_IN_FLIGHT);
  GeoPixels pixels = target->pixels;
  guint8 *staging = NULL;
  if (target->host_block && !backend->shares_host_memory) {
    /* A new layout starts from zeros, so that the padding of rows is the same in every run. */
    if (renderer->staging[slot].size != target->host_size)
      geo_block_clear(backend, &renderer->staging[slot]);
    staging = geo_block_reserve(backend, &renderer->staging[slot], target->host_size, "a frame");
    for (int i = 0; staging && i < GEO_MAX_PLANES; i++)
      if (pixels.planes[i])
        pixels.planes[i] = staging + (pixels.planes[i] - target->host_block);
  }
  render(renderer, scene, target, &pixels, &frame);
  if (backend->end_frame)
    backend->end_frame(backend, slot, target->host_block, staging, staging ? target->host_size : 0);
  if (!backend->error)
    renderer->submitted++;
  else if (backend->wait)
    backend->wait(backend, slot);
  return take_error(backend, error);
}

gboolean geo_renderer_wait(GeoRenderer *renderer, GError **error) {
  g_return_val_if_fail(renderer->finished != renderer->submitted, FALSE);
  const int slot = (int)(renderer->finished++ % GEO_FRAMES_IN_FLIGHT);
  if (renderer->backend->wait)
    renderer->backend->wait(renderer->backend, slot);
  return take_error(renderer->backend, error);
}
