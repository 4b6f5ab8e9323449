#include "kernels/plan/disk.h"

#include "kernels/api/error.h"
#include "kernels/plan/binary_disks.h"
#include "kernels/plan/colour.h"
#include "kernels/plan/page_thorne.h"

#include <math.h>

/* At spin 1 the innermost stable orbit is on the horizon, which no ray reaches in finitely many steps. */
#define HORIZON_CLEARANCE 1.0005
/* A wormhole has no innermost orbit. */
#define WORMHOLE_INNER_EDGE 3.0
#define LOG2_WHITE 12.77 /* 7000 K: a disk that peaks there is white on the whole */
#define COOL_STEEPNESS 8.0
#define EMBERS 0.45f
#define WARMTH 0.65f
/* Any shorter loop is as good as a still, in M. */
#define SHORTEST_LOOP 1e-3

GeoDiskShape geo_disk_shape(const GeoSpacetime *spacetime, const GeoLook *look) {
  if (geo_metric_has(spacetime->metric, GEO_TRAIT_GENERAL) &&
      (!spacetime->formulas || look->disk == GEO_DISK_NONE))
    return geo_binary_disk_shape;
  double inner = look->disk_inner;
  if (inner == 0)
    inner = geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_SIDED) ? WORMHOLE_INNER_EDGE
                                                                   : geo_spacetime_isco(spacetime);
  return (GeoDiskShape){*spacetime, fmax(inner, HORIZON_CLEARANCE * geo_spacetime_horizon(spacetime)),
                        look->disk_outer};
}

gboolean geo_disk_check(const GeoSpacetime *spacetime, const GeoLook *look, GError **error) {
  if (!geo_disk_has(look->disk, GEO_MATTER_ORBITS))
    return TRUE;
  const gboolean wormhole = geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_SIDED);
  if (wormhole && look->accretion_rate > 0)
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "accretion-rate needs a black hole, and the metric is a wormhole's. Use disk-temperature");
  if (wormhole && look->disk_inner > 0 && look->disk_inner <= 1)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk-inner=%s is not outside the throat, whose radius is 1",
                    GEO_NUMBER_TEXT(look->disk_inner));
  if (!wormhole && look->disk_inner > 0 && look->disk_inner <= geo_spacetime_last_orbit(spacetime))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "disk-inner=%s is not outside the photon orbit, %s M at this spin and charge, so no gas "
                    "can circle there",
                    GEO_NUMBER_TEXT(look->disk_inner), GEO_NUMBER_TEXT(geo_spacetime_last_orbit(spacetime)));
  const GeoDiskShape shape = geo_disk_shape(spacetime, look);
  if (shape.inner >= shape.outer)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "disk-inner=%s%s puts the disk's inner edge at %s M, which is not inside disk-outer=%s",
                    GEO_NUMBER_TEXT(look->disk_inner),
                    look->disk_inner > 0 || wormhole ? "" : " (the innermost stable orbit)",
                    GEO_NUMBER_TEXT(shape.inner), GEO_NUMBER_TEXT(shape.outer));
  if (look->accretion_rate > 0 && geo_disk_torque_free_radius(&shape) >= shape.outer)
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "accretion-rate heats the disk outside the innermost stable orbit, %s M, but disk-outer=%s",
        GEO_NUMBER_TEXT(geo_disk_torque_free_radius(&shape)), GEO_NUMBER_TEXT(shape.outer));
  if (look->spot_brightness > 0 && (look->spot_orbit < shape.inner || look->spot_orbit > shape.outer))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "spot-orbit=%s is off the disk, which disk-inner and disk-outer put between %s and %s M",
                    GEO_NUMBER_TEXT(look->spot_orbit), GEO_NUMBER_TEXT(shape.inner),
                    GEO_NUMBER_TEXT(shape.outer));
  return TRUE;
}

double geo_disk_torque_free_radius(const GeoDiskShape *shape) {
  const gboolean has_isco = !geo_metric_has(shape->spacetime.metric, GEO_TRAIT_TWO_SIDED);
  return has_isco ? fmax(shape->inner, geo_spacetime_isco(&shape->spacetime)) : shape->inner;
}

void geo_disk_tabulate(const GeoDiskShape *shape, GeoDiskTables *tables) {
  geo_disk_tabulate_profile(shape, tables->log2_temperature);
  const double first = geo_spacetime_last_orbit(&shape->spacetime), step = exp2(1.0 / GEO_ROWS_PER_OCTAVE),
               reach = exp2((double)GEO_RING_MARGIN);
  double r = 1 / reach;
  for (int row = 0; row < GEO_RING_ROWS; row++) {
    const gboolean used = r > shape->inner / reach && r < shape->outer * reach;
    const double rate =
        used ? geo_spacetime_circular_orbit(&shape->spacetime, fmax(r, first)).angular_velocity : 0;
    tables->revolutions[row] = (uint32_t)(rate * GEO_DISK_PERIOD / (2 * M_PI) + 0.5);
    r *= step;
  }
}

/* Rays go on behind the opaque disk's rim, for the footprints of their neighbours. */
#define OPAQUE_MARGIN 1.05

static float sharpness(double width) {
  return (float)(1 / fmax(width, 1e-20));
}

/* The power of the temperature that a blackbody's light goes as, at 555 nm. */
static double steepness(double log2_temperature) {
  const double x = exp2(14.66 - log2_temperature);
  return -x / expm1(-x);
}

/* A blackbody is pale, and a hot one is flat too. So tone-map=fire takes the disk's colour further from
 * white, and gives it about the contrast of a cool one. Its coldest gas goes on glowing. */
static void grade(GeoDisk *disk) {
  disk->log2_peak += (float)CLAMP(disk->log2_peak - LOG2_WHITE, -0.24, 1);
  disk->steepening = (float)fmax(COOL_STEEPNESS - steepness(disk->log2_peak), 0);
  disk->embers = EMBERS, disk->warmth = WARMTH, disk->steepness = (float)(0.9 * steepness(disk->log2_peak));
}

/* In a loop it makes the nearest whole number of orbits. */
static double spot_rate(const GeoDiskShape *shape, const GeoLook *look, double loop) {
  if (look->spot_brightness == 0)
    return 0;
  const double rate = geo_spacetime_circular_orbit(&shape->spacetime, look->spot_orbit).angular_velocity;
  return loop > 0 ? round(rate * loop / (2 * M_PI)) * 2 * M_PI / loop : rate;
}

static uint32_t ticks(double time) {
  const double cycles = time / GEO_DISK_PERIOD;
  return (uint32_t)llround((cycles - floor(cycles)) * 4294967296.0);
}

GeoDisk geo_plan_disk(const GeoDiskShape *shape, const GeoLook *look, double epoch, GeoLayout layout) {
  if (!geo_disk_has(look->disk, GEO_MATTER_ORBITS))
    return (GeoDisk){0};
  const gboolean is_picture = layout != GEO_LAYOUT_RAY_MAP;
  const double width = shape->outer - shape->inner, temperature = geo_disk_colour_temperature(shape, look);
  const double loop = is_picture && look->loop_period > 0 ? fmax(look->loop_period, SHORTEST_LOOP) : 0;
  const double rate = spot_rate(shape, look, loop), time = loop > 0 ? remainder(epoch, loop) : epoch;
  const double inner_edge = look->disk_softness * 0.4 * fmin(shape->inner, width),
               outer_edge = look->disk_softness * width;
  GeoDisk disk = {
      .surface = look->disk_surface,
      /* Rounding must not make a sharp edge transparent. */
      .inner = (float)(shape->inner * (1 - 1e-6)),
      .outer = (float)(shape->outer * (1 + 1e-6)),
      .log2_inner = (float)log2(shape->inner),
      .inverse_log2_span = (float)(1 / log2(shape->outer / shape->inner)),
      .inner_sharpness = sharpness(inner_edge),
      .outer_sharpness = sharpness(outer_edge),
      .opaque_from = (float)((shape->inner + inner_edge) * OPAQUE_MARGIN),
      .opaque_to = (float)((shape->outer - outer_edge) / OPAQUE_MARGIN),
      .log2_peak = (float)log2(is_picture ? fmax(temperature, GEO_COLDEST_VISIBLE_DISK) : temperature),
      .cooling = (float)look->disk_cooling,
      .beaming = (float)look->beaming,
      .turbulence = (float)look->disk_turbulence,
      .ring_frequency = (float)(0.5 / pow(10, fmax(0, floor(log10(shape->outer / 5))))),
      .seed = (uint32_t)look->seed * 0x9e3779b1u,
      .epoch = ticks(time),
      .loop_period = (float)loop,
      .loop_time = (float)(loop > 0 ? time : 0),
      .loop_ticks = ticks(loop),
      .spot_brightness = (float)look->spot_brightness,
      .spot_orbit = (float)look->spot_orbit,
      .spot_sharpness = (float)(0.5 / (look->spot_size * look->spot_size)),
      .spot_azimuth = (float)remainder(look->spot_azimuth * M_PI / 180 + rate * time, 2 * M_PI),
      .spot_rate = (float)rate,
  };
  if (look->tone_map == GEO_TONE_FIRE && is_picture && layout != GEO_LAYOUT_LIGHT_MAP)
    grade(&disk);
  disk.brightness = (float)(look->disk_brightness / geo_blackbody_luminance(disk.log2_peak));
  return disk;
}

void geo_disk_hide_nothing(GeoDisk *disk) {
  disk->opaque_from = 2 * disk->outer, disk->opaque_to = 0;
}

/* A wider filter leaves less to shimmer, and a large frame can spare the sharpness. Several samples add the
 * blur of their own spread. */
void geo_disk_set_footprints(GeoDisk *disk, int frame_width) {
  disk->shared_footprint = (float)(1.3 + 0.5 * CLAMP(frame_width / 1920.0 - 1, 0, 1));
  disk->lone_footprint = sqrtf(disk->shared_footprint * disk->shared_footprint + 0.4f);
}
