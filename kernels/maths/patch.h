/* A polynomial over a square, through its corners and the middles of its sides. Neighbouring patches agree
 * along the side that they share. */
#pragma once

#include "kernels/lanes/lanes.h"

/* The nodes, at these places from the square's centre. The first and the last four only test the fit. */
#define PATCH_NODES 13
#define PATCH_INNER_NODES 9
enum { CENTRE, WEST, EAST, NORTH, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST, BEYOND };

GEO_FN int patch_node_x(int node) {
  const int x[PATCH_NODES] = {0, -1, 1, 0, 0, -1, 1, -1, 1, -2, 2, 0, 0};
  return x[node];
}

GEO_FN int patch_node_y(int node) {
  const int y[PATCH_NODES] = {0, 0, 0, -1, 1, -1, -1, 1, 1, 0, 0, -2, 2};
  return y[node];
}

/* Of 1, x, y, x^2, xy, y^2, x^2 y and x y^2. */
typedef struct {
  real of[8];
} Patch;

/* The values are less that at the centre. */
GEO_FN Patch patch_through(const real f[PATCH_NODES], real centre) {
  const real corners = 0.25f * (f[NORTH_WEST] + f[NORTH_EAST] + f[SOUTH_WEST] + f[SOUTH_EAST]);
  const real across = 0.5f * (f[WEST] + f[EAST]), down = 0.5f * (f[NORTH] + f[SOUTH]);
  const real x = 0.5f * (f[EAST] - f[WEST]), y = 0.5f * (f[SOUTH] - f[NORTH]);
  const real falling = f[SOUTH_EAST] - f[NORTH_WEST], rising = f[NORTH_EAST] - f[SOUTH_WEST];
  const Patch patch = {{centre + (across + down - corners), x, y, corners - down,
                        0.25f * (f[NORTH_WEST] + f[SOUTH_EAST] - f[NORTH_EAST] - f[SOUTH_WEST]),
                        corners - across, 0.25f * (falling - rising) - y, 0.25f * (falling + rising) - x}};
  return patch;
}

/* The miss at the centre, and then twice along each axis the most by which a parabola misses the cubic
 * through one more node: sqrt(3)/27 of the third difference. */
#define PATCH_ERRORS 5

GEO_FN void patch_errors(const real f[PATCH_NODES], real errors[PATCH_ERRORS]) {
  errors[0] = 0.5f * (f[WEST] + f[EAST] + f[NORTH] + f[SOUTH]) -
              0.25f * (f[NORTH_WEST] + f[NORTH_EAST] + f[SOUTH_WEST] + f[SOUTH_EAST]);
  UNROLLED
  for (int side = 0; side < 4; side++)
    errors[1 + side] = 0.06415f * (f[BEYOND + side] - 3.0f * f[WEST + side] - f[WEST + (side ^ 1)]);
}

/* The most by which a patch differs from its value at the centre. */
GEO_FN real patch_range(const Patch *patch) {
  real sum = vabs(patch->of[1]);
  UNROLLED
  for (int i = 2; i < 8; i++)
    sum += vabs(patch->of[i]);
  return sum;
}

/* The most that the square of its gradient can be. */
GEO_FN real patch_steepest2(const Patch *patch) {
  const real *c = patch->of, mixed = vabs(c[4]) + vabs(c[6]) + vabs(c[7]);
  return square(vabs(c[1]) + 2.0f * vabs(c[3]) + vabs(c[6]) + mixed) +
         square(vabs(c[2]) + 2.0f * vabs(c[5]) + vabs(c[7]) + mixed);
}

/* The component of three patches along an axis. */
GEO_FN Patch patch_along(const Patch patches[3], Vec3 axis) {
  Patch patch;
  UNROLLED
  for (int i = 0; i < 8; i++)
    patch.of[i] = dot(make_vec3(patches[0].of[i], patches[1].of[i], patches[2].of[i]), axis);
  return patch;
}

/* For a patch that all lanes share. */
GEO_FN real patch_value(const float c[8], real x, real y) {
  return c[0] + y * (c[2] + y * c[5]) + x * (c[1] + y * (c[4] + y * c[7]) + x * (c[3] + y * c[6]));
}

GEO_FN real patch_by_x(const float c[8], real x, real y) {
  return c[1] + y * (c[4] + y * c[7]) + (x + x) * (c[3] + y * c[6]);
}

GEO_FN real patch_by_y(const float c[8], real x, real y) {
  return c[2] + x * (c[4] + x * c[6]) + (y + y) * (c[5] + x * c[7]);
}
