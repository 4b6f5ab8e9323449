/* From a metric's components to the expressions that the tracer and the host need. */
#pragma once

#include "kernels/spacetime/expression/graph.h"

/* The components g are on d/dt and on three flat orthonormal axes, which may turn from place to place. */
typedef struct {
  GeoTerm g[4][4];
  GeoTerm axes[3][3];
} GeoFramedMetric;

/* By t, x, y and z: the upper triangle, row by row. */
#define GEO_METRIC_COMPONENTS 10
void geo_cartesian_components(GeoGraph *graph, const GeoFramedMetric *metric,
                              GeoTerm components[GEO_METRIC_COMPONENTS]);

/* For light, or with `massive` for the input's mass. */
void geo_hamilton_equations(GeoGraph *graph, const GeoFramedMetric *metric, gboolean massive,
                            GeoTerm flow[GEO_FLOW_OUTPUTS]);
