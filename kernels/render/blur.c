#include "kernels/render/blur.h"

#include <math.h>

/* What a tap costs, in rays. */
#define TAP_COST (1.0 / 32)

static void blur(GeoBackend *backend, const GeoBlurPass *pass) {
  const double taps = fmin(6 * pass->sigma + 4, pass->vertical ? pass->from.height : pass->from.width);
  backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_BLUR, NULL), .detail = pass, sizeof *pass,
                                        pass->to.width, pass->to.height, TAP_COST * taps});
}

/* The blurred picture keeps this many pixels to a sigma, so that interpolating it leaves no facets. */
#define BEAM_PIXELS 8.0

static int beam_side(int side, double sigma) {
  return CLAMP((int)lround(side * BEAM_PIXELS / sigma), 1, side);
}

void geo_beam_run(GeoBackend *backend, GeoDeviceBuffer *workspace, GeoFrame *frame) {
  const gboolean spherical = frame->projection == GEO_PROJECTION_EQUIRECTANGULAR;
  const double across = fmax(frame->film.beam_sigma, 0.2);
  const double down = fmax(across * frame->optics_f64.pixel_scale / frame->optics_f64.row_scale, 0.2);
  GeoLightImage halfway = geo_light_image(frame->width, beam_side(frame->height, down));
  frame->glow = geo_light_image(beam_side(frame->width, across), halfway.height);
  const gsize first = 3 * (gsize)halfway.plane_pitch, floats = first + 3 * (gsize)frame->glow.plane_pitch;
  halfway.values =
      geo_device_buffer_reserve(backend, workspace, (floats + GEO_IMAGE_SLACK) * sizeof(float), "the beam");
  if (!halfway.values)
    return;
  frame->glow.values = halfway.values + first;
  geo_light_scale(&frame->light, &frame->glow, frame->film.glow_scale);
  blur(backend, &(GeoBlurPass){frame->light, halfway, .vertical = TRUE, spherical, (float)down});
  blur(backend, &(GeoBlurPass){halfway, frame->glow, .spherical = spherical, (float)across});
}
