/* Any spacetime's landmarks, on the host, in doubles. In a wormhole r is the signed l. */
#pragma once

#include "kernels/general/plan.h"
#include "kernels/physics/kerr_newman.h"

#include <glib.h>

typedef struct {
  int metric; /* GeoMetric */
  GeoHole hole;
  double parameters[GEO_METRIC_PARAMETERS]; /* as GeoCamera's metric_parameters */
} GeoGeometry;

/* Keeps only the numbers that the camera's metric has, so that equal spacetimes have equal numbers. */
GeoGeometry geo_camera_geometry(const GeoCamera *camera);
gboolean geo_geometry_equal(const GeoGeometry *a, const GeoGeometry *b);
/* Refuses, by name, parameters that leave no horizon or make the metric pathological outside it. */
gboolean geo_geometry_check(const GeoGeometry *geometry, GError **error);

gboolean geo_metric_is_wormhole(int metric);
/* `place` is in GeoCamera's metric_parameters. */
gboolean geo_metric_has_parameter(int metric, guint place);
/* -INFINITY for a wormhole. */
double geo_geometry_horizon(const GeoGeometry *geometry);
/* The length of a wormhole's cylinder; 0 if there is none. */
double geo_geometry_throat(const GeoGeometry *geometry);
/* The kernels' radial coordinate. It is 1 all along a wormhole's throat. */
double geo_geometry_u(const GeoGeometry *geometry, double r);
GeoMetricPlan geo_geometry_plan(const GeoGeometry *geometry);

/* Outside the horizon, but for Kerr-Newman. g_thetatheta is sigma, and g_rr is sigma / delta. */
GeoMetricTerms geo_geometry_terms(const GeoGeometry *geometry, double r, double theta);

/* A disk's radii are Boyer-Lindquist's, or in a wormhole circumferences over 2 pi. These two are inverses. */
double geo_geometry_disk_radius(const GeoGeometry *geometry, double u);
double geo_geometry_disk_u(const GeoGeometry *geometry, double radius);

/* NaN where there is none. In a wormhole, which does not pull, it is a body at rest. */
GeoCircularOrbit geo_geometry_circular_orbit(const GeoGeometry *geometry, double r);
/* For black holes: coming from far away, where circular orbits towards +phi end, and where stable ones do. */
double geo_geometry_last_orbit(const GeoGeometry *geometry);
double geo_geometry_isco(const GeoGeometry *geometry);
