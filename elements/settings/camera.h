/* The settings that geodesiccamsrc and geodesiccamparse share. Angles are degrees. */
#pragma once

#include "elements/settings/parameters.h"
#include "kernels/api/error.h"
#include "kernels/spacetime/spacetime.h"

#include <math.h>

#define GEO_DEGREE (M_PI / 180)
#define GEO_NARROWEST_PLANE 1e-9
#define GEO_WIDEST_PLANE 1e6

typedef enum {
  GEO_OBSERVER_AUTO,
  GEO_OBSERVER_ZAMO,
  GEO_OBSERVER_STATIC,
  GEO_OBSERVER_FREEFALL,
  GEO_OBSERVER_PATH,
} GeoObserver;

/* Assignment copies it, but for its text, which is only read as properties. */
typedef struct {
  GeoSpacetime spacetime; /* as given: see geo_camera_settings_spacetime() */
  double distance, inclination, azimuth;
  gint coordinates;   /* GeoCoordinates */
  gint observer;      /* GeoObserver */
  double velocity[3]; /* forward, right and up, past the observer */
  double yaw, pitch, roll, tilt;
  gint projection; /* GeoProjection */
  double fov, plane_width;
  gint stereo; /* GeoStereo */
  double eye_separation;
  double time_scale, start_time;
  char *metric_location, *metric_text, *metric_parameters; /* a source puts what they say in `spacetime` */
} GeoCameraSettings;

extern const GeoParameterTable geo_camera_parameters;

/* With only the numbers that the metric has. */
GeoSpacetime geo_camera_settings_spacetime(const GeoCameraSettings *settings);
const char *geo_camera_metric_name(const GeoCameraSettings *settings);
/* Whether the setting only aims the camera or shapes its lens, and so changes neither its path nor its clock.
 */
gboolean geo_camera_setting_is_of_view(const char *name);
gboolean geo_camera_setting_is_of_binary(const GeoParameter *row);
/* In degrees, with fov=0 resolved. */
double geo_camera_fov(const GeoCameraSettings *settings);
/* Checks each range, and what does not depend on where the camera is. */
gboolean geo_camera_settings_check(const GeoCameraSettings *settings, GError **error);
/* Gives one of a frame's instants the settings that the payload holds only once. */
void geo_camera_settings_share(GeoCameraSettings *instant, const GeoCameraSettings *middle);
