#include "tests/reference/camera.h"

#include <math.h>
#include <string.h>

#define DEGREE (M_PI / 180)
#define OFF_AXIS 1e-8       /* radians: the coordinates are singular on the axis */
#define PLANE_DISTANCE 1e10 /* stands in for infinity */

bool is_plane_projection(const Pose *pose) {
  return strcmp(pose->projection, "plane") == 0;
}

static Vector mix(double first_weight, Vector first, double second_weight, Vector second) {
  for (int i = 0; i < 4; i++)
    first.at[i] = first_weight * first.at[i] + second_weight * second.at[i];
  return first;
}

static double dot(const Camera *camera, Vector first, Vector second) {
  return inner_product(camera->hole, camera->position, first, second);
}

static Vector normalised(const Camera *camera, Vector vector) {
  return mix(1 / sqrt(fabs(dot(camera, vector, vector))), vector, 0, vector);
}

static Vector without(const Camera *camera, Vector vector, Vector axis) {
  return mix(1, vector, -dot(camera, vector, axis) / dot(camera, axis, axis), axis);
}

static Vector direction_of_time(const Camera *camera) {
  const Hole hole = camera->hole;
  const double a = hole.a, r = camera->position.at[R], P = r * r + a * a;
  if (strcmp(camera->pose.observer, "freefall") == 0 || r <= outer_horizon(hole)) {
    const double fall = sqrt((2 * r - hole.q * hole.q) * P), share = P / (P + fall);
    return (Vector){{P * share - pow(a * sin(camera->position.at[THETA]), 2), -fall, 0, a * (share - 1)}};
  }
  const Vector at_rest = {{[V] = 1}};
  if (strcmp(camera->pose.observer, "static") == 0)
    return at_rest;
  return without(camera, at_rest, (Vector){{[PHI] = 1}});
}

static void turn(Vector *from, Vector *towards, double degrees) {
  const double c = cos(degrees * DEGREE), s = sin(degrees * DEGREE);
  const Vector turned = mix(c, *from, s, *towards);
  *towards = mix(-s, *from, c, *towards);
  *from = turned;
}

Camera place_camera(Hole hole, Pose pose) {
  if (is_plane_projection(&pose)) {
    pose.distance = PLANE_DISTANCE;
    pose.observer = "zamo";
    pose.yaw = pose.pitch = 0;
  }
  const double theta = fmin(fmax(pose.inclination / 180 * M_PI, OFF_AXIS), M_PI - OFF_AXIS);
  Camera camera = {hole, pose, {{0, pose.distance, theta, pose.azimuth * DEGREE}}};
  if (pose.distance > outer_horizon(hole) && strcmp(pose.coordinates, "ingoing") != 0)
    camera.position.at[PHI] += ingoing_shift(hole, pose.distance).at[PHI];

  camera.velocity = normalised(&camera, direction_of_time(&camera));
  camera.up = normalised(&camera, (Vector){{[THETA] = -1}});
  camera.right = normalised(&camera, without(&camera, (Vector){{[PHI] = 1}}, camera.velocity));
  const double r = pose.distance;
  const Vector down_gradient_of_r = {{-(r * r + hole.a * hole.a), -delta_at(hole, r), 0, -hole.a}};
  camera.forward = normalised(&camera, without(&camera, down_gradient_of_r, camera.velocity));

  turn(&camera.forward, &camera.right, pose.yaw);
  turn(&camera.forward, &camera.up, pose.pitch);
  turn(&camera.up, &camera.right, pose.roll);
  return camera;
}

Vector photon_seen(const Camera *camera, double x, double y, double aspect) {
  const Pose *pose = &camera->pose;
  double forward = 1, right = x, up = y * aspect;
  if (strcmp(pose->projection, "equirectangular") == 0) {
    forward = cos(M_PI_2 * y) * cos(M_PI * x);
    right = cos(M_PI_2 * y) * sin(M_PI * x);
    up = sin(M_PI_2 * y);
  } else if (strcmp(pose->projection, "fisheye") == 0) {
    const double radius = hypot(right, up), angle = pose->fov * DEGREE / 2 * radius;
    const double scale = radius > 0 ? sin(angle) / radius : 0;
    forward = cos(angle);
    right *= scale;
    up *= scale;
  } else {
    forward =
        is_plane_projection(pose) ? 2 * PLANE_DISTANCE / pose->plane_width : 1 / tan(pose->fov * DEGREE / 2);
  }
  const Vector look = mix(forward, camera->forward, 1, mix(right, camera->right, up, camera->up));
  const double length = sqrt(forward * forward + right * right + up * up);
  return lower_index(camera->hole, camera->position, mix(1, camera->velocity, -1 / length, look));
}
