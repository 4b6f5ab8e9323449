#include "kernels/plan/gas.h"

#include "kernels/plan/colour.h"
#include "kernels/plan/view.h"

#include <math.h>

/* In M. A longer period would leave the fastest waves' phases too few bits. */
#define LONGEST_PERIOD 6007.0
/* The clock at scene time 0. At a round number, the waves of all bands would be in step. */
#define FIRST_CLOCK 0.29794

/* The waves are round in a disk of this thickness. */
#define USUAL_THICKNESS 0.08
/* Where the gas ends, in scale heights */
#define SMOOTH_TOP 3.6
#define VEILED_TOP 3.0
/* The share of its thickness that is lost by the rim, which would otherwise hide the hole. */
#define CLOUD_TAPER 0.65
/* In ln r. The bounds are so far outside the edges that samples have begun before the gas does. */
#define CLOUD_STEP 0.0126
#define CLOUD_MARGIN 0.04
#define SHARPEST_EDGE 0.025

/* alpha, for light that goes as the frequency to the power -alpha */
#define JET_SPECTRAL_INDEX 0.7
#define JET_STEP 0.06
/* A narrow jet's radius at the hole, M */
#define JET_BASE 1.6

/* The light meter sees the gas as blurred as a frame of this width does. */
#define SURVEY_PIXELS 100
#define SURVEY_COARSENESS 1.5

/* Nothing moves in a period of 1 M, so a shorter loop is no different. */
static double pattern_period(double loop) {
  return loop > 0 ? fmax(loop / ceil(loop / LONGEST_PERIOD), 1) : LONGEST_PERIOD;
}

static float with_8_bits(double x) {
  const double unit = exp2(floor(log2(x)) - 7);
  return (float)(round(x / unit) * unit);
}

static void plan_clouds(const GeoLook *look, double coarseness, GeoFrame *frame) {
  const GeoDisk *disk = &frame->disk;
  const double thickness = look->disk_thickness;
  const double stretch = pow(USUAL_THICKNESS / thickness, thickness < USUAL_THICKNESS ? 1 : 0.5);
  const double veiled = 1 - pow(1 - fmin(look->disk_turbulence, 1), 2);
  const double top = fmin((SMOOTH_TOP + veiled * (VEILED_TOP - SMOOTH_TOP)) * thickness, 0.97);
  frame->medium = (GeoMedium){
      .outer_u = (float)(exp(-CLOUD_MARGIN) / disk->outer),
      .inner_u =
          (float)fmin(exp(CLOUD_MARGIN) / disk->inner, 2 / (disk->inner + frame->optics_f64.kerr.outer)),
      .max_cos_theta = (float)top,
      .taper = (float)(CLOUD_TAPER * exp(2 * CLOUD_MARGIN)),
      .step_length = 1e30f,
      .step_per_radius = 0.28f,
      .step_in_cos_theta = 0.4f,
  };
  frame->gas.clouds = (GeoClouds){
      .absorption = (float)(look->disk_depth / (sqrt(2 * M_PI) * thickness)),
      .inner_sharpness = (float)fmin(disk->inner_sharpness, 1 / (SHARPEST_EDGE * disk->inner)),
      .outer_sharpness = (float)fmin(disk->outer_sharpness, 1 / (SHARPEST_EDGE * disk->outer)),
      .inverse_top = (float)(1 / top),
      .stretch = (float)stretch,
      .calm_heights = (float)((1 - veiled) / thickness),
      .stirred_heights = (float)(veiled / (thickness * stretch)),
      .revolutions = with_8_bits(frame->gas.period / (2 * M_PI)),
      .veiled = (float)veiled,
      .contrast = (float)look->disk_turbulence,
      /* Turbulence carries heat outwards. */
      .cooling = (float)(look->disk_cooling * (1 - 0.15 * veiled)),
      .step = (float)(CLOUD_STEP * coarseness),
  };
}

static GeoJets plan_jets(const GeoLook *look, double coarseness, double horizon) {
  const double slope = sin(look->jet_angle * M_PI / 180), log2_temperature = log2(look->jet_temperature);
  GeoJets jets = {
      .slope = (float)slope,
      .base = (float)(JET_BASE * (1 - 1.5 * slope)),
      .inner_u = (float)(1 / (1.3 * horizon)),
      .outer_u = (float)(1 / look->jet_length),
      .speed = (float)look->jet_speed,
      .gamma = (float)(1 / sqrt(1 - look->jet_speed * look->jet_speed)),
      .exponent = (float)((2 + JET_SPECTRAL_INDEX) * look->beaming),
      .turbulence = (float)look->jet_turbulence,
      .step = (float)(JET_STEP * coarseness),
  };
  double colour[3];
  geo_blackbody_colour(log2_temperature, colour);
  const double brightest = fmax(colour[0], fmax(colour[1], colour[2]));
  /* The veils have a deeper shade of the spine's colour. */
  for (int i = 0; i < 3; i++) {
    jets.spine[i] = (float)(2 * look->jet_brightness * colour[i] / brightest);
    jets.veils[i] = (float)(2 * look->jet_brightness * pow(colour[i] / brightest, 1.8));
  }
  return jets;
}

/* With an open shutter a pixel has one ray at each instant, where the rest of the picture has four. */
static void plan_rays(const GeoCamera *camera, const GeoLook *look, GeoFrame *frame) {
  const GeoSampling *sampling = &frame->sampling;
  GeoGas *gas = &frame->gas;
  gas->level = gas->ring_level = sampling->min_level - (sampling->blurred && look->samples == 0);
  if (!sampling->blurred && gas->level < sampling->max_level)
    gas->ring_level++;
  if (sampling->blurred) {
    const double instants = 1 << (2 * sampling->min_level - 2);
    const double orbit =
        camera->instants[GEO_CAMERA_INSTANTS - 1].position[2] - camera->instants[0].position[2];
    gas->instant_time = (float)(sampling->shutter_time / instants);
    gas->instant_orbit = (float)(remainder(orbit, 2 * M_PI) * look->shutter / 360 / instants);
  }
  const double footprint = geo_pixel_size(camera, frame->width);
  *(geo_projection_is_screen(camera->projection) ? &gas->footprint : &gas->footprint_growth) =
      (float)footprint;
}

void geo_plan_gas(const GeoCamera *camera, const GeoLook *look, double epoch, GeoFrame *frame) {
  GeoGas *gas = &frame->gas;
  gas->has_clouds = look->disk == GEO_DISK_THICK;
  gas->has_jets = geo_look_has_jets(look);
  if (!gas->has_clouds && !gas->has_jets)
    return;
  const double period = pattern_period(look->loop_period);
  gas->period = (float)period, gas->inverse_period = (float)(1 / period);
  gas->clock = (float)remainder(epoch / period + FIRST_CLOCK, 1);
  /* Roberts's sequence */
  gas->seed[0] = (float)fmod(look->seed * 0.7548776662, 1);
  gas->seed[1] = (float)(8 * fmod(look->seed * 0.5698402910, 1));

  /* Motion blur hides what longer steps do to the fibres. */
  const double usual = frame->sampling.blurred && look->samples == 0 ? 1.15 : 1;
  const double coarseness = look->quality == GEO_QUALITY_DRAFT  ? 1.5
                            : look->quality == GEO_QUALITY_BEST ? 0.75
                                                                : usual;

  if (gas->has_clouds)
    plan_clouds(look, coarseness, frame);
  if (gas->has_jets)
    gas->jets = plan_jets(look, coarseness, frame->optics_f64.kerr.outer);
  plan_rays(camera, look, frame);
  frame->medium.opaque = 2e-3f, frame->medium.white = 1;
  /* Kerr's tracer leaves the gas to a stage of its own. */
  frame->medium.kind = frame->tracer == GEO_TRACER_KERR ? GEO_MEDIUM_NONE
                       : gas->has_clouds                ? look->disk
                                                        : GEO_MEDIUM_JETS;
}

void geo_plan_gas_survey(GeoGas *gas, int width) {
  const float widening = (float)width / SURVEY_PIXELS;
  gas->footprint *= widening, gas->footprint_growth *= widening;
  gas->level = gas->ring_level = 0, gas->instant_time = gas->instant_orbit = 0;
  gas->clouds.step = (float)(CLOUD_STEP * SURVEY_COARSENESS);
  gas->jets.step = (float)(JET_STEP * SURVEY_COARSENESS);
}
