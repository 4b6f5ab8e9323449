#include "kernels/render/plasma.h"

#include "kernels/render/blur.h"

/* What reading a pixel costs, in rays. */
#define PIXEL_COST (1.0 / 32)

/* Images for rays that share a launch: as many as fit in this, within these bounds. */
#define IMAGES_BYTES (128 << 20)
#define LEAST_IMAGES 2
#define MOST_IMAGES 16

static void add_rays(GeoBackend *backend, GeoRaysPass pass) {
  backend->launch(backend,
                  &(GeoLaunch){geo_kernel_find(GEO_STAGE_ADD_RAYS, NULL), .detail = &pass, sizeof pass,
                               pass.first.width, GEO_STOKES_IMAGE_PLANES * pass.first.height,
                               PIXEL_COST * pass.images});
}

/* A task is one ray for each of a warp's pixels, which keeps launches short however many rays a pixel has.
 * The first image gathers the others. */
static void trace(GeoSchedule *schedule, const GeoFrame *frame, int images) {
  GeoBackend *backend = schedule->backend;
  const GeoStokesPicture *picture = &frame->plasma.picture;
  const int rays = 1 << 2 * picture->ring_level;
  geo_schedule_end_phase(schedule, GEO_PHASE_IDLE);
  for (int ray = 0; ray < rays;) {
    GeoFrame views[MOST_IMAGES];
    const int first = ray > 0, count = MIN(images - first, rays - ray);
    for (int i = 0; i < count; i++) {
      views[i] = *frame;
      views[i].plasma.picture.ray = ray++;
      views[i].plasma.picture.stokes.values +=
          (gsize)(first + i) * GEO_STOKES_IMAGE_PLANES * picture->stokes.plane_pitch;
    }
    backend->done = schedule->progress, backend->share = schedule->view_share * count / rays;
    schedule->progress += backend->share;
    backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_STOKES, frame), views, count});
    backend->done = schedule->progress, backend->share = 0;
    if (first + count > 1)
      add_rays(backend, (GeoRaysPass){picture->stokes, first + count});
  }
  geo_schedule_end_phase(schedule, GEO_PHASE_TRACE);
}

static GeoLightImage through_beam(GeoSchedule *schedule, GeoFrame frame) {
  frame.light = frame.glow = frame.plasma.picture.stokes;
  if (frame.film.beam_sigma > 0)
    geo_beam_run(schedule->backend, &schedule->bloom, &frame);
  return frame.glow;
}

static void find_white(GeoBackend *backend, GeoWhitePass pass) {
  const GeoKernel *kernel = geo_kernel_find(GEO_STAGE_WHITE, NULL);
  float *white = g_steal_pointer(&pass.white);
  backend->launch(backend, &(GeoLaunch){kernel, .detail = &pass, sizeof pass, pass.image.width, 1,
                                        PIXEL_COST * pass.image.height});
  pass.white = white;
  backend->launch(backend,
                  &(GeoLaunch){kernel, .detail = &pass, sizeof pass, 1, 1, PIXEL_COST * pass.image.width});
}

void geo_plasma_picture_run(GeoSchedule *schedule, GeoFrame *frame) {
  GeoBackend *backend = schedule->backend;
  GeoStokesPicture *picture = &frame->plasma.picture;
  picture->stokes = geo_light_image(frame->width, frame->height);
  const gsize image = sizeof(float) * GEO_STOKES_IMAGE_PLANES * picture->stokes.plane_pitch;
  const int images =
      MIN((int)CLAMP(IMAGES_BYTES / image, LEAST_IMAGES, MOST_IMAGES), 1 << 2 * picture->ring_level);
  /* White and its sums come first, in whole lines of cache. */
  const gsize doubles = 2 * (gsize)picture->stokes.pitch + 16;
  double *memory = geo_device_buffer_reserve(
      backend, &schedule->stokes, doubles * sizeof(double) + images * image + GEO_IMAGE_SLACK * sizeof(float),
      "a frame's light");
  if (!memory)
    return;
  picture->stokes.values = (float *)(memory + doubles);
  trace(schedule, frame, images);
  picture->blurred = through_beam(schedule, *frame);
  if (backend->error)
    return;
  geo_light_scale(&picture->stokes, &picture->blurred, frame->film.glow_scale);
  if (picture->white == 0) {
    find_white(backend, (GeoWhitePass){picture->blurred, memory + 1, (float *)memory});
    picture->metered_white = (float *)memory;
  }
  backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_PAINT, NULL), .detail = frame,
                                        sizeof *frame, frame->width, frame->height, 16 * PIXEL_COST});
  geo_schedule_end_phase(schedule, GEO_PHASE_BLOOM);
}
