/* Reading and writing the planes of linear light. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/lanes/runs.h"

GEO_FN float *plane_of(const GeoLightImage *image, int plane) {
  return image->values + (size_t)plane * (size_t)image->plane_pitch;
}

GEO_FN Vec3 load_light(const GeoLightImage *image, int plane, vint column, vint row) {
  const vint at = row * image->pitch + column;
  return vec3(gather(plane_of(image, plane), at), gather(plane_of(image, plane + 1), at),
              gather(plane_of(image, plane + 2), at));
}

GEO_FN void store_light(const GeoLightImage *image, int plane, vint column, vint row, Vec3 light,
                        mask active) {
  const vint at = row * image->pitch + column;
  scatter(plane_of(image, plane), at, light.x, active);
  scatter(plane_of(image, plane + 1), at, light.y, active);
  scatter(plane_of(image, plane + 2), at, light.z, active);
}

/* From three planes, for lanes that are consecutive. */
GEO_FN Vec3 load_light_lanes(const float *planes, ptrdiff_t plane_pitch, vint index) {
  return vec3(load_lanes(planes, index), load_lanes(planes + plane_pitch, index),
              load_lanes(planes + 2 * plane_pitch, index));
}

/* For the lanes of a pass, of which the first is in the image. The rest fall in it or in the row's padding.
 */
GEO_FN void store_light_lanes(const GeoLightImage *image, vint column, int row, Vec3 light) {
  const vint at = row * image->pitch + column;
  store_lanes(plane_of(image, 0), at, light.x);
  store_lanes(plane_of(image, 1), at, light.y);
  store_lanes(plane_of(image, 2), at, light.z);
}

/* Past its edges an image goes on as it is there, but for the rows of a sphere, which wrap. */
GEO_FN Run columns_within(const GeoLightImage *image, bool spherical, vint column) {
  if (spherical)
    column = wrap_index(column, splat_int(image->width));
  return run_at(clamp_index(column, splat_int(image->width - 1)));
}

GEO_FN int row_within(const GeoLightImage *image, int row) {
  return row < 0 ? 0 : row < image->height ? row : image->height - 1;
}

GEO_FN Vec3 load_light_run(const GeoLightImage *image, const Run *columns, int row) {
  return load_runs(image->values, row * image->pitch, image->plane_pitch, columns);
}

/* Interpolates at a place in the image's own pixels, from its top left corner. */
GEO_FN Vec3 enlarged_light(const GeoLightImage *image, bool spherical, real across, float down) {
  const real left = vfloor(across - 0.5f), right_share = across - 0.5f - left;
  const float top = floorf(down - 0.5f);
  const int upper = row_within(image, (int)top), lower = row_within(image, (int)top + 1);
  Vec3 sides[2];
  UNROLLED
  for (int side = 0; side < 2; side++) {
    const Run run = columns_within(image, spherical, to_int(left) + side);
    sides[side] = vec3_lerp(load_light_run(image, &run, upper), load_light_run(image, &run, lower),
                            splat(down - 0.5f - top));
  }
  return vec3_lerp(sides[0], sides[1], right_share);
}
