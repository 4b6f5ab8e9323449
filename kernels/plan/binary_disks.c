#include "kernels/plan/binary_disks.h"

#include "kernels/api/error.h"

#include <math.h>

/* Tides end a mini-disk at this share of its hole's Roche radius. */
#define ROCHE_SHARE 0.8
/* In separations. Below the second, in M, the holes close in faster than the gas can follow. */
#define CAVITY 2.0
#define DECOUPLING 8.0
/* The circumbinary disk reaches at least this many times as far as its cavity. */
#define LEAST_SPAN 2.0
/* Sets the three patterns apart, in M. */
#define PATTERN_LEAD 700.0

const GeoDiskShape geo_binary_disk_shape = {{GEO_METRIC_KERR}, 6, 20};

gboolean geo_binary_disks_check(const GeoBinary *binary, const GeoLook *look, GError **error) {
  const char *refused = look->accretion_rate > 0    ? "accretion-rate"
                        : look->spot_brightness > 0 ? "spot-brightness"
                        : look->loop_period > 0     ? "loop-period"
                                                    : NULL;
  if (refused)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "%s is not possible with metric=binary, which has three disks",
                    refused);
  if (look->disk_inner > 0 && look->disk_inner < CAVITY * binary->separation * 0.75)
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "disk-inner=%s would put the circumbinary disk among the holes: at separation=%s it must be 0 "
        "or at least %s",
        GEO_NUMBER_TEXT(look->disk_inner), GEO_NUMBER_TEXT(binary->separation),
        GEO_NUMBER_TEXT(CAVITY * binary->separation * 0.75));
  return look->disk_inner < look->disk_outer ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk-inner=%s is not inside disk-outer=%s",
                  GEO_NUMBER_TEXT(look->disk_inner), GEO_NUMBER_TEXT(look->disk_outer));
}

/* Eggleton (1983), over the separation. `ratio` is the hole's mass over the other's. */
static double roche_radius(double ratio) {
  const double third = cbrt(ratio);
  return 0.49 * third * third / (0.6 * third * third + log1p(third));
}

/* The pattern turns at Kepler's rate on the disk's inner edge, as that is at t = 0. */
static void set_clock(GeoBinaryDisks *disks, int disk, double mass, double inner, double epoch) {
  const double pace = sqrt(mass) * pow(geo_binary_disk_shape.inner / inner, 1.5);
  disks->pace[disk] = (float)pace;
  disks->lead[disk] = (float)remainder((pace - 1) * epoch + PATTERN_LEAD * disk, GEO_DISK_PERIOD);
}

GeoBinaryDisks geo_plan_binary_disks(const GeoBinary *binary, const GeoLook *look, double epoch,
                                     double *reach) {
  const gboolean is_given = look->disk_inner > 0;
  const double first = binary->separation, cavity = is_given ? look->disk_inner : CAVITY * first;
  const double left = is_given ? 1 : fmin(pow(DECOUPLING / first, 4), 1);
  GeoBinaryDisks disks = {
      .cavity = {(float)(pow(cavity, 4) * left), (float)(pow(cavity / first, 4) * (1 - left))},
      .outer = (float)look->disk_outer,
      .least_span = is_given ? 1 : (float)LEAST_SPAN,
      .beaming = (float)look->beaming};
  for (int i = 0; i < 2; i++) {
    const double mass = i == 0 ? binary->primary_mass : 1 - binary->primary_mass;
    const double inner = mass * geo_kerr_isco((GeoKerrNewman){binary->spins[i][2]});
    disks.inner[i] = (float)inner;
    disks.outer_share[i] = (float)(ROCHE_SHARE * roche_radius(mass / (1 - mass)));
    set_clock(&disks, i, mass, inner, epoch);
  }
  set_clock(&disks, GEO_CIRCUMBINARY, 1, cavity, epoch);
  const double now = geo_binary_plan(binary, epoch).separation.as_double;
  *reach =
      fmax(look->disk_outer, disks.least_span * pow(disks.cavity[0] + disks.cavity[1] * pow(now, 4), 0.25));
  return disks;
}
