/* Builds camera buffers from poses, in the terms of geodesiccamsrc's properties. For C and C++; it needs only
 * the maths library. The tracer checks the result. See doc/embedding.md. */
#pragma once

#include "geodesic-camera.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Lengths and times are in M, and angles in degrees. Whatever is left out is 0. */
typedef struct {
  double time; /* the scene's, which sets how far the disk has turned */
  double distance, inclination, azimuth;
  double yaw, pitch, roll;
  double fov;         /* 0 is 60 in perspective and 180 in fisheye */
  double plane_width; /* in place of fov with GEO_PROJECTION_PLANE and _POLAR */
  /* Shares of the speed of light, past the camera's reference observer. */
  double velocity_forward, velocity_right, velocity_up;
} GeoCameraPose;

/* A perspective camera with one eye, hovering beside a Kerr hole. Change any field, then give it a pose. */
static inline GeoCamera geo_camera_new(double spin) {
  GeoCamera camera;
  memset(&camera, 0, sizeof camera);
  camera.magic = GEO_CAMERA_MAGIC;
  camera.version = GEO_CAMERA_VERSION;
  camera.spin = spin;
  return camera;
}

/* The pose at one of the frame's GEO_CAMERA_INSTANTS, for motion blur. */
static inline GeoCameraInstant geo_camera_instant(const GeoCamera *camera, const GeoCameraPose *pose) {
  const double degree = 3.14159265358979323846 / 180;
  const bool plane = geo_projection_is_screen(camera->projection);
  const double usual_fov = camera->projection == GEO_PROJECTION_PERSPECTIVE ? 60
                           : camera->projection == GEO_PROJECTION_FISHEYE   ? 180
                                                                            : 360;
  /* The screen at infinity is at rest, and can only roll. */
  const double aims = plane ? 0 : 1;
  const double forward = aims * pose->velocity_forward, right = aims * pose->velocity_right,
               up = aims * pose->velocity_up;
  const double gamma = 1 / sqrt(1 - forward * forward - right * right - up * up);
  const double yaw = aims * pose->yaw * degree / 2, pitch = aims * pose->pitch * degree / 2,
               roll = pose->roll * degree / 2;
  const double cy = cos(yaw), sy = sin(yaw), cp = cos(pitch), sp = sin(pitch), cr = cos(roll), sr = sin(roll);
  const GeoCameraInstant instant = {
      pose->time,
      {plane ? GEO_CAMERA_MAX_DISTANCE : pose->distance, pose->inclination * degree, pose->azimuth * degree},
      {gamma, gamma * forward, gamma * right, gamma * up},
      {cy * cp * cr + sy * sp * sr, sy * sp * cr - cy * cp * sr, -cy * sp * cr - sy * cp * sr,
       sy * cp * cr - cy * sp * sr},
      plane ? pose->plane_width : (pose->fov == 0 ? usual_fov : pose->fov) * degree};
  return instant;
}

/* Holds one pose for the whole frame. */
static inline void geo_camera_set_pose(GeoCamera *camera, const GeoCameraPose *pose) {
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    camera->instants[i] = geo_camera_instant(camera, pose);
}

/* Sets a real-valued property of geodesictrace for this frame. False if the name is too long or there is no
 * room for another. */
static inline bool geo_camera_set_override(GeoCamera *camera, const char *name, double value) {
  const size_t size = strlen(name) + 1;
  uint32_t place = 0;
  while (place < camera->override_count && strcmp(camera->overrides[place].name, name) != 0)
    place++;
  if (place >= GEO_CAMERA_MAX_OVERRIDES || size > sizeof camera->overrides[0].name)
    return false;
  memcpy(camera->overrides[place].name, name, size);
  camera->overrides[place].value = value;
  if (place == camera->override_count)
    camera->override_count++;
  return true;
}
