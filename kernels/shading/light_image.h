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

/* At a place given in shares of the image's width and height. */
GEO_FN Triple interpolate_light(const GeoLightImage *image, bool wraps, real across, real down) {
  const real x = lesser(across, 1.0f) * (float)image->width - 0.5f, y = down * (float)image->height - 0.5f;
  const real left = round_down(x), top = round_down(y);
  const whole width = spread_whole(image->width), last_row = spread_whole(image->height - 1);
  const whole column = to_whole(left), row = clamp_index(to_whole(top), last_row),
              next_row = clamp_index(to_whole(top) + 1, last_row);
  const whole first = wraps ? wrap_index(column, width) : clamp_index(column, width - 1);
  const whole second = wraps ? wrap_index(column + 1, width) : clamp_index(column + 1, width - 1);
  return blend_triple(
      blend_triple(load_light(image, 0, first, row), load_light(image, 0, second, row), x - left),
      blend_triple(load_light(image, 0, first, next_row), load_light(image, 0, second, next_row), x - left),
      y - top);
}
