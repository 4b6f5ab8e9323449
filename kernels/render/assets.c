#include "kernels/render/assets.h"

#include "kernels/plan/backdrop.h"
#include "kernels/plan/film.h"
#include "kernels/plan/haze.h"
#include "kernels/plan/objects.h"
#include "kernels/plan/plasma.h"
#include "kernels/plan/sky.h"

static const void *upload(GeoAssets *assets, GeoDeviceBuffer *buffer, const void *data, gsize size,
                          const char *purpose) {
  geo_schedule_flush(assets->schedule);
  if (geo_device_buffer_reserve(assets->schedule->backend, buffer, size, purpose))
    assets->schedule->backend->upload(assets->schedule->backend, buffer->memory, data, size);
  return buffer->memory;
}

/* Gives its data, in the back end's memory. */
static const uint32_t *load_sky(GeoAssets *assets, GeoLoadedSky *loaded, GeoSky *sky) {
  const gboolean shared = assets->schedule->backend->shares_host_memory;
  if (loaded->sky != sky || !(shared || loaded->data.memory)) {
    geo_schedule_flush(assets->schedule);
    g_clear_pointer(&loaded->sky, geo_sky_unref);
    loaded->sky = geo_sky_ref(sky);
    if (!shared)
      upload(assets, &loaded->data, sky->data, sky->words * sizeof(uint32_t), "the sky");
  }
  return shared ? sky->data : loaded->data.memory;
}

static GeoSky *load_video_sky(GeoAssets *assets, const GeoScene *scene) {
  const GeoTransfer transfer = geo_plan_transfer(scene->look, scene->sky_frame->pixels.transfer);
  const gboolean is_flat = scene->sky_kind == GEO_SKY_PLATE;
  if (scene->sky_frame->serial != assets->video_sky.serial || transfer != assets->video_sky.transfer ||
      is_flat != assets->video_sky.sky.is_flat) {
    geo_schedule_flush(assets->schedule);
    geo_schedule_end_phase(assets->schedule, GEO_PHASE_IDLE);
    geo_video_sky_import(&assets->video_sky, assets->schedule->backend, scene->sky_frame, transfer, is_flat);
    geo_schedule_end_phase(assets->schedule, GEO_PHASE_SKY);
  }
  return &assets->video_sky.sky;
}

static void plan_sky(GeoAssets *assets, const GeoScene *scene, GeoFrame *frame) {
  GeoSky *sky = scene->sky_frame ? load_video_sky(assets, scene) : scene->sky;
  frame->sky = geo_plan_sky(geo_sky_is_backdrop(scene->sky_kind) ? GEO_SKY_BLACK : scene->sky_kind, sky,
                            scene->look, frame->width);
  frame->sky.least_axis_ratio2 = geo_plan_star_axis_ratio2(scene->camera, &frame->sky, frame->width);
  if (scene->sky_kind == GEO_SKY_DATA && !scene->sky_frame)
    frame->sky.data = load_sky(assets, &assets->skies[0], sky);
  if (!geo_metric_has(scene->camera->metric, GEO_TRAIT_TWO_SIDED))
    return;
  frame->far_sky = geo_plan_far_sky(&frame->sky, sky, scene->far_sky, scene->look, frame->width);
  if (scene->far_sky)
    frame->far_sky.data = load_sky(assets, &assets->skies[1], scene->far_sky);
}

void geo_assets_load_sky(GeoAssets *assets, GeoSky *sky) {
  load_sky(assets, &assets->skies[0], sky);
}

void geo_assets_plan_light(GeoAssets *assets, const GeoScene *scene, GeoFrame *frame) {
  frame->blackbody = geo_tables_blackbody(&assets->tables, assets->schedule->backend);
  plan_sky(assets, scene, frame);
}

void geo_assets_plan_backdrop(GeoAssets *assets, const GeoScene *scene, const GeoTarget *target,
                              GeoFrame *frame) {
  const gboolean is_plate = scene->sky_kind == GEO_SKY_PLATE;
  if (is_plate && scene->sky_frame)
    geo_plan_backdrop(scene, &assets->video_sky.sky, assets->video_sky.sky.data, frame);
  else if (is_plate)
    geo_plan_backdrop(scene, scene->sky, load_sky(assets, &assets->skies[0], scene->sky), frame);
  else if (geo_backdrop_shows(scene, target))
    geo_plan_backdrop(scene, NULL, NULL, frame);
  if (!is_plate && !geo_pixels_are_guides(&frame->pixels))
    return;
  g_autoptr(GArray) lenses = geo_plan_plate_lenses(scene, &frame->sampling);
  frame->backdrop.lenses =
      upload(assets, &assets->plate_lenses, lenses->data, lenses->len * sizeof(GeoPlateLens), "the plate");
}

gboolean geo_assets_plan_plasma(GeoAssets *assets, const GeoScene *scene, double epoch, GeoFrame *frame,
                                GError **error) {
  geo_plan_plasma(scene->camera, scene->look, epoch, frame);
  if (!geo_disk_has(scene->look->disk, GEO_MATTER_SIMULATED))
    return TRUE;
  GeoSimulationView view;
  if (!geo_simulation_view(scene, &view, error))
    return FALSE;
  if (!geo_simulation_is_loaded(&assets->simulation, &view)) {
    geo_schedule_flush(assets->schedule);
    geo_simulation_load(&assets->simulation, assets->schedule->backend, &view);
  }
  geo_simulation_plan(&assets->simulation, scene, &view, geo_plasma_time(scene->camera, scene->look, epoch),
                      &frame->plasma);
  return TRUE;
}

static GeoPictureView load_picture(GeoAssets *assets, GeoLoadedPicture *loaded, GeoPicture *picture,
                                   const char *purpose) {
  const gboolean shared = assets->schedule->backend->shares_host_memory;
  GeoPictureView view = picture->view;
  if (loaded->picture != picture || !(shared || loaded->data.memory)) {
    geo_schedule_flush(assets->schedule);
    g_clear_pointer(&loaded->picture, geo_picture_unref);
    loaded->picture = geo_picture_ref(picture);
    if (!shared)
      upload(assets, &loaded->data, view.data, picture->words * sizeof(uint32_t), purpose);
  }
  if (!shared)
    view.data = loaded->data.memory;
  return view;
}

static void clear_picture(GeoLoadedPicture *loaded, GeoBackend *backend) {
  geo_device_buffer_clear(backend, &loaded->data);
  g_clear_pointer(&loaded->picture, geo_picture_unref);
}

void geo_assets_plan_objects(GeoAssets *assets, const GeoScene *scene, const GeoView *view, GeoFrame *frame) {
  GeoObjectView *views = assets->schedule->objects.views;
  geo_plan_objects(scene, view, frame, views);
  for (int i = 0; i < scene->object_count; i++) {
    GeoPicture *picture = scene->objects[i].picture;
    int first = 0;
    while (scene->objects[first].picture != picture)
      first++;
    if (picture)
      views[i].picture =
          load_picture(assets, &assets->object_pictures[first], picture, "an object's picture");
  }
}

void geo_assets_dress_disk(GeoAssets *assets, const GeoScene *scene, const GeoDiskShape *shape,
                           GeoFrame *frame) {
  GeoDisk *disk = &frame->disk;
  disk->ramp = scene->disk_colours;
  geo_disk_set_footprints(disk, frame->width);
  if (!geo_disk_has(scene->look->disk, GEO_MATTER_SURFACE))
    return;
  if (scene->disk_picture) {
    disk->surface = GEO_DISK_PAINTED;
    disk->picture = load_picture(assets, &assets->disk_picture, scene->disk_picture, "the disk's picture");
    geo_disk_hide_nothing(disk);
  } else if (disk->turbulence > 0) {
    disk->eddies = geo_tables_eddies(&assets->tables, assets->schedule->backend);
  }
  geo_plan_haze(scene->camera, scene->look, shape, frame);
}

const void *geo_assets_viewpoints(GeoAssets *assets, const GByteArray *viewpoints) {
  return upload(assets, &assets->viewpoints, viewpoints->data, viewpoints->len, "the camera");
}

void geo_assets_begin_batch(GeoAssets *assets, guint frames) {
  /* Each frame of one launch may have a disk of its own. */
  assets->tables.disk.earlier_tables = frames;
}

void geo_assets_clear(GeoAssets *assets) {
  GeoBackend *backend = assets->schedule->backend;
  geo_tables_clear(&assets->tables, backend);
  geo_simulation_clear(&assets->simulation, backend);
  geo_device_buffer_clear(backend, &assets->viewpoints);
  geo_device_buffer_clear(backend, &assets->plate_lenses);
  for (guint i = 0; i < G_N_ELEMENTS(assets->skies); i++) {
    geo_device_buffer_clear(backend, &assets->skies[i].data);
    g_clear_pointer(&assets->skies[i].sky, geo_sky_unref);
  }
  clear_picture(&assets->disk_picture, backend);
  for (int i = 0; i < GEO_MAX_OBJECTS; i++)
    clear_picture(&assets->object_pictures[i], backend);
  geo_video_sky_clear(&assets->video_sky, backend);
  *assets = (GeoAssets){assets->schedule};
}
