#include "elements/pose/pose.h"

#include "kernels/api/error.h"

#include <string.h>

/* Reduced first, since degrees reduce exactly and radians do not. */
static double radians(double degrees) {
  return remainder(degrees, 360) * GEO_DEGREE;
}

GeoPosition geo_pose_position(const GeoPose *pose, GeoKerrNewman hole) {
  return geo_kerr_position(hole, pose->r, pose->theta);
}

static GeoPosition position_in_settings(const GeoPose *pose, const GeoCameraSettings *settings) {
  return (GeoPosition){geo_camera_settings_spacetime(settings), pose->r, pose->theta, pose->phi, pose->time};
}

void geo_pose_set_coordinates(GeoPose *pose, GeoKerrNewman hole, GeoCoordinates coordinates) {
  if (pose->coordinates == coordinates)
    return;
  const double sign = coordinates == GEO_COORDINATES_INGOING ? 1 : -1;
  pose->time += sign * geo_kerr_ingoing_time(hole, pose->r);
  pose->phi += sign * geo_kerr_ingoing_azimuth(hole, pose->r);
  pose->coordinates = coordinates;
}

void geo_pose_set_reference(GeoPose *pose, GeoKerrNewman hole, GeoReference reference) {
  if (pose->reference == reference)
    return;
  const GeoLorentz faller = geo_position_free_faller(geo_pose_position(pose, hole));
  pose->frame = geo_lorentz_compose(reference == GEO_REFERENCE_ZAMO ? faller : geo_lorentz_inverse(faller),
                                    pose->frame);
  pose->reference = reference;
}

void geo_pose_make_regular(GeoPose *pose, const GeoSpacetime *spacetime) {
  if (!geo_metric_has(spacetime->metric, GEO_TRAIT_INGOING_CHART))
    return;
  geo_pose_set_coordinates(pose, spacetime->hole, GEO_COORDINATES_INGOING);
  geo_pose_set_reference(pose, spacetime->hole, GEO_REFERENCE_FREEFALL);
}

gboolean geo_pose_set_observer(GeoPose *pose, const GeoCameraSettings *settings, GError **error) {
  const GeoPosition position = position_in_settings(pose, settings);
  const gboolean falls = settings->observer == GEO_OBSERVER_FREEFALL;
  const gboolean rests = settings->observer == GEO_OBSERVER_STATIC;
  if (!falls && !geo_position_is_outside(position))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "distance=%s is not outside the horizon at %s M, so observer=%s cannot hover there: "
                    "use observer=freefall",
                    GEO_NUMBER_TEXT(position.r),
                    GEO_NUMBER_TEXT(geo_kerr_outer_horizon(position.spacetime.hole)),
                    rests ? "static" : "zamo");
  /* Only Kerr-Newman's cameras may cross the horizon, and so need the free-faller as their reference. */
  pose->reference = falls && geo_metric_has(position.spacetime.metric, GEO_TRAIT_INGOING_CHART)
                        ? GEO_REFERENCE_FREEFALL
                        : GEO_REFERENCE_ZAMO;
  pose->frame = rests                                            ? geo_position_static_observer(position)
                : falls && pose->reference == GEO_REFERENCE_ZAMO ? geo_position_free_faller(position)
                                                                 : geo_lorentz_boost(0, 0, 0);
  if (rests && geo_position_is_general(position) && !isfinite(pose->frame.velocity[0]))
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "observer=static cannot exist at distance=%s inclination=%s, where g_tt is not negative. Use "
        "observer=auto",
        GEO_NUMBER_TEXT(position.r), GEO_NUMBER_TEXT(position.theta / GEO_DEGREE));
  if (rests && !(position.r > geo_position_static_limit(position) && isfinite(pose->frame.velocity[0])))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "observer=static cannot exist in the ergosphere: at inclination=%s, distance=%s must be "
                    "over %s M. Use observer=zamo",
                    GEO_NUMBER_TEXT(position.theta / GEO_DEGREE), GEO_NUMBER_TEXT(position.r),
                    GEO_NUMBER_TEXT(geo_position_static_limit(position)));
  return TRUE;
}

static gboolean follow_path(GeoPose *pose, const GeoCameraSettings *settings, double seconds,
                            const GeoPath *path, GError **error) {
  const GeoPosition position = position_in_settings(pose, settings);
  const gboolean moves = path->distance_rate != 0 || path->inclination_rate != 0 || path->azimuth_rate != 0;
  const double rates[4] = {moves ? settings->time_scale : 1, path->distance_rate,
                           path->inclination_rate * GEO_DEGREE, path->azimuth_rate * GEO_DEGREE};
  double local[4];
  geo_position_measure(position, pose->coordinates, rates, local);
  const double length = hypot(local[1], hypot(local[2], local[3]));
  if (!(length < local[0]))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "observer=path: at time %s s and distance=%s the path is faster than light with "
                    "time-scale=%s. %s",
                    GEO_NUMBER_TEXT(seconds), GEO_NUMBER_TEXT(position.r),
                    GEO_NUMBER_TEXT(settings->time_scale),
                    position.r > geo_position_static_limit(position)
                        ? "Slow the path or raise time-scale"
                        : "This close, it must turn with the hole, and inside the horizon it must fall");
  pose->frame = geo_lorentz_along(local);
  if (pose->coordinates == GEO_COORDINATES_INGOING) {
    pose->reference = GEO_REFERENCE_FREEFALL;
    pose->frame =
        geo_position_crossing_axes(position, pose->frame, geo_kerr_handover_radius(position.spacetime.hole));
  }
  return TRUE;
}

void geo_pose_aim(GeoPose *pose, const GeoCameraSettings *settings, const double *orientation) {
  const double *v = settings->velocity, speed = hypot(v[0], hypot(v[1], v[2]));
  const double gamma = 1 / sqrt((1 - speed) * (1 + speed));
  GeoLorentz turn =
      geo_lorentz_rotation(radians(settings->yaw), radians(settings->pitch), radians(settings->roll));
  if (orientation)
    memcpy(turn.orientation, orientation, sizeof turn.orientation);
  turn = geo_lorentz_compose(turn, geo_lorentz_rotation(0, radians(settings->tilt), 0));
  pose->frame = geo_lorentz_compose(pose->frame, geo_lorentz_boost(gamma * v[0], gamma * v[1], gamma * v[2]));
  pose->frame = geo_lorentz_compose(pose->frame, turn);
  pose->field = geo_camera_fov(settings) * GEO_DEGREE;
}

static gboolean check_distance(GeoPosition position, const GeoCameraSettings *settings, GError **error) {
  if (geo_position_is_general(position))
    return geo_position_normal_frame(position, &(GeoNormalFrame){0}, error);
  if (!geo_metric_has(position.spacetime.metric, GEO_TRAIT_INGOING_CHART))
    return geo_position_is_outside(position) ||
           GEO_FAIL(error, GEO_ERROR_SETTINGS, "distance=%s must be outside the horizon at %s M in metric=%s",
                    GEO_NUMBER_TEXT(position.r), GEO_NUMBER_TEXT(geo_position_horizon(position)),
                    geo_camera_metric_name(settings));
  const double inner = geo_kerr_inner_horizon(position.spacetime.hole);
  return position.r > inner ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS, "distance=%s must be outside the %s at %s M",
                  GEO_NUMBER_TEXT(position.r), inner > 0 ? "inner horizon" : "singularity",
                  GEO_NUMBER_TEXT(inner));
}

gboolean geo_pose_from_settings(const GeoCameraSettings *settings, double seconds, const GeoPath *path,
                                GeoPose *pose, GError **error) {
  return geo_pose_at_scene_time(settings, seconds, settings->start_time + settings->time_scale * seconds,
                                path, pose, error);
}

gboolean geo_pose_at_scene_time(const GeoCameraSettings *settings, double seconds, double scene_time,
                                const GeoPath *path, GeoPose *pose, GError **error) {
  static const GeoPath at_rest;
  if (!geo_camera_settings_check(settings, error))
    return FALSE;
  path = path ? path : &at_rest;
  *pose = (GeoPose){.time = scene_time,
                    .r = settings->distance,
                    .theta = settings->inclination * GEO_DEGREE,
                    .phi = radians(settings->azimuth)};
  if (geo_projection_is_screen(settings->projection)) {
    pose->r = GEO_CAMERA_MAX_DISTANCE;
    pose->frame = geo_lorentz_rotation(0, 0, radians(settings->roll));
    pose->field = settings->plane_width;
    return TRUE;
  }

  const GeoPosition position = position_in_settings(pose, settings);
  if (!check_distance(position, settings, error))
    return FALSE;
  pose->coordinates = geo_position_is_outside(position) ? settings->coordinates : GEO_COORDINATES_INGOING;
  if (settings->observer == GEO_OBSERVER_PATH ? !follow_path(pose, settings, seconds, path, error)
                                              : !geo_pose_set_observer(pose, settings, error))
    return FALSE;
  geo_pose_aim(pose, settings, path->orientation);
  return TRUE;
}

/* Keeps the azimuth and the quaternion's sign next to the middle instant's, so that instants interpolate. */
static GeoCameraInstant make_instant(const GeoPose *pose, const GeoPose *middle) {
  const double centre = remainder(middle->phi, 2 * M_PI);
  GeoCameraInstant instant = {
      .time = pose->time,
      .position = {pose->r, pose->theta, centre + remainder(pose->phi - middle->phi, 2 * M_PI)},
      .field = pose->field};
  double agreement = 0;
  for (int i = 0; i < 4; i++)
    agreement += pose->frame.orientation[i] * middle->frame.orientation[i];
  for (int i = 0; i < 4; i++) {
    instant.velocity[i] = pose->frame.velocity[i];
    instant.orientation[i] = agreement < 0 ? -pose->frame.orientation[i] : pose->frame.orientation[i];
  }
  return instant;
}

void geo_camera_assemble(const GeoCameraSettings *middle, const GeoPose poses[GEO_CAMERA_INSTANTS],
                         GeoCamera *camera) {
  const GeoSpacetime spacetime = geo_camera_settings_spacetime(middle);
  *camera = (GeoCamera){.magic = GEO_CAMERA_MAGIC,
                        .version = GEO_CAMERA_VERSION,
                        .metric = middle->spacetime.metric,
                        .projection = middle->projection,
                        .stereo = middle->stereo,
                        .spin = spacetime.hole.spin,
                        .charge = spacetime.hole.charge,
                        .eye_separation = middle->eye_separation};
  memcpy(camera->metric_parameters, spacetime.parameters, sizeof camera->metric_parameters);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    if (poses[i].coordinates == GEO_COORDINATES_INGOING)
      camera->coordinates = GEO_COORDINATES_INGOING;
    if (poses[i].reference == GEO_REFERENCE_FREEFALL)
      camera->reference = GEO_REFERENCE_FREEFALL;
  }
  GeoPose alike[GEO_CAMERA_INSTANTS];
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    alike[i] = poses[i];
    geo_pose_set_coordinates(&alike[i], middle->spacetime.hole, camera->coordinates);
    geo_pose_set_reference(&alike[i], middle->spacetime.hole, camera->reference);
  }
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    camera->instants[i] = make_instant(&alike[i], &alike[GEO_CAMERA_MIDDLE]);
}
