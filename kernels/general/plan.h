/* What the general integrator's kernels are told, beside the frame. */
#pragma once

#include "kernels/geodesic-camera.h"

/* Coordinates in which a metric is stated: each GeoMetric's own, and one that crosses Kerr's horizon. */
enum { GEO_CHART_KERR_INGOING = -1 };

/* GeoCamera's metric_parameters come first. */
enum {
  GEO_SPIN = 8,
  GEO_OUTER_HORIZON,
  GEO_INNER_HORIZON,
  GEO_METRIC_NUMBERS,
};

/* Numbers are given in both precisions, since converting is slow on most GPUs. */
typedef struct {
  float as_float;
  double as_double;
} GeoNumber;

typedef struct {
  int kind;  /* GeoMetric, and the chart in which t and phi are Boyer-Lindquist's */
  int chart; /* in which rays are traced */
  GeoNumber numbers[GEO_METRIC_NUMBERS];
} GeoMetricPlan;

static inline GeoNumber geo_number(double value) {
  const GeoNumber number = {(float)value, value};
  return number;
}
