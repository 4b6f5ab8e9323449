#include "elements/pose/observers.h"

#include <math.h>

/* Beyond every ergosphere that the ranges of the deviations allow. */
#define BEYOND_ERGOSPHERES 100.0

GeoPosition geo_kerr_position(GeoKerrNewman hole, double r, double theta) {
  return (GeoPosition){{.metric = GEO_METRIC_KERR, .hole = hole}, r, theta};
}

static GeoMetricTerms terms_at(GeoPosition position) {
  return geo_spacetime_terms(&position.spacetime, position.r, position.theta);
}

bool geo_position_is_general(GeoPosition position) {
  return geo_metric_has(position.spacetime.metric, GEO_TRAIT_GENERAL);
}

gboolean geo_position_normal_frame(GeoPosition position, GeoNormalFrame *frame, GError **error) {
  return geo_normal_frame(&position.spacetime, position.time, position.r, position.theta, position.phi, frame,
                          error);
}

/* NaN where there is none. */
static GeoNormalFrame normal_frame_at(GeoPosition position) {
  GeoNormalFrame frame;
  geo_position_normal_frame(position, &frame, NULL);
  return frame;
}

double geo_general_hovering_limit(const GeoSpacetime *spacetime) {
  /* The binary's holes sweep all that is within their orbit. */
  double r = fmax(BEYOND_ERGOSPHERES, spacetime->binary.separation);
  while (r > fmax(spacetime->binary.separation, 1)) {
    for (int i = 0; i < 3; i++)
      if (!(normal_frame_at((GeoPosition){*spacetime, 0.8 * r, i * M_PI_2}).lapse > 0))
        return r;
    r *= 0.8;
  }
  return r;
}

double geo_position_horizon(GeoPosition position) {
  return geo_spacetime_horizon(&position.spacetime);
}

bool geo_position_is_outside(GeoPosition position) {
  return position.r > geo_position_horizon(position);
}

double geo_position_static_limit(GeoPosition position) {
  if (geo_metric_has(position.spacetime.metric, GEO_TRAIT_SEPARABLE))
    return geo_kerr_outer_horizon(
        (GeoKerrNewman){position.spacetime.hole.spin * cos(position.theta), position.spacetime.hole.charge});
  double inside = geo_position_horizon(position), outside = BEYOND_ERGOSPHERES;
  for (int i = 0; i < 50 && isfinite(inside); i++) {
    position.r = (inside + outside) / 2;
    *(isfinite(geo_position_static_observer(position).velocity[0]) ? &outside : &inside) = position.r;
  }
  return inside;
}

/* It moves along forward with -u_t = 1, which is gamma lapse - gamma v shift. Failing that it is at rest. */
static GeoLorentz general_free_faller(GeoPosition position) {
  const GeoNormalFrame frame = normal_frame_at(position);
  const double lapse = frame.lapse, shift = frame.axes[0][0];
  const double momentum = (1 - lapse * lapse) / (lapse * sqrt(1 - lapse * lapse + shift * shift) - shift);
  return geo_lorentz_boost(isfinite(momentum) ? momentum : 0, 0, 0);
}

GeoLorentz geo_position_free_faller(GeoPosition position) {
  if (geo_position_is_general(position))
    return general_free_faller(position);
  const GeoMetricTerms metric = terms_at(position);
  return geo_lorentz_boost(metric.freefall_speed / sqrt(metric.lapse_squared), 0, 0);
}

GeoLorentz geo_position_static_observer(GeoPosition position) {
  if (geo_position_is_general(position)) {
    double local[4];
    geo_position_measure(position, GEO_COORDINATES_BOYER_LINDQUIST, (double[]){1, 0, 0, 0}, local);
    return geo_lorentz_along(local);
  }
  const GeoMetricTerms metric = terms_at(position);
  const double dragging_speed = metric.omega_zamo * metric.circumferential_radius * sin(position.theta);
  return geo_lorentz_boost(0, -dragging_speed / sqrt(metric.lapse_squared - dragging_speed * dragging_speed),
                           0);
}

static void measure_in_general(GeoPosition position, const double vector[4], double local[4]) {
  const GeoNormalFrame frame = normal_frame_at(position);
  const double on_flat_axes[3] = {-vector[1], position.r * sin(position.theta) * vector[3],
                                  -position.r * vector[2]};
  double flat[3][3];
  geo_flat_axes(position.theta, position.phi, flat);
  local[0] = frame.lapse * vector[0];
  for (int axis = 0; axis < 3; axis++) {
    local[axis + 1] = frame.axes[axis][0] * vector[0];
    for (int i = 0; i < 9; i++)
      local[axis + 1] += frame.axes[axis][1 + i % 3] * flat[i / 3][i % 3] * on_flat_axes[i / 3];
  }
}

void geo_position_measure(GeoPosition position, GeoCoordinates coordinates, const double vector[4],
                          double local[4]) {
  if (geo_position_is_general(position)) {
    measure_in_general(position, vector, local);
    return;
  }
  const GeoMetricTerms metric = terms_at(position);
  const double dt = vector[0], dr = vector[1];
  double dphi = vector[3] - metric.omega_zamo * dt;
  if (coordinates == GEO_COORDINATES_INGOING) {
    const double a = position.spacetime.hole.spin, r2_plus_a2 = position.r * position.r + a * a;
    const double two_r_minus_q2 =
        2 * position.r - position.spacetime.hole.charge * position.spacetime.hole.charge;
    local[0] = dt + dr / (1 + sqrt(r2_plus_a2 / two_r_minus_q2));
    local[1] = -metric.freefall_speed * local[0] - dr * metric.sigma / sqrt(metric.big_a);
    dphi -= dr * a * (metric.sigma + two_r_minus_q2) / metric.big_a;
  } else {
    local[0] = dt * sqrt(metric.lapse_squared);
    local[1] = -dr * sqrt(metric.sigma / metric.delta);
  }
  local[2] = dphi * metric.circumferential_radius * sin(position.theta);
  local[3] = -vector[2] * sqrt(metric.sigma);
}

double geo_kerr_handover_radius(GeoKerrNewman hole) {
  return 2 * geo_kerr_outer_horizon(hole);
}

GeoLorentz geo_position_crossing_axes(GeoPosition position, GeoLorentz motion, double handover) {
  const double horizon = geo_kerr_outer_horizon(position.spacetime.hole);
  GeoLorentz axes = geo_lorentz_boost_part(motion);
  if (position.r <= horizon)
    return axes;
  const double x = position.r < handover ? (position.r - horizon) / (handover - horizon) : 1;
  const double share = x * x * (3 - 2 * x);
  const GeoLorentz from_zamo = geo_lorentz_compose(geo_position_free_faller(position), axes);
  const double *wigner = from_zamo.orientation, sine = hypot(wigner[2], wigner[3]);
  if (sine > 0) {
    const double half_angle = share * atan2(sine, wigner[0]);
    axes.orientation[0] = cos(half_angle);
    for (int i = 1; i < 4; i++)
      axes.orientation[i] = -sin(half_angle) * wigner[i] / sine;
  }
  return axes;
}
