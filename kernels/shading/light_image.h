/* Reading and writing the planes of linear light. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

GEO_FN float *plane_of(const GeoLightImage *image, int plane) {
  return image->values + (size_t)plane * (size_t)image->plane_pitch;
}

GEO_FN Triple load_light(const GeoLightImage *image, int plane, whole column, whole row) {
  const whole at = row * image->pitch + column;
  return triple(load(plane_of(image, plane), at), load(plane_of(image, plane + 1), at),
                load(plane_of(image, plane + 2), at));
}

GEO_FN void store_light(const GeoLightImage *image, int plane, whole column, whole row, Triple light,
                        mask which) {
  const whole at = row * image->pitch + column;
  scatter(plane_of(image, plane), at, light.x, which);
  scatter(plane_of(image, plane + 1), at, light.y, which);
  scatter(plane_of(image, plane + 2), at, light.z, which);
}

GEO_FN Triple interpolate_row(const GeoLightImage *image, bool spherical, real across, whole row) {
  const whole width = spread_whole(image->width);
  /* One row past a pole is the same row, half a turn away. */
  if (spherical)
    across = pick((row < 0) | (row >= image->height), across + pick(across < 0.5f, 0.5f, -0.5f), across);
  row = clamp_index(row, spread_whole(image->height - 1));
  const real x = across * (float)image->width - 0.5f, left = round_down(x);
  const whole column = to_whole(left);
  const whole first = spherical ? wrap_index(column, width) : clamp_index(column, width - 1);
  const whole second = spherical ? wrap_index(column + 1, width) : clamp_index(column + 1, width - 1);
  return blend_triple(load_light(image, 0, first, row), load_light(image, 0, second, row), x - left);
}

/* At a place given in shares of the image's width and height. */
GEO_FN Triple interpolate_light(const GeoLightImage *image, bool spherical, real across, real down) {
  const real y = down * (float)image->height - 0.5f, top = round_down(y);
  return blend_triple(interpolate_row(image, spherical, across, to_whole(top)),
                      interpolate_row(image, spherical, across, to_whole(top) + 1), y - top);
}
