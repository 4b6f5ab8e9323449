/* Landmarks of the Kerr-Newman spacetime, on the host, in doubles. G = c = M = 1. */
#pragma once

#include <stdbool.h>

typedef struct {
  double spin, charge;
} GeoHole;

/* The metric functions at one place. Sigma, Delta and A are Bardeen's. */
typedef struct {
  double sigma, delta, big_a;
  double lapse_squared; /* negative between the horizons */
  double dragging;      /* omega, the ZAMO's angular velocity */
  double girth;         /* sqrt(g_phiphi) / sin(theta) */
  double infall;        /* speed of the free-faller past the ZAMO; over 1 between the horizons */
} GeoMetricTerms;

/* A circular equatorial orbit towards +phi, per unit mass. */
typedef struct {
  double angular_velocity, energy, angular_momentum;
} GeoCircularOrbit;

/* Whether spin^2 + charge^2 <= 1, give or take rounding. */
bool geo_hole_has_horizon(GeoHole hole);
double geo_hole_outer_horizon(GeoHole hole);
double geo_hole_inner_horizon(GeoHole hole);
GeoMetricTerms geo_hole_metric(GeoHole hole, double r, double theta);

/* These three are for motion towards +phi, which is retrograde when the spin is negative. */
double geo_hole_photon_orbit(GeoHole hole);
double geo_hole_isco(GeoHole hole);
GeoCircularOrbit geo_hole_circular_orbit(GeoHole hole, double r);

/* Ingoing minus Boyer-Lindquist azimuth: the integral of a/Delta from infinity to r. */
double geo_hole_ingoing_azimuth(GeoHole hole, double r);
/* Ingoing minus Boyer-Lindquist time: r* - r, with r* - r - 2 ln(r/2) vanishing at infinity. */
double geo_hole_ingoing_time(GeoHole hole, double r);
