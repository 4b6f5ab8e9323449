#include "elements/programme/planner.h"

#include "elements/keyframes/choices.h"
#include "elements/keyframes/evaluate.h"
#include "elements/motion/flight_pose.h"
#include "elements/programme/laid_keys.h"

#include <string.h>

// NOLINTNEXTLINE(*-memory-comparison,cert-*): only equal bits make a plan reusable
#define SAME_BITS(one, other) (memcmp(one, other, sizeof *(one)) == 0)

void geo_motion_planner_clear(GeoMotionPlanner *planner) {
  g_clear_pointer(&planner->keys, geo_timeline_free);
  g_clear_pointer(&planner->flight, geo_flight_free);
  g_clear_pointer(&planner->journey, geo_journey_free);
  g_clear_pointer(&planner->journey_file, geo_journey_file_free);
  planner->is_prepared = FALSE;
}

gboolean geo_motion_planner_open(GeoMotionPlanner *planner, const GeoCamSrcSettings *settings,
                                 gboolean has_curves, GError **error) {
  geo_motion_planner_clear(planner);
  if (settings->motion.journey &&
      !(planner->journey_file = geo_journey_file_read(settings->motion.journey, error)))
    return FALSE;
  return !settings->motion.keyframes || (planner->keys = geo_laid_keys_read(settings, has_curves, error));
}

static gboolean plan_flight(GeoMotionPlanner *planner, const GeoCamSrcSettings *settings, GError **error) {
  const GeoInitialConditions initial = geo_initial_conditions_of(settings);
  if (planner->flight && SAME_BITS(&initial, &geo_flight_geodesic(planner->flight)->initial))
    return TRUE;
  g_clear_pointer(&planner->flight, geo_flight_free);
  planner->flight = geo_flight_new(&initial, error);
  return planner->flight != NULL;
}

static gboolean plan_journey(GeoMotionPlanner *planner, const GeoCamSrcSettings *settings, GError **error) {
  if (planner->journey && geo_journey_suits(planner->journey, settings))
    return TRUE;
  g_clear_pointer(&planner->journey, geo_journey_free);
  planner->journey = geo_journey_new(planner->journey_file, settings, error);
  return planner->journey != NULL;
}

static gboolean has_fixed_path(const GeoMotionPlanner *planner, const GeoCamSrcSettings *settings) {
  return planner->journey_file || geo_camsrc_is_flight(settings);
}

static gboolean prepare(GeoMotionPlanner *planner, const GeoCamSrcSettings *settings, GError **error) {
  if (planner->is_prepared && SAME_BITS(settings, &planner->prepared))
    return TRUE;
  memcpy(&planner->prepared, settings, sizeof *settings);
  planner->is_prepared = geo_camsrc_settings_check(settings, error) &&
                         (!planner->keys || geo_laid_keys_check(planner->keys, settings, error)) &&
                         (!has_fixed_path(planner, settings) ||
                          (planner->journey_file ? plan_journey : plan_flight)(planner, settings, error));
  return planner->is_prepared;
}

/* The settings at one time, with the keys laid over them. */
typedef struct {
  GeoCamSrcSettings settings;
  GeoKeyedInstant keyed; /* for its path and orientation */
  double seconds;        /* from geo_playback_seconds() */
  double proper_time;    /* of a flight, once it has a pose */
} Instant;

static double turn_rate(const GeoCamSrcSettings *settings) {
  return settings->motion.kind == GEO_MOTION_TURNTABLE ? settings->motion.turn_rate : 0;
}

/* Curves follow the stream's time, and keys the programme's. */
static void find_instant(const GeoMotionPlanner *planner, const GeoFrameRequest *request,
                         double stream_seconds, double key_seconds, Instant *instant) {
  geo_request_settings_at(request, stream_seconds, &instant->settings);
  instant->keyed = (GeoKeyedInstant){instant->settings.source.camera};
  instant->seconds = key_seconds;
  if (planner->keys || instant->keyed.settings.observer == GEO_OBSERVER_PATH) {
    GeoCamSrcSettings slopes;
    geo_request_slopes_at(request, stream_seconds, &slopes);
    slopes.motion.kind = instant->settings.motion.kind;
    instant->keyed.path = (GeoPath){slopes.source.camera.distance, slopes.source.camera.inclination,
                                    slopes.source.camera.azimuth + turn_rate(&instant->settings) +
                                        turn_rate(&slopes) * key_seconds};
  }
  if (planner->keys)
    geo_timeline_apply(planner->keys, key_seconds, &instant->keyed);
  instant->settings.source.camera = instant->keyed.settings;
}

/* These need prepare() to have seen the settings. */
static double length_in_seconds(const GeoMotionPlanner *planner, const GeoCamSrcSettings *settings) {
  if (settings->motion.duration > 0)
    return settings->motion.duration;
  if (planner->journey)
    return geo_journey_length(planner->journey);
  return geo_camsrc_is_flight(settings)
             ? geo_laid_keys_seconds(planner->keys, fabs(settings->source.camera.time_scale),
                                     geo_flight_length(planner->flight))
             : INFINITY;
}

static gboolean fly(const GeoMotionPlanner *planner, Instant *instant, GeoPose *pose, GError **error) {
  const GeoCamSrcSettings *settings = &instant->settings;
  const double duration = settings->motion.duration, seconds = instant->seconds;
  const double length =
      planner->journey ? geo_journey_length(planner->journey) : geo_flight_length(planner->flight);
  const double clock =
      duration > 0 && isfinite(length) ? seconds / duration * length
      : planner->journey               ? seconds
                         : geo_laid_keys_elapsed(planner->keys, settings->source.camera.time_scale, seconds);
  if (planner->journey) {
    const GeoLegPoint point = geo_journey_at(planner->journey, clock);
    instant->proper_time = point.proper_time;
    *pose = point.pose;
    return TRUE;
  }
  const GeoFlightPoint point = geo_flight_at(planner->flight, clock);
  instant->proper_time = point.proper_time;
  return geo_flight_pose(planner->flight, settings, &point, pose, error);
}

static gboolean measure(GeoMotionPlanner *planner, const GeoFrameRequest *request, double *length,
                        GError **error) {
  const double now = geo_request_seconds(request, GEO_CAMERA_MIDDLE);
  Instant instant;
  find_instant(planner, request, now, now, &instant);
  if (!prepare(planner, &instant.settings, error))
    return FALSE;
  *length = length_in_seconds(planner, &instant.settings);
  return TRUE;
}

gboolean geo_motion_planner_count(GeoMotionPlanner *planner, const GeoFrameRequest *request, gint64 *count,
                                  GError **error) {
  double length;
  if (!measure(planner, request, &length, error))
    return FALSE;
  *count = geo_frames_before(request->rate, request->settings->end == GEO_END_EOS ? length : INFINITY);
  return TRUE;
}

static double turned_azimuth(const GeoCamSrcSettings *settings, double seconds) {
  return remainder(settings->source.camera.azimuth, 360) + remainder(turn_rate(settings) * seconds, 360);
}

static gboolean make_pose(GeoMotionPlanner *planner, Instant *instant, GeoPose *pose, GError **error) {
  const GeoCamSrcSettings *settings = &instant->settings;
  GeoKeyedInstant *keyed = &instant->keyed;
  keyed->settings = settings->source.camera;
  if (!prepare(planner, settings, error))
    return FALSE;
  if (!has_fixed_path(planner, settings)) {
    keyed->settings.azimuth = turned_azimuth(settings, instant->seconds);
    return planner->keys
               ? geo_timeline_pose(planner->keys, instant->seconds, keyed, pose, error)
               : geo_pose_from_settings(&keyed->settings, instant->seconds, &keyed->path, pose, error);
  }
  if (!fly(planner, instant, pose, error))
    return FALSE;
  geo_pose_aim(pose, &keyed->settings, geo_keyed_instant_turn(keyed));
  return TRUE;
}

static gboolean is_general(const GeoCamSrcSettings *settings) {
  return geo_metric_has(settings->source.camera.spacetime.metric, GEO_TRAIT_GENERAL);
}

/* Where the spacetime is the same at every time and azimuth, a turntable's poses differ in nothing else. */
static GeoPose turn_pose(GeoPose pose, const GeoCamSrcSettings *settings, double seconds) {
  pose.time = settings->source.camera.start_time + settings->source.camera.time_scale * seconds;
  pose.phi = remainder(turned_azimuth(settings, seconds), 360) * GEO_DEGREE;
  return pose;
}

/* From the middle outwards. An instant that is impossible repeats its neighbour: it only serves motion blur,
 * and the frame that reaches such a pose will report it. */
static void make_outer_poses(GeoMotionPlanner *planner, const GeoFrameRequest *request,
                             const GeoCamSrcSettings *middle, const GeoSteering *steering,
                             const double seconds[GEO_CAMERA_INSTANTS], GeoPose poses[GEO_CAMERA_INSTANTS]) {
  static const int order[GEO_CAMERA_INSTANTS - 1] = {1, 3, 0, 4};
  const gboolean only_turns = !has_fixed_path(planner, middle) && !planner->keys && !is_general(middle) &&
                              !gst_object_has_active_control_bindings(request->source);
  /* The shutter never blurs across a cut. */
  const gboolean has_cuts = planner->keys && !geo_timeline_is_continuous(planner->keys);
  for (guint n = 0; n < G_N_ELEMENTS(order); n++) {
    const int i = order[n];
    if (only_turns) {
      poses[i] = turn_pose(poses[GEO_CAMERA_MIDDLE], middle, seconds[i]);
      continue;
    }
    Instant instant;
    find_instant(planner, request, geo_request_seconds(request, i), seconds[has_cuts ? GEO_CAMERA_MIDDLE : i],
                 &instant);
    instant.seconds = seconds[i];
    geo_camera_settings_share(&instant.settings.source.camera, &middle->source.camera);
    instant.settings.motion.kind = middle->motion.kind;
    instant.settings.motion.facing = middle->motion.facing;
    geo_steering_apply(steering, &instant.settings.source.camera);
    if (!make_pose(planner, &instant, &poses[i], NULL))
      poses[i] = poses[i < GEO_CAMERA_MIDDLE ? i + 1 : i - 1];
  }
}

gboolean geo_motion_planner_make(GeoMotionPlanner *planner, const GeoFrameRequest *request, GeoCamera *camera,
                                 GError **error) {
  double length, seconds[GEO_CAMERA_INSTANTS];
  if (!measure(planner, request, &length, error))
    return FALSE;
  geo_playback_seconds(request->rate, request->frame, length, request->settings->end, seconds);
  Instant middle = {.proper_time = NAN};
  find_instant(planner, request, geo_request_seconds(request, GEO_CAMERA_MIDDLE), seconds[GEO_CAMERA_MIDDLE],
               &middle);
  GeoCameraSettings *settings = &middle.settings.source.camera;
  const gboolean flies = has_fixed_path(planner, &middle.settings);
  const GeoSteering steering = geo_request_steering(request, settings, flies);
  geo_steering_apply(&steering, settings);

  GeoPose poses[GEO_CAMERA_INSTANTS];
  if (!make_pose(planner, &middle, &poses[GEO_CAMERA_MIDDLE], error))
    return planner->keys && geo_timeline_prefix_location(planner->keys, middle.seconds, error);
  make_outer_poses(planner, request, &middle.settings, &steering, seconds, poses);
  geo_camera_assemble(settings, poses, camera);
  *request->spacetime = geo_camera_settings_spacetime(settings);
  if (planner->keys)
    geo_timeline_add_overrides(planner->keys, middle.seconds, camera);
  planner->made = (GeoProgramme){.length = length,
                                 .seconds = middle.seconds,
                                 .proper_time = middle.proper_time,
                                 .clock = flies ? GEO_CLOCK_GIVEN
                                          : planner->keys || is_general(&middle.settings) ||
                                                  geo_request_has_moving_curves(request)
                                              ? GEO_CLOCK_INTEGRATED
                                              : GEO_CLOCK_STEADY};
  return TRUE;
}

typedef struct {
  GeoMotionPlanner *planner;
  const GeoFrameRequest *request;
} Logging;

static gboolean find_moment(gconstpointer data, double seconds, GeoMoment *moment) {
  const Logging *logging = data;
  const GeoTimeline *keys = logging->planner->keys;
  Instant instant;
  GeoCamSrcSettings all_slopes;
  find_instant(logging->planner, logging->request, seconds, seconds, &instant);
  geo_request_slopes_at(logging->request, seconds, &all_slopes);
  const GeoCameraSettings *settings = &instant.settings.source.camera, *slopes = &all_slopes.source.camera;
  moment->spacetime = geo_camera_settings_spacetime(settings);
  moment->time_scale = keys ? geo_timeline_scene_rate(keys, seconds, settings, slopes)
                            : settings->time_scale + slopes->start_time + slopes->time_scale * seconds;
  return make_pose(logging->planner, &instant, &moment->pose, NULL);
}

static double next_key(gconstpointer data, double seconds) {
  const GeoTimeline *keys = ((const Logging *)data)->planner->keys;
  return keys ? geo_timeline_next_key(keys, 0, seconds) : INFINITY;
}

void geo_motion_planner_log(GeoMotionPlanner *planner, const GeoFrameRequest *request,
                            const GeoCamera *camera, GstBuffer *buffer) {
  const Logging logging = {planner, request};
  GeoProgramme programme = planner->made;
  programme.moment = find_moment;
  programme.next_corner = next_key;
  programme.data = &logging;
  geo_logbook_write(request->logbook, &programme, camera, buffer);
  if (planner->keys)
    geo_choices_attach(buffer, planner->keys, programme.seconds);
}
