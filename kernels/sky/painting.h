/* Paints a row of a built-in sky: of its layers, or of a picture of them. It is done on the CPU, once. */
#pragma once

#include "kernels/sky/far_galaxy.h"
#include "kernels/sky/milky_way.h"

GEO_FN void paint_lanes(const GeoPainting *painting, vint column, int row) {
  const GeoSkyImage *picture = painting->picture;
  const int height = picture ? picture->height : painting->dust.height;
  const float step = 180 / (float)height, latitude = 90 - ((float)row + 0.5f) * step;
  const real longitude = 180.0f - (to_real(column) + 0.5f) * step;
  if (!picture) {
    const Clouds clouds = painting->galaxy == GEO_MILKY_WAY ? milky_way_at(longitude, latitude)
                                                            : far_galaxy_at(longitude, latitude);
    store_clouds(painting, column, row, &clouds);
    return;
  }
  const Vec3 light = cloud_light(painting, longitude, latitude, ilogbf((float)height));
  float *rgb = picture->rgb + 3 * (size_t)row * picture->width;
  scatter(rgb, 3 * column, light.x, MASK_ALL);
  scatter(rgb + 1, 3 * column, light.y, MASK_ALL);
  scatter(rgb + 2, 3 * column, light.z, MASK_ALL);
}
