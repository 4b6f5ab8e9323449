/* Finds a file's symmetries by sampling it, since formulas need not show them: a hole's spin may be
 * parameters that happen to lie along z. */
#include "kernels/api/error.h"
#include "kernels/spacetime/class.h"
#include "kernels/spacetime/general.h"

#include <math.h>
#include <string.h>

#define FAR_AWAY 1e9
#define FLATNESS 1e-4
#define SAMENESS 1e-9
#define SAMPLES 64
#define DIRECTIONS 6
#define THROAT_RADIUS 1e-6
/* Where a disk's orbits are first looked for. */
#define OUTER_ORBIT 200.0

/* Number i of a sequence that fills the sphere evenly. */
static void sample_direction(int i, double *theta, double *phi) {
  *theta = acos(2 * fmod(0.31 + 0.7548776662 * i, 1) - 1), *phi = 2 * M_PI * fmod(0.17 + 0.5698402910 * i, 1);
}

/* On d/dt and the flat forward, right and up, where a metric that turns with them does not change. */
static void metric_on_flat_axes(const GeoSpacetime *spacetime, double time, double r, double theta,
                                double phi, double on_axes[4][4]) {
  double event[4], g[4][4], flat[3][3], basis[4][4] = {{1}};
  geo_event_at(time, r, theta, phi, event);
  geo_general_metric(spacetime, event, g);
  geo_flat_axes(theta, phi, flat);
  for (int i = 0; i < 3; i++)
    memcpy(&basis[i + 1][1], flat[i], sizeof flat[i]);
  memset(on_axes, 0, 16 * sizeof(double));
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < 16; j++)
      on_axes[i / 4][i % 4] += basis[i / 4][j / 4] * basis[i % 4][j % 4] * g[j / 4][j % 4];
}

/* Light that comes from far away left there long ago. */
static gboolean check_flatness(const GeoSpacetime *spacetime, GError **error) {
  for (int i = 0; i < 2 * DIRECTIONS; i++) {
    double theta, phi, event[4], g[4][4];
    sample_direction(i, &theta, &phi);
    geo_event_at(i < DIRECTIONS ? 0 : -FAR_AWAY, FAR_AWAY, theta, phi, event);
    geo_general_metric(spacetime, event, g);
    for (int j = 0; j < 16; j++) {
      const double flat = j == 0 ? -1 : j % 5 == 0, value = g[j / 4][j % 4];
      if (!(fabs(value - flat) <= FLATNESS))
        return GEO_FAIL(
            error, GEO_ERROR_SETTINGS,
            "The metric is not flat far away, so it has no sky: at r = %s, theta = %s degrees, phi = "
            "%s degrees and t = %s, its Cartesian g_%c%c is %s, not %d%s",
            GEO_NUMBER_TEXT(FAR_AWAY), GEO_NUMBER_TEXT(round(theta * 180 / M_PI)),
            GEO_NUMBER_TEXT(round(phi * 180 / M_PI)), GEO_NUMBER_TEXT(event[0]), "txyz"[j / 4], "txyz"[j % 4],
            GEO_NUMBER_TEXT(value), (int)flat, j == 0 && value > 0 ? ". The signature must be -+++" : "");
    }
  }
  return TRUE;
}

/* `mirrored` reverses the last axis of one. Places where either has no value say nothing. */
static gboolean are_alike(double one[4][4], double other[4][4], gboolean mirrored) {
  double size = 1, difference = 0;
  for (int i = 0; i < 16; i++) {
    const double sign = mirrored && (i / 4 == 3) != (i % 4 == 3) ? -1 : 1;
    size += fabs(one[i / 4][i % 4]), difference += fabs(sign * one[i / 4][i % 4] - other[i / 4][i % 4]);
  }
  return !(difference > SAMENESS * size);
}

static GeoSymmetries find_symmetries(const GeoSpacetime *spacetime) {
  gboolean stationary = TRUE, axisymmetric = TRUE, mirrored = TRUE;
  const gboolean has_time = geo_formulas_have_time(spacetime->formulas);
  for (int i = 0; i < SAMPLES; i++) {
    const double r = 0.3 * pow(1000, (double)i / SAMPLES);
    double theta, phi, here[4][4], there[4][4];
    sample_direction(i, &theta, &phi);
    metric_on_flat_axes(spacetime, 0, r, theta, phi, here);
    for (int power = 0; has_time && stationary && power < 10; power++) {
      metric_on_flat_axes(spacetime, pow(-4.3, power) * (i % 2 ? 1 : -1), r, theta, phi, there);
      stationary = are_alike(here, there, FALSE);
    }
    metric_on_flat_axes(spacetime, 0, r, theta, phi + 1 + 0.07 * i, there);
    axisymmetric &= are_alike(here, there, FALSE);
    metric_on_flat_axes(spacetime, 0, r, M_PI - theta, phi, there);
    mirrored &= are_alike(here, there, TRUE);
  }
  const GeoCircularOrbit orbit = geo_general_circular_orbit(spacetime, OUTER_ORBIT);
  return (GeoSymmetries){stationary, FALSE,
                         !stationary     ? "it changes with time"
                         : !axisymmetric ? "it is not symmetric about the z axis"
                         : !mirrored     ? "it is not symmetric about the equatorial plane"
                         : !(isfinite(orbit.energy) && orbit.angular_velocity * pow(OUTER_ORBIT, 1.5) > 1e-3)
                             ? "it has no mass to hold gas in orbit"
                             : NULL};
}

static gboolean has_throat(const GeoSpacetime *spacetime) {
  double g[4][4];
  metric_on_flat_axes(spacetime, 0, THROAT_RADIUS, M_PI / 2, 0, g);
  const double area = g[3][3] * THROAT_RADIUS * THROAT_RADIUS;
  return geo_formulas_plan(spacetime->formulas).spherical && area > 1e-4 && g[0][0] < -1e-4 && g[1][1] > 0;
}

gboolean geo_general_symmetries(const GeoSpacetime *spacetime, GeoSymmetries *symmetries, GError **error) {
  /* Every pose and every frame asks, mostly about the same spacetime. */
  static _Thread_local GeoSpacetime last;
  static _Thread_local GeoSymmetries found;
  if (symmetries)
    *symmetries = (GeoSymmetries){.lacks_orbits = "it changes with time"};
  if (geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_HOLES))
    return TRUE;
  if (!spacetime->formulas)
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "metric=file needs metric-location: a file, or the name of a metric that comes with the plugin");
  if (!geo_spacetime_equal(spacetime, &last)) {
    if (!check_flatness(spacetime, error))
      return FALSE;
    if (!symmetries)
      return TRUE;
    last = *spacetime, found = find_symmetries(spacetime);
    found.has_throat = has_throat(spacetime);
  }
  if (symmetries)
    *symmetries = found;
  return TRUE;
}

static gboolean check_file(const GeoSpacetime *spacetime, GError **error) {
  return geo_general_symmetries(spacetime, NULL, error);
}

static gboolean check_binary(const GeoSpacetime *spacetime, GError **error) {
  return geo_binary_check(&spacetime->binary, error);
}

const GeoSpacetimeHooks geo_file_hooks = {.check = check_file}, geo_binary_hooks = {.check = check_binary};
