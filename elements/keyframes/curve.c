#include "elements/keyframes/curve.h"

#include <math.h>

/* A key written to six decimals still takes effect on the frame that it was meant for. */
#define STEP_SLACK 1e-6

GArray *geo_curve_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(GeoKnot));
}

void geo_curve_add(GArray *curve, double time, double value) {
  const GeoKnot knot = {time, value};
  g_array_append_val(curve, knot);
}

guint geo_curve_find(const GArray *curve, double time) {
  guint low = 0, high = curve->len;
  while (high - low > 1) {
    const guint middle = (low + high) / 2;
    *(GEO_KNOT(curve, middle).time <= time ? &low : &high) = middle;
  }
  return low;
}

static double span(const GArray *curve, guint piece) {
  return GEO_KNOT(curve, piece + 1).time - GEO_KNOT(curve, piece).time;
}

static double chord_slope(const GArray *curve, guint piece) {
  return (GEO_KNOT(curve, piece + 1).value - GEO_KNOT(curve, piece).value) / span(curve, piece);
}

/* That of the parabola through the last three knots, limited so that the piece stays monotone. */
static double end_slope(const GArray *curve, guint outer, guint inner) {
  const double chord = chord_slope(curve, outer),
               share = span(curve, outer) / (span(curve, outer) + span(curve, inner));
  const double slope = chord + share * (chord - chord_slope(curve, inner));
  return slope * chord > 0 ? copysign(fmin(fabs(slope), 3 * fabs(chord)), chord) : 0;
}

/* Fritsch and Butland's weighted harmonic mean, which makes the cubic pieces monotone (PCHIP). */
static double knot_slope(const GArray *curve, guint knot) {
  if (curve->len == 2)
    return chord_slope(curve, 0);
  if (knot == 0)
    return end_slope(curve, 0, 1);
  if (knot == curve->len - 1)
    return end_slope(curve, knot - 1, knot - 2);
  const double before = chord_slope(curve, knot - 1), after = chord_slope(curve, knot);
  const double weight = (1 + span(curve, knot) / (span(curve, knot - 1) + span(curve, knot))) / 3;
  return before * after > 0 ? 1 / (weight / before + (1 - weight) / after) : 0;
}

double geo_curve_value(const GArray *curve, GeoInterpolation interpolation, double time, double *rate) {
  double unused;
  rate = rate ? rate : &unused;
  *rate = 0;
  if (interpolation == GEO_INTERPOLATION_STEP)
    return GEO_KNOT(curve, geo_curve_find(curve, time + STEP_SLACK)).value;
  const guint knot = geo_curve_find(curve, time), last = curve->len - 1;
  if (last == 0 || time < GEO_KNOT(curve, 0).time || time > GEO_KNOT(curve, last).time)
    return GEO_KNOT(curve, knot).value;

  const guint piece = MIN(knot, last - 1);
  const GeoKnot from = GEO_KNOT(curve, piece), to = GEO_KNOT(curve, piece + 1);
  const double x = (time - from.time) / span(curve, piece), chord = chord_slope(curve, piece);
  const gboolean smooth = interpolation == GEO_INTERPOLATION_SMOOTH;
  const double lead = smooth ? knot_slope(curve, piece) - chord : 0;
  const double lag = smooth ? knot_slope(curve, piece + 1) - chord : 0;
  *rate = chord + lead * (1 - x) * (1 - 3 * x) - lag * x * (2 - 3 * x);
  if (knot == last)
    return to.value;
  const double value = from.value + (time - from.time) * (chord + (1 - x) * (lead * (1 - x) - lag * x));
  return fmin(fmax(value, fmin(from.value, to.value)), fmax(from.value, to.value));
}

guint geo_curve_forget(GArray *curve, double time) {
  const guint knot = geo_curve_find(curve, time), stale = knot > 2 + curve->len / 2 ? knot - 2 : 0;
  g_array_remove_range(curve, 0, stale);
  return stale;
}
