/* A camera's axes, by Gram-Schmidt from its four-velocity, and the photon that each pixel sees. */
#pragma once

#include "tests/reference/spacetime.h"

#include <stdbool.h>

/* geodesiccamsrc's properties of the same names, in its units. */
typedef struct {
  double distance, inclination, azimuth, yaw, pitch, roll, fov, plane_width;
  const char *observer, *projection, *coordinates;
} Pose;

typedef struct {
  Hole hole;
  Pose pose;
  Vector position, velocity, forward, right, up;
} Camera;

bool is_plane_projection(const Pose *pose);
Camera place_camera(Hole hole, Pose pose);
/* x and y run from -1 to 1, and aspect is height over width. Returns covariant components. */
Vector photon_seen(const Camera *camera, double x, double y, double aspect);
