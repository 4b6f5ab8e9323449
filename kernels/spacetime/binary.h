/* Two black holes in orbit, on the host. */
#pragma once

#include "kernels/data/dynamic.h"

#include <glib.h>

/* It has no padding. */
typedef struct {
  double primary_mass; /* its share of a total of 1 */
  double spins[2][3];  /* chi */
  double separation;   /* at t = 0 */
  double phase;        /* degrees */
  gint64 inspiral;
} GeoBinary;

gboolean geo_binary_check(const GeoBinary *binary, GError **error);
/* For times after `epoch`. */
GeoBinaryPlan geo_binary_plan(const GeoBinary *binary, double epoch);

/* As geo_formulas_metric() and geo_formulas_flow(). */
void geo_binary_metric(const GeoBinary *binary, const double *inputs, double g[4][4]);
void geo_binary_flow(const GeoBinary *binary, const double *inputs, double flow[GEO_FLOW_OUTPUTS]);
