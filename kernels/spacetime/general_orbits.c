/* Circular orbits in a file's metric that is stationary, axisymmetric and the same on both sides of z = 0. */
#include "kernels/spacetime/general.h"

#include <math.h>

/* Of the radius. With differences of the fourth order, it balances truncation and rounding. */
#define SLOPE_STEP 1e-3
#define HEIGHT_STEP 1e-3

typedef struct {
  double tt, tphi, phiphi;
} Block;

static void metric_at(const GeoSpacetime *spacetime, double r, double z, double g[4][4]) {
  geo_general_metric(spacetime, (double[]){0, r, 0, z}, g);
}

static Block block_at(const GeoSpacetime *spacetime, double r, double z) {
  double g[4][4];
  metric_at(spacetime, r, z, g);
  return (Block){g[0][0], r * g[0][2], r * r * g[2][2]};
}

/* g(u, u) / (u^t)^2 for circling at this rate. */
static double norm_of(Block g, double rate) {
  return g.tt + rate * (2 * g.tphi + rate * g.phiphi);
}

/* A body circles at the rate for which that norm does not change with r. */
GeoCircularOrbit geo_general_circular_orbit(const GeoSpacetime *spacetime, double r) {
  static const double offsets[4] = {-2, -1, 1, 2}, weights[4] = {1, -8, 8, -1};
  const Block g = block_at(spacetime, r, 0);
  Block slope = {0};
  for (int i = 0; i < 4; i++) {
    const Block near = block_at(spacetime, r * (1 + SLOPE_STEP * offsets[i]), 0);
    slope.tt += weights[i] * (near.tt - g.tt), slope.tphi += weights[i] * (near.tphi - g.tphi);
    slope.phiphi += weights[i] * (near.phiphi - g.phiphi);
  }
  const double rate = (sqrt(slope.tphi * slope.tphi - slope.tt * slope.phiphi) - slope.tphi) / slope.phiphi;
  const double u_t = 1 / sqrt(-norm_of(g, rate));
  return (GeoCircularOrbit){rate, -(g.tt + rate * g.tphi) * u_t, (g.tphi + rate * g.phiphi) * u_t};
}

/* The mass shell of a body with this E and L. It is greatest where the body is held. */
static double mass_squared(Block g, GeoCircularOrbit orbit) {
  const double e = orbit.energy, l = orbit.angular_momentum;
  return (e * e * g.phiphi + 2 * e * l * g.tphi + l * l * g.tt) / (g.tphi * g.tphi - g.tt * g.phiphi);
}

gboolean geo_general_pulls_to_plane(const GeoSpacetime *spacetime, double r, GeoCircularOrbit orbit) {
  return mass_squared(block_at(spacetime, r, HEIGHT_STEP * r), orbit) <
         mass_squared(block_at(spacetime, r, 0), orbit);
}

double geo_general_disk_area(const GeoSpacetime *spacetime, double r) {
  double g[4][4], determinant = 0;
  metric_at(spacetime, r, 0, g);
  for (int i = 0; i < 3; i++)
    determinant += g[0][i] * (g[1][(i + 1) % 3] * g[2][(i + 2) % 3] - g[1][(i + 2) % 3] * g[2][(i + 1) % 3]);
  return r * sqrt(-determinant);
}

double geo_general_disk_height(const GeoSpacetime *spacetime, double r) {
  double g[4][4];
  metric_at(spacetime, r, 0, g);
  return sqrt(g[3][3]);
}
