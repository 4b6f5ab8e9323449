#include "kernels/plan/plasma.h"

#include "kernels/api/error.h"
#include "kernels/api/units.h"
#include "kernels/data/features.h"
#include "kernels/plan/viewpoint.h"

#include <math.h>

#define REST_ENERGY (GEO_ELECTRON_MASS * GEO_LIGHT_SPEED * GEO_LIGHT_SPEED)
#define REST_TEMPERATURE (REST_ENERGY / GEO_BOLTZMANN)
/* Slow light looks back this much further, in M, for rays that circle the hole: five half orbits. */
#define WINDING_TIME 80
/* The brightness temperature of white in linear light, unless it is set. */
#define USUAL_WHITE 1e10
/* The analytic flow is given in coordinates that fail at the horizon. It ends this far outside, in M, as
 * ipole's does. */
#define HORIZON_CLEARANCE 0.1
/* As a share of the radius. */
#define LEAST_ANALYTIC_STEP 1e-6f
/* Keeps the kernels' products finite with absurd units. */
#define LARGEST_NUMBER 1e20

gboolean geo_plasma_check(const GeoCamera *camera, const GeoLook *look, GError **error) {
  if (!geo_disk_has(look->disk, GEO_MATTER_PLASMA))
    return TRUE;
  const char *nick = geo_disk_nick(look->disk);
  if (camera->metric != GEO_METRIC_KERR || camera->charge != 0)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk=%s needs metric=kerr with charge=0", nick);
  if (look->integrator != GEO_INTEGRATOR_AUTO)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk=%s needs integrator=auto", nick);
  const GeoKerrNewman hole = geo_camera_hole(camera);
  if (look->simulation_outer <= geo_kerr_outer_horizon(hole))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "simulation-outer=%s is not outside the horizon, which is at %s M",
                    GEO_NUMBER_TEXT(look->simulation_outer), GEO_NUMBER_TEXT(geo_kerr_outer_horizon(hole)));
  const double innermost = fmax(geo_kerr_isco(hole), geo_kerr_outer_horizon(hole) + HORIZON_CLEARANCE);
  if (geo_disk_has(look->disk, GEO_MATTER_FLARE) && look->spot_brightness > 0 &&
      (look->spot_orbit < innermost || look->spot_orbit > look->simulation_outer))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "spot-orbit=%s is not between the innermost stable orbit, %s M, and simulation-outer=%s",
                    GEO_NUMBER_TEXT(look->spot_orbit), GEO_NUMBER_TEXT(innermost),
                    GEO_NUMBER_TEXT(look->simulation_outer));
  return TRUE;
}

double geo_plasma_unit(const GeoLook *look) {
  return 2 * GEO_ELECTRON_MASS * look->frequency * look->frequency;
}

double geo_plasma_time(const GeoCamera *camera, const GeoLook *look, double epoch) {
  return look->slow_light ? epoch : camera->instants[GEO_CAMERA_MIDDLE].time;
}

/* The Kerr-Schild times between which the light that the camera sees at this instant is in the gas. The
 * latest is that of light which comes straight out, and the earliest that of light which fell in from the far
 * side. */
static void passage_times(const GeoCamera *camera, const GeoCameraInstant *instant, double outer,
                          double *earliest, double *latest) {
  const GeoKerrNewman hole = geo_camera_hole(camera);
  const gboolean screen = geo_projection_is_screen(camera->projection);
  const double r = screen ? INFINITY : instant->position[0];
  const double arrival =
      instant->time +
      (screen || camera->coordinates == GEO_COORDINATES_INGOING ? 0 : geo_kerr_ingoing_time(hole, r));
  if (r <= outer) {
    *latest = arrival;
  } else {
    /* The screen's time is less r + 2 ln r of the camera, while r* - r tends to 2 ln(r/2). */
    const double retarded =
        screen ? instant->time + 2 * M_LN2 : arrival - r - 2 * geo_kerr_ingoing_time(hole, r);
    *latest = retarded + outer + 2 * geo_kerr_ingoing_time(hole, outer);
  }
  *earliest = *latest - fmin(r, outer) - outer - 4 * log(fmin(fmax(r, 2), outer) / 2) - WINDING_TIME;
}

void geo_scene_gas_times(const GeoCamera *camera, const GeoLook *look, double *earliest, double *latest) {
  *earliest = INFINITY, *latest = -INFINITY;
  const int reach = (int)ceil(look->shutter / 360 * GEO_CAMERA_MIDDLE);
  for (int i = GEO_CAMERA_MIDDLE - reach; i <= GEO_CAMERA_MIDDLE + reach; i++) {
    double from = camera->instants[i].time, to = from;
    if (look->slow_light)
      passage_times(camera, &camera->instants[i], look->simulation_outer, &from, &to);
    *earliest = fmin(*earliest, from), *latest = fmax(*latest, to);
  }
}

/* The flare's centre has the azimuth `spot_azimuth` at time 0 in Boyer-Lindquist coordinates. Slow light has
 * Kerr-Schild's time. */
static void plan_flare(GeoKerrNewman hole, const GeoLook *look, double time, GeoRiaf *riaf) {
  const double r = look->spot_orbit, falling = geo_kerr_metric(hole, r, M_PI_2).omega_zamo;
  const double rate =
      falling + look->riaf_rotation * (geo_kerr_circular_orbit(hole, r).angular_velocity - falling);
  const double azimuth = look->spot_azimuth * M_PI / 180 + geo_kerr_ingoing_azimuth(hole, r) +
                         rate * (time - (look->slow_light ? geo_kerr_ingoing_time(hole, r) : 0));
  riaf->flare_density = (float)(look->spot_brightness * pow(r, look->riaf_density_index));
  riaf->flare_temperature = (float)(look->flare_temperature / REST_TEMPERATURE);
  riaf->flare_size = (float)look->spot_size, riaf->flare_orbit = (float)r;
  riaf->flare_azimuth = (float)remainder(azimuth, 2 * M_PI), riaf->flare_rate = (float)rate;
}

static GeoRiaf plan_riaf(GeoKerrNewman hole, const GeoLook *look, double time) {
  const double pitch = look->riaf_field_pitch * M_PI / 180;
  GeoRiaf riaf = {
      .density_index = (float)look->riaf_density_index,
      .temperature = (float)(look->riaf_temperature / REST_TEMPERATURE),
      .temperature_index = (float)look->riaf_temperature_index,
      .thickness = (float)look->riaf_thickness,
      .rotation = (float)look->riaf_rotation,
      .infall = (float)look->riaf_infall,
      .isco = (float)geo_kerr_isco(hole),
      .toroidal = (float)cos(pitch),
      .vertical = (float)sin(pitch),
  };
  if (look->spot_brightness > 0)
    plan_flare(hole, look, time, &riaf);
  return riaf;
}

/* The electrons in a cubic centimetre and the gauss that the kernels' units of density and field stand for.
 */
static void plan_units(const GeoLook *look, GeoPlasma *plasma) {
  const double length = look->mass * GEO_SOLAR_LENGTH, c = GEO_LIGHT_SPEED, e = GEO_ELECTRON_CHARGE;
  double electrons = look->riaf_density;
  /* Its field's pressure is that of protons at a sixth of their rest energy over r, divided by beta. */
  double gauss = c * sqrt(8 * M_PI * electrons * GEO_PROTON_MASS / (6 * look->riaf_beta));
  if (geo_disk_has(look->disk, GEO_MATTER_SIMULATED)) {
    const double density = look->mass_unit / pow(length, 3);
    electrons = density / (GEO_PROTON_MASS + GEO_ELECTRON_MASS), gauss = c * sqrt(4 * M_PI * density);
  }
  const double momentum_rate = GEO_ELECTRON_MASS * c * look->frequency;
  plasma->plasma_depth = (float)fmin(electrons * e * e * length / momentum_rate, LARGEST_NUMBER);
  plasma->cyclotron_ratio = (float)fmin(e * gauss / (2 * M_PI * momentum_rate), LARGEST_NUMBER);
  plasma->photon_temperature = (float)(GEO_PLANCK * look->frequency / REST_ENERGY);
}

/* The photon ring gets 16 times the rays of other pixels, or 4 in a small frame, of which it is a larger
 * share. */
static int ring_level(const GeoFrame *frame) {
  const GeoSampling *sampling = &frame->sampling;
  const int more = sampling->blurred ? 0 : frame->width * frame->height > GEO_SMALL_FRAME_PIXELS ? 2 : 1;
  return MIN(sampling->min_level + more, sampling->max_level);
}

/* The plasma's own stages blur and colour its picture, so the film is left only to encode it. */
static GeoStokesPicture plan_picture(const GeoLook *look, GeoFrame *frame) {
  const GeoStokesPicture picture = {
      .white = (float)((look->flow_white > 0           ? look->flow_white
                        : frame->film.false_colour > 0 ? 0
                                                       : USUAL_WHITE) /
                       REST_TEMPERATURE),
      .ring_level = ring_level(frame),
      .exposure = frame->film.false_colour,
      .tick_spacing = look->polarisation_ticks > 0 && frame->projection != GEO_PROJECTION_POLAR &&
                              frame->film.false_colour > 0
                          ? (float)frame->width / (float)look->polarisation_ticks
                          : 0,
  };
  frame->film.bloom = frame->film.false_colour = 0;
  return picture;
}

void geo_plan_plasma(const GeoCamera *camera, const GeoLook *look, double epoch, GeoFrame *frame) {
  static const GeoPlasma by_quality[] = {
      [GEO_QUALITY_DRAFT] = {.step_cells = 1.2f, .least_step = 0.04f, .longest_step = 0.2f, .step_depth = 1},
      [GEO_QUALITY_NORMAL] = {.step_cells = 0.4f,
                              .least_step = 0.02f,
                              .longest_step = 0.06f,
                              .step_depth = 0.05f},
      [GEO_QUALITY_BEST] = {.step_cells = 0.12f,
                            .least_step = 0.002f,
                            .longest_step = 0.02f,
                            .step_depth = 0.02f},
  };
  if (!geo_disk_has(look->disk, GEO_MATTER_PLASMA))
    return;
  GeoPlasma *plasma = &frame->plasma;
  *plasma = by_quality[look->quality];
  plasma->kind = look->disk, plasma->slow_light = look->slow_light;
  plasma->outer = (float)look->simulation_outer;
  plasma->inner = (float)(frame->optics_f64.kerr.outer + HORIZON_CLEARANCE);
  plan_units(look, plasma);
  if (!geo_disk_has(look->disk, GEO_MATTER_SIMULATED)) {
    plasma->riaf = plan_riaf(geo_camera_hole(camera), look, geo_plasma_time(camera, look, epoch));
    /* The least step spares a fine grid's every cell, but a small flare must be resolved. */
    plasma->least_step = LEAST_ANALYTIC_STEP;
  }
  plasma->picture = plan_picture(look, frame);
}
