#define GEO_DOUBLE 0
#include "kernels/plan/medium.h"

#include "kernels/api/units.h"
#include "kernels/matter/media.h"
#include "kernels/plan/plasma.h"
#include "kernels/plan/view.h"

#include <float.h>

static double pixel_width(const GeoCamera *camera, const GeoFrame *frame) {
  const double distance =
      geo_projection_is_screen(camera->projection) ? 1 : camera->instants[GEO_CAMERA_MIDDLE].position[0];
  return geo_pixel_size(camera, frame->width) * distance;
}

/* Gives the specific intensity of the kernels' unit of light, which without a medium is Planck's, diluted
 * by the colour correction. */
static double plan_contents(const GeoLook *look, double inclination, GeoFrame *frame) {
  frame->medium = (GeoMedium){geo_disk_has(look->disk, GEO_MATTER_VOLUME) ? look->disk : GEO_MEDIUM_NONE};
#define RETURN_PLAN(name, value, ...)                                                                        \
  if (look->disk == (value))                                                                                 \
    return name##_plan(look, inclination, frame, &frame->medium);
  GEO_MEDIA(RETURN_PLAN)
#undef RETURN_PLAN
  if (geo_disk_has(look->disk, GEO_MATTER_PLASMA))
    return geo_plasma_unit(look);
  return 2 * GEO_PLANCK * pow(look->frequency, 3) / (GEO_LIGHT_SPEED * GEO_LIGHT_SPEED) /
         pow(look->colour_correction, 4);
}

/* The beam stands in for the bloom, and the colour scale for the tone map. */
static void plan_radio_film(const GeoLook *look, GeoFrame *frame) {
  GeoFilm *film = &frame->film;
  const double sigma = geo_beam_sigma(look->beam, look->mass, look->source_distance);
  film->beam_sigma = (float)fmin(sigma / frame->photometry.pixel_width, 1e6);
  film->bloom = film->beam_sigma > 0 ? 1 : 0;
  if (film->tone_map != GEO_TONE_NONE && frame->pixels.layout != GEO_LAYOUT_LIGHT_MAP) {
    film->false_colour = film->exposure;
    film->exposure = 1, film->tone_map = GEO_TONE_NONE;
  }
}

void geo_plan_medium(const GeoCamera *camera, const GeoLook *look, GeoFrame *frame) {
  const double width = pixel_width(camera, frame),
               height = width * frame->optics_f64.row_scale / frame->optics_f64.pixel_scale;
  const double solid_angle = width * height * pow(geo_mass_angle(look->mass, look->source_distance), 2);
  const double unit = plan_contents(look, camera->instants[GEO_CAMERA_MIDDLE].position[1], frame);
  frame->photometry = (GeoPhotometry){
      .pixel_width = (float)width,
      .janskys = (float)fmin(unit * solid_angle / GEO_JANSKY, FLT_MAX),
      .log2_photon_temperature = (float)log2(GEO_PLANCK * look->frequency / GEO_BOLTZMANN),
      .limb_darkening = look->limb_darkening,
  };
  if (geo_disk_has(look->disk, GEO_MATTER_RADIO))
    plan_radio_film(look, frame);
}
