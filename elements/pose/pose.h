/* From settings to the camera payload: make a GeoPose for each of a frame's instants, then assemble them. */
#pragma once

#include "elements/pose/observers.h"
#include "elements/settings/camera.h"

typedef struct {
  GeoCoordinates coordinates;
  GeoReference reference;
  double time; /* scene time, M */
  double r, theta, phi;
  GeoLorentz frame; /* on the reference observer's axes */
  double field;
} GeoPose;

/* What a path knows beyond its settings. All zero is a camera at rest, aimed by yaw, pitch and roll. */
typedef struct {
  /* For observer=path: change per second of stream, in M and degrees, in the settings' coordinates. */
  double distance_rate, inclination_rate, azimuth_rate;
  const double *orientation; /* a unit quaternion that replaces yaw, pitch and roll, or NULL */
} GeoPath;

/* The pose at `seconds` of stream time; `path` may be NULL. Checks the settings, and names those at fault.
 * Pass a frame's outer instants through geo_camera_settings_share() first. */
gboolean geo_pose_from_settings(const GeoCameraSettings *settings, double seconds, const GeoPath *path,
                                GeoPose *pose, GError **error);
/* The same, for a scene whose time does not run evenly. */
gboolean geo_pose_at_scene_time(const GeoCameraSettings *settings, double seconds, double scene_time,
                                const GeoPath *path, GeoPose *pose, GError **error);

/* The two halves of the above, for a pose whose position comes from elsewhere. The first sets the reference
 * and frame for observer=zamo, static or freefall. The second adds the extra velocity, the turns and the
 * lens. */
gboolean geo_pose_set_observer(GeoPose *pose, const GeoCameraSettings *settings, GError **error);
void geo_pose_aim(GeoPose *pose, const GeoCameraSettings *settings, const double *orientation);

GeoPosition geo_pose_position(const GeoPose *pose, GeoKerrNewman hole);
/* These restate the same pose. Going back to Boyer-Lindquist or the ZAMO needs it outside the horizon. */
void geo_pose_set_coordinates(GeoPose *pose, GeoKerrNewman hole, GeoCoordinates coordinates);
void geo_pose_set_reference(GeoPose *pose, GeoKerrNewman hole, GeoReference reference);
/* To ingoing coordinates and the free-faller, which serve on both sides of the horizon, if the metric has
 * them. */
void geo_pose_make_regular(GeoPose *pose, const GeoSpacetime *spacetime);

/* Fills the whole payload, with no overrides. Poses that differ in coordinates or reference are restated. */
void geo_camera_assemble(const GeoCameraSettings *middle, const GeoPose poses[GEO_CAMERA_INSTANTS],
                         GeoCamera *camera);
