/* Reads the text of a metric file into a graph. doc/metric-files.md has the format. */
#pragma once

#include "kernels/spacetime/expression/graph.h"
#include "kernels/spacetime/formulas.h"

typedef struct {
  gboolean spherical;
  GPtrArray *parameter_names; /* the caller's, which this fills */
  double defaults[GEO_FORMULAS_MAX_PARAMETERS];
  GeoTerm components[4][4];
} GeoMetricFile;

gboolean geo_metric_file_read(GeoMetricFile *file, GeoGraph *graph, const char *text, GError **error);

/* The value of a formula without names, but for pi. */
gboolean geo_metric_file_number(const char *text, double *value, GError **error);
