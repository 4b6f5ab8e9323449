#include "elements/camera/programme.h"

#include "elements/camera/flight_pose.h"

#include <string.h>

/* Half the interval over which the slope of a control curve is measured. */
#define SLOPE_SECONDS 1e-4

void geo_programme_clear(GeoProgramme *programme) {
  g_clear_pointer(&programme->flight, geo_flight_free);
}

static GeoShot follow_curves(const GeoFrameRequest *request, double seconds) {
  GeoShot shot;
  geo_request_settings_at(request, seconds, &shot);
  return shot;
}

static GeoShot shot_at(const GeoFrameRequest *request, int instant) {
  return follow_curves(request, geo_request_seconds(request, instant));
}

static gboolean prepare(GeoProgramme *programme, const GeoShot *shot, GError **error) {
  if (!geo_shot_check(shot, error))
    return FALSE;
  if (!geo_shot_is_flight(shot))
    return TRUE;
  const GeoLaunch launch = geo_launch_of(shot);
  const GeoLaunch *planned = programme->flight ? &geo_flight_geodesic(programme->flight)->launch : NULL;
  // NOLINTNEXTLINE(*-memory-comparison,cert-*): only equal bits make a flight reusable
  if (planned && memcmp(&launch, planned, sizeof launch) == 0)
    return TRUE;
  geo_programme_clear(programme);
  programme->flight = geo_flight_new(&launch, error);
  return programme->flight != NULL;
}

/* These two need the shot prepared. */
static double length_in_seconds(const GeoProgramme *programme, const GeoShot *shot) {
  if (shot->programme.duration > 0)
    return shot->programme.duration;
  return geo_shot_is_flight(shot)
             ? geo_flight_length(programme->flight) / fabs(shot->source.camera.time_scale)
             : INFINITY;
}

static double flight_clock(const GeoProgramme *programme, const GeoShot *shot, double seconds) {
  const double length = geo_flight_length(programme->flight), duration = shot->programme.duration;
  return duration > 0 && isfinite(length) ? seconds / duration * length
                                          : seconds * shot->source.camera.time_scale;
}

gboolean geo_programme_count(GeoProgramme *programme, const GeoFrameRequest *request, gint64 *count,
                             GError **error) {
  const GeoShot shot = shot_at(request, GEO_CAMERA_MIDDLE);
  if (!prepare(programme, &shot, error))
    return FALSE;
  *count = geo_frames_before(request->rate,
                             shot.source.end == GEO_END_EOS ? length_in_seconds(programme, &shot) : INFINITY);
  return TRUE;
}

static double turn_rate(const GeoShot *shot) {
  return shot->programme.motion == GEO_MOTION_TURNTABLE ? shot->programme.turn_rate : 0;
}

/* The turntable's motion, and what the control curves add to it. `seconds` is the programme's time. */
static GeoPath measure_path(const GeoFrameRequest *request, int instant, const GeoShot *shot,
                            double seconds) {
  const double now = geo_request_seconds(request, instant);
  const double earlier = fmax(now - SLOPE_SECONDS, 0), span = 2 * SLOPE_SECONDS;
  const GeoShot from = follow_curves(request, earlier), to = follow_curves(request, earlier + span);
  const double turned =
      to.source.camera.azimuth - from.source.camera.azimuth + (turn_rate(&to) - turn_rate(&from)) * seconds;
  return (GeoPath){.distance_rate = (to.source.camera.distance - from.source.camera.distance) / span,
                   .inclination_rate = (to.source.camera.inclination - from.source.camera.inclination) / span,
                   .azimuth_rate = turn_rate(shot) + turned / span};
}

static double turned_azimuth(const GeoShot *shot, double seconds) {
  return remainder(shot->source.camera.azimuth, 360) + remainder(turn_rate(shot) * seconds, 360);
}

static gboolean make_pose(GeoProgramme *programme, const GeoFrameRequest *request, int instant, GeoShot *shot,
                          double seconds, GeoPose *pose, GError **error) {
  if (!prepare(programme, shot, error))
    return FALSE;
  if (geo_shot_is_flight(shot))
    return geo_flight_pose(programme->flight, shot, flight_clock(programme, shot, seconds), pose, error);
  const GeoPath path = shot->source.camera.observer == GEO_OBSERVER_PATH
                           ? measure_path(request, instant, shot, seconds)
                           : (GeoPath){0};
  shot->source.camera.azimuth = turned_azimuth(shot, seconds);
  return geo_pose_from_settings(&shot->source.camera, seconds, &path, pose, error);
}

/* The spacetime is the same at every time and azimuth, so a turntable's poses differ in nothing else. */
static GeoPose turn_pose(GeoPose pose, const GeoShot *shot, double seconds) {
  pose.time = shot->source.camera.start_time + shot->source.camera.time_scale * seconds;
  pose.phi = remainder(turned_azimuth(shot, seconds), 360) * GEO_DEGREE;
  return pose;
}

gboolean geo_programme_make(GeoProgramme *programme, const GeoFrameRequest *request, GeoCamera *camera,
                            GError **error) {
  const GeoShot middle = shot_at(request, GEO_CAMERA_MIDDLE);
  if (!prepare(programme, &middle, error))
    return FALSE;
  double seconds[GEO_CAMERA_INSTANTS];
  geo_programme_seconds(request->rate, request->frame, length_in_seconds(programme, &middle),
                        middle.source.end, seconds);
  const GeoSteering steering =
      geo_request_steering(request, &middle.source.camera, geo_shot_is_flight(&middle));

  /* From the middle outwards. An outer instant that is impossible repeats its neighbour: it only serves
   * motion blur, and the frame that reaches such a pose will report it. */
  static const int order[GEO_CAMERA_INSTANTS] = {2, 1, 3, 0, 4};
  GeoPose poses[GEO_CAMERA_INSTANTS];
  const gboolean only_turns =
      !geo_shot_is_flight(&middle) && !gst_object_has_active_control_bindings(request->source);
  for (int n = 0; n < GEO_CAMERA_INSTANTS; n++) {
    const int i = order[n];
    GeoShot shot = shot_at(request, i);
    geo_camera_settings_share(&shot.source.camera, &middle.source.camera);
    shot.programme.motion = middle.programme.motion;
    shot.programme.facing = middle.programme.facing;
    geo_steering_apply(&steering, &shot.source.camera);
    if (n > 0 && only_turns) {
      poses[i] = turn_pose(poses[GEO_CAMERA_MIDDLE], &shot, seconds[i]);
      continue;
    }
    if (make_pose(programme, request, i, &shot, seconds[i], &poses[i], n == 0 ? error : NULL))
      continue;
    if (n == 0)
      return FALSE;
    poses[i] = poses[i < GEO_CAMERA_MIDDLE ? i + 1 : i - 1];
  }
  geo_camera_assemble(&middle.source.camera, poses, camera);
  return TRUE;
}
