#include "kernels/spacetime/general.h"

#include "kernels/api/error.h"

#include <math.h>
#include <string.h>

void geo_event_at(double time, double r, double theta, double phi, double event[4]) {
  const double across = r * sin(theta);
  event[0] = time, event[1] = across * cos(phi), event[2] = across * sin(phi), event[3] = r * cos(theta);
}

void geo_flat_axes(double theta, double phi, double axes[3][3]) {
  const double st = sin(theta), ct = cos(theta), sp = sin(phi), cp = cos(phi);
  memcpy(axes, (double[3][3]){{-st * cp, -st * sp, -ct}, {-sp, cp, 0}, {-ct * cp, -ct * sp, st}},
         9 * sizeof(double));
}

static void fill_with_nan(double *numbers, int count) {
  for (int i = 0; i < count; i++)
    numbers[i] = NAN;
}

void geo_general_metric(const GeoSpacetime *spacetime, const double event[4], double g[4][4]) {
  const double inputs[GEO_INPUTS] = {event[0], event[1], event[2], event[3]};
  if (geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_HOLES))
    geo_binary_metric(&spacetime->binary, inputs, g);
  else if (spacetime->formulas)
    geo_formulas_metric(spacetime->formulas, spacetime->values, inputs, g);
  else
    fill_with_nan((double *)g, 16);
}

void geo_general_flow(const GeoSpacetime *spacetime, const double event[4], const double momentum[3],
                      double flow[GEO_FLOW_OUTPUTS]) {
  const double inputs[GEO_INPUTS] = {event[0],    event[1],    event[2],    event[3],
                                     momentum[0], momentum[1], momentum[2], 1};
  if (geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_HOLES))
    geo_binary_flow(&spacetime->binary, inputs, flow);
  else if (spacetime->formulas)
    geo_formulas_flow(spacetime->formulas, spacetime->values, inputs, flow);
  else
    fill_with_nan(flow, GEO_FLOW_OUTPUTS);
}

static double contract(const double lower[4], const double upper[4]) {
  return lower[0] * upper[0] + lower[1] * upper[1] + lower[2] * upper[2] + lower[3] * upper[3];
}

/* Makes `upper` a unit vector, lowers its index, and gives its first squared length. */
static double normalise(double g[4][4], double upper[4], double lower[4]) {
  for (int i = 0; i < 4; i++)
    lower[i] = contract(g[i], upper);
  const double length2 = contract(lower, upper);
  for (int i = 0; i < 4; i++)
    upper[i] /= sqrt(length2), lower[i] /= sqrt(length2);
  return length2;
}

/* Why there is no frame, or NULL. */
static const char *find_frame(double g[4][4], double flat[3][3], GeoNormalFrame *frame) {
  static const int order[3] = {0, 2, 1};
  double upper[3][4], sum = 0, lapse2 = -g[0][0];
  gboolean is_spacelike = TRUE;
  for (int n = 0; n < 3; n++) {
    double *axis = upper[order[n]];
    axis[0] = 0;
    memcpy(axis + 1, flat[order[n]], sizeof flat[0]);
    for (int earlier = 0; earlier < n; earlier++) {
      const double overlap = contract(frame->axes[order[earlier]], axis);
      for (int i = 0; i < 4; i++)
        axis[i] -= overlap * upper[order[earlier]][i];
    }
    is_spacelike &= normalise(g, axis, frame->axes[order[n]]) > 0;
    lapse2 += pow(frame->axes[order[n]][0], 2);
  }
  frame->lapse = sqrt(lapse2);
  for (int i = 0; i < 16; i++)
    sum += g[i / 4][i % 4];
  return !isfinite(sum)  ? "the metric is not finite"
         : !is_spacelike ? "the metric's signature is wrong, or the slice of constant t is not spacelike, as "
                           "inside a horizon"
         : !(lapse2 > 0) ? "the metric's signature is wrong: t is not a time"
                         : NULL;
}

gboolean geo_normal_frame(const GeoSpacetime *spacetime, double time, double r, double theta, double phi,
                          GeoNormalFrame *frame, GError **error) {
  double event[4], g[4][4], flat[3][3];
  geo_event_at(time, r, theta, phi, event);
  geo_general_metric(spacetime, event, g);
  geo_flat_axes(theta, phi, flat);
  const char *fault = r < 0 ? "the distance is negative" : find_frame(g, flat, frame);
  if (fault)
    fill_with_nan((double *)frame, sizeof *frame / sizeof(double));
  return !fault ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS,
                  "No camera can be at distance=%s inclination=%s azimuth=%s and t = %s, since there %s. It "
                  "needs a place where the signature is -+++",
                  GEO_NUMBER_TEXT(r), GEO_NUMBER_TEXT(theta * 180 / M_PI), GEO_NUMBER_TEXT(phi * 180 / M_PI),
                  GEO_NUMBER_TEXT(time), fault);
}
