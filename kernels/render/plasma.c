#include "kernels/render/plasma.h"

#include "kernels/render/blur.h"

/* What reading a pixel costs, in rays. */
#define PIXEL_COST (1.0 / 32)

/* A pixel's rays take a launch each, which keeps launches short however many there are. */
static void trace(GeoSchedule *schedule, GeoFrame *frame) {
  GeoBackend *backend = schedule->backend;
  const int rays = 1 << 2 * frame->sampling.min_level;
  geo_schedule_end_phase(schedule, GEO_PHASE_IDLE);
  for (int ray = 0; ray < rays; ray++) {
    frame->plasma.picture.ray = ray;
    backend->done = schedule->progress, backend->share = schedule->view_share / rays;
    schedule->progress += backend->share;
    backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_STOKES, frame), frame, 1});
  }
  backend->done = schedule->progress, backend->share = 0;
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
  /* The meter's sums and its white come first, in whole lines of cache. */
  const gsize doubles = 2 * (gsize)picture->stokes.pitch + 16;
  double *memory = geo_device_buffer_reserve(
      backend, &schedule->stokes,
      doubles * sizeof(double) +
          sizeof(float) * ((gsize)GEO_STOKES_IMAGE_PLANES * picture->stokes.plane_pitch + GEO_IMAGE_SLACK),
      "a frame's light");
  if (!memory)
    return;
  picture->stokes.values = (float *)(memory + doubles);
  trace(schedule, frame);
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
