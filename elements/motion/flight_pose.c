/* Every frame here is given on the free-faller's axes, which exist on both sides of the horizon. In a metric
 * without ingoing coordinates they are the ZAMO's. */
#include "elements/motion/flight_pose.h"

#include <string.h>

static GeoLorentz then_rotate(GeoLorentz frame, double yaw, double pitch, double roll) {
  return geo_lorentz_compose(frame, geo_lorentz_rotation(yaw, pitch, roll));
}

/* Carter's frame, boosted radially to keep pace with the free-faller. That leaves it a boost along phi and a
 * turn about theta away, and the turn shows in the direction of the ingoing principal null ray. */
static GeoLorentz carter_frame(GeoPosition position) {
  const GeoMetricTerms metric = geo_kerr_metric(position.spacetime.hole, position.r, position.theta);
  const double lead = position.spacetime.hole.spin * sin(position.theta) / sqrt(metric.sigma);
  double ray[4];
  geo_position_measure(position, GEO_COORDINATES_INGOING, (double[]){1, -1, 0, 0}, ray);
  return geo_lorentz_compose(geo_lorentz_rotation(atan2(ray[2], ray[1]) - atan(lead), 0, 0),
                             geo_lorentz_boost(0, lead, 0));
}

/* The camera's velocity, with the axes that Marck (1983) showed to be carried in parallel along a geodesic.
 */
static GeoLorentz parallel_frame(const GeoGeodesic *geodesic, const GeoFlightPoint *point) {
  const GeoPosition position = point->position;
  const double a = position.spacetime.hole.spin, r = position.r, a_cos = a * cos(position.theta),
               root_sigma = hypot(r, a_cos);
  const double root_r2_plus_k = sqrt(r * r + geodesic->carter);
  const double faller =
      hypot(r, a) + sqrt(2 * r - position.spacetime.hole.charge * position.spacetime.hole.charge);
  const double doppler =
      (geo_geodesic_scaled_p(geodesic, 1 / r) + point->du_dtau) * r * r / (root_r2_plus_k * faller);
  const double right = point->east - a * geodesic->energy * sin(position.theta), up = point->north;

  GeoLorentz frame =
      geo_lorentz_compose(carter_frame(position), geo_lorentz_boost((doppler - 1 / doppler) / 2, 0, 0));
  frame = geo_lorentz_compose(frame, geo_lorentz_boost(0, right / root_sigma, up / root_sigma));
  frame = then_rotate(frame, 0, 0, -atan2(up, right));
  frame = then_rotate(frame, 0, atan2(-a_cos * root_r2_plus_k, r * hypot(right, up)), 0);
  return then_rotate(frame, point->precession, 0, 0);
}

static GeoLorentz moving_frame(const GeoGeodesic *geodesic, const GeoFlightPoint *point) {
  if (geodesic->coordinates == GEO_COORDINATES_INGOING)
    return parallel_frame(geodesic, point);
  if (!geo_motion_is_separable(&geodesic->initial))
    return geo_lorentz_boost(point->momentum[0], point->momentum[1], point->momentum[2]);
  const double r = point->position.r;
  const GeoMetricTerms metric = geo_spacetime_terms(&point->position.spacetime, r, point->position.theta);
  return geo_lorentz_boost(point->du_dtau * r * r / sqrt(metric.sigma * metric.delta),
                           point->east / metric.circumferential_radius, point->north / sqrt(metric.sigma));
}

static GeoLorentz inward_frame(const GeoGeodesic *geodesic, const GeoFlightPoint *point) {
  if (geodesic->coordinates != GEO_COORDINATES_INGOING)
    return moving_frame(geodesic, point);
  const double handover = geodesic->initial.motion == GEO_MOTION_PLUNGE
                              ? geo_kerr_handover_radius(point->position.spacetime.hole)
                              : 0;
  return geo_position_crossing_axes(point->position, parallel_frame(geodesic, point), handover);
}

static GeoLorentz gyroscope_frame(const GeoFlight *flight, const GeoFlightPoint *point) {
  const GeoGeodesic *geodesic = geo_flight_geodesic(flight);
  const GeoFlightPoint start = geo_flight_at(flight, 0);
  const GeoLorentz mounting = geo_lorentz_compose(geo_lorentz_inverse(parallel_frame(geodesic, &start)),
                                                  inward_frame(geodesic, &start));
  return geo_lorentz_compose(parallel_frame(geodesic, point), mounting);
}

/* Where the camera looks to see something that goes along the four-vector `motion` come towards it. */
static void find_source(GeoLorentz frame, const double motion[4], double direction[3]) {
  double seen[4];
  geo_lorentz_apply(geo_lorentz_inverse(frame), motion, seen);
  for (int i = 0; i < 3; i++)
    direction[i] = -seen[i + 1];
}

double geo_flight_bank(const GeoGeodesic *geodesic, const GeoFlightPoint *point) {
  const double a = point->position.spacetime.hole.spin;
  if (pow(geodesic->tangential_momentum, 2) <= 2 * a * a * fabs(geodesic->potential.c[0]))
    return 0;
  return atan2(point->north, point->east) - geodesic->initial.heading;
}

/* Undoes aberration, by the least turn that centres the light which comes straight up from the hole. */
static GeoLorentz hole_frame(GeoLorentz motion, double bank) {
  const GeoLorentz frame = geo_lorentz_boost_part(motion);
  double hole[3];
  find_source(frame, (double[]){1, -1, 0, 0}, hole);
  const double side = atan2(hole[2], hole[1]);
  const GeoLorentz level = then_rotate(frame, 0, 0, -side);
  return then_rotate(level, atan2(hypot(hole[1], hole[2]), hole[0]), 0, side - bank);
}

/* Ahead is where things at rest against the stars come from. The camera turns there in its plane of travel.
 */
static GeoLorentz path_frame(const GeoGeodesic *geodesic, const GeoFlightPoint *point) {
  const double heading = geodesic->initial.heading;
  const GeoLorentz level =
      hole_frame(moving_frame(geodesic, point), geo_flight_bank(geodesic, point) + heading);
  double rest[4], ahead[3];
  geo_position_measure(point->position, geodesic->coordinates, (double[]){1, 0, 0, 0}, rest);
  find_source(level, rest, ahead);
  if (hypot(ahead[0], hypot(ahead[1], ahead[2])) < 1e-12)
    return then_rotate(level, 0, 0, heading);
  return then_rotate(level, atan2(ahead[1], ahead[0]), atan2(ahead[2], hypot(ahead[0], ahead[1])), heading);
}

static gboolean set_frame(GeoPose *pose, const GeoFlight *flight, const GeoCamSrcSettings *settings,
                          const GeoFlightPoint *point, GError **error) {
  const GeoGeodesic *geodesic = geo_flight_geodesic(flight);
  const GeoFacing facing = settings->motion.facing;
  pose->frame = inward_frame(geodesic, point);
  if (settings->source.camera.observer != GEO_OBSERVER_AUTO &&
      settings->source.camera.observer != GEO_OBSERVER_PATH &&
      !geo_pose_set_observer(pose, &settings->source.camera, error))
    return FALSE;
  if (facing == GEO_FACING_INWARD)
    return TRUE;

  geo_pose_make_regular(pose, &point->position.spacetime);
  const GeoLorentz turned = facing == GEO_FACING_HOLE
                                ? hole_frame(pose->frame, geo_flight_bank(geodesic, point))
                            : facing == GEO_FACING_PATH ? path_frame(geodesic, point)
                                                        : gyroscope_frame(flight, point);
  memcpy(pose->frame.orientation, turned.orientation, sizeof turned.orientation);
  return TRUE;
}

gboolean geo_flight_pose(const GeoFlight *flight, const GeoCamSrcSettings *settings,
                         const GeoFlightPoint *point, GeoPose *pose, GError **error) {
  const GeoKerrNewman hole = settings->source.camera.spacetime.hole;
  GeoCameraSettings start = settings->source.camera;
  start.observer = GEO_OBSERVER_FREEFALL;
  if (!geo_pose_from_settings(&start, 0, NULL, pose, error))
    return FALSE;

  geo_pose_make_regular(pose, &point->position.spacetime);
  pose->time += point->time;
  pose->r = point->position.r;
  pose->theta = point->position.theta;
  pose->phi += point->azimuth;
  if (!set_frame(pose, flight, settings, point, error))
    return FALSE;
  if (settings->motion.kind != GEO_MOTION_PLUNGE) {
    geo_pose_set_coordinates(pose, hole, settings->source.camera.coordinates);
    geo_pose_set_reference(pose, hole, GEO_REFERENCE_ZAMO);
  }
  return TRUE;
}
