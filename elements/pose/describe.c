#include "elements/pose/describe.h"

#include "elements/pose/clocks.h"
#include "kernels/maths/quaternion.h"

#include <float.h>
#include <string.h>

#define ROUNDING (4 * DBL_EPSILON)

/* The shortest decimal that is within the error that converting the number may have made. */
static double tidy(double number, double error) {
  if (fabs(number) <= error)
    return 0;
  for (int digits = 1; digits < DBL_DIG; digits++) {
    char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    const double rounded = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL);
    if (fabs(rounded - number) <= error)
      return rounded;
  }
  return number;
}

static double tidy_degrees(double angle, double error) {
  return tidy(angle / GEO_DEGREE, error / GEO_DEGREE);
}

static gboolean same_velocity(GeoLorentz one, GeoLorentz other) {
  for (int i = 1; i < 4; i++)
    if (!(fabs(one.velocity[i] - other.velocity[i]) <= 1e-13 * one.velocity[0]))
      return FALSE;
  return TRUE;
}

/* Names the observer, and returns the camera's frame on that observer's axes. */
static GeoLorentz name_observer(const GeoCamera *camera, const GeoSpacetime *spacetime,
                                GeoCameraSettings *settings) {
  const GeoCameraInstant *instant = &camera->instants[GEO_CAMERA_MIDDLE];
  const GeoPosition position = {*spacetime, instant->position[0], instant->position[1], instant->position[2],
                                instant->time};
  GeoLorentz frame = geo_camera_middle_pose(camera).frame;

  const gboolean falls = camera->reference == GEO_REFERENCE_FREEFALL;
  settings->observer = falls ? GEO_OBSERVER_FREEFALL : GEO_OBSERVER_ZAMO;
  if (!geo_position_is_outside(position) || same_velocity(frame, geo_lorentz_boost(0, 0, 0)))
    return frame;

  const GeoLorentz faller = geo_position_free_faller(position);
  const GeoLorentz on_zamo = falls ? geo_lorentz_compose(faller, frame) : frame;
  const GeoLorentz named[] = {[GEO_OBSERVER_ZAMO] = geo_lorentz_boost(0, 0, 0),
                              [GEO_OBSERVER_STATIC] = geo_position_static_observer(position),
                              [GEO_OBSERVER_FREEFALL] = faller};
  for (int observer = GEO_OBSERVER_ZAMO; observer <= GEO_OBSERVER_FREEFALL; observer++)
    if (same_velocity(on_zamo, named[observer])) {
      settings->observer = observer;
      memcpy(frame.orientation, on_zamo.orientation, sizeof frame.orientation);
      memcpy(frame.velocity, named[GEO_OBSERVER_ZAMO].velocity, sizeof frame.velocity);
      break;
    }
  return frame;
}

GstStructure *geo_camera_describe(const GeoCamera *camera, const GeoSpacetime *whole) {
  const GeoCameraInstant *instant = &camera->instants[GEO_CAMERA_MIDDLE];
  GeoCameraSettings settings;
  geo_settings_init(&geo_camera_parameters, &settings);
  settings.spacetime.metric = (gint)camera->metric;
  const GeoSpacetime spacetime = whole ? *whole : geo_camera_spacetime(camera);
  settings.spacetime.hole = spacetime.hole;
  for (guint i = 0; i < GEO_METRIC_PARAMETERS; i++)
    if (geo_metric_has_parameter(settings.spacetime.metric, i))
      settings.spacetime.parameters[i] = spacetime.parameters[i];
  if (geo_metric_has(camera->metric, GEO_TRAIT_TWO_HOLES))
    settings.spacetime.binary = spacetime.binary;
  g_autofree char *assignments =
      spacetime.formulas ? geo_formulas_assignments(spacetime.formulas, spacetime.values) : NULL;
  settings.metric_text = spacetime.formulas ? (char *)geo_formulas_text(spacetime.formulas) : NULL;
  settings.metric_parameters = assignments && *assignments ? assignments : NULL;
  settings.coordinates = (gint)camera->coordinates;
  settings.projection = (gint)camera->projection;
  settings.stereo = (gint)camera->stereo;
  settings.eye_separation = camera->eye_separation;
  settings.start_time = instant->time;
  settings.distance = instant->position[0];
  settings.inclination = tidy_degrees(instant->position[1], ROUNDING * instant->position[1]);
  settings.azimuth = tidy_degrees(instant->position[2], ROUNDING * M_PI);
  if (geo_projection_is_screen(camera->projection))
    settings.plane_width = instant->field;
  else
    settings.fov = tidy_degrees(instant->field, ROUNDING * instant->field);

  const GeoLorentz frame = name_observer(camera, &spacetime, &settings);
  for (int i = 0; i < 3; i++)
    settings.velocity[i] = tidy(frame.velocity[i + 1] / frame.velocity[0], ROUNDING);
  double yaw, pitch, roll;
  geo_quaternion_to_angles(frame.orientation, &yaw, &pitch, &roll);
  settings.yaw = tidy_degrees(yaw, ROUNDING * M_PI);
  settings.pitch = tidy_degrees(pitch, ROUNDING * M_PI);
  settings.roll = tidy_degrees(roll, ROUNDING * M_PI);
  return geo_settings_describe(&geo_camera_parameters, &settings, "geodesiccamsrc");
}
