/* One pass of a Gaussian blur, for a telescope's beam. */
#pragma once

#include "kernels/film/light_image.h"

#define BLUR_REACH 2.8f

/* On a sphere, rows wrap, a column goes on over the pole half a turn away, and blurs widen towards the poles.
 */
GEO_FN Vec3 blurred_light(const GeoBlurPass *pass, vint column, int row) {
  const GeoLightImage *from = &pass->from, *to = &pass->to;
  const int length = pass->vertical ? from->height : from->width;
  const real centre = pass->vertical ? splat(((float)row + 0.5f) * (float)length / (float)to->height)
                                     : (to_real(column) + 0.5f) * ((float)length / (float)to->width);
  float sigma = pass->sigma;
  if (pass->spherical && !pass->vertical)
    sigma /= sinf(PI * ((float)row + 0.5f) / (float)to->height);
  const int reach = (int)fminf(BLUR_REACH * sigma + 1, 0.5f * (float)length + 0.5f);
  const real first = vfloor(centre + 0.5f) - (float)reach;

  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  real total = splat(0.0f);
  for (int tap = 0; tap < 2 * reach; tap++) {
    const real weight =
        vexp2(square(first + ((float)tap + 0.5f) - centre) * (-0.72134752f / (sigma * sigma)));
    vint at = to_int(first) + tap, across = column;
    if (pass->spherical && pass->vertical) {
      across = vselect_int((at < 0) | (at >= length),
                           wrap_index(column + from->width / 2, splat_int(from->width)), column);
      at = vselect_int(at < 0, -1 - at, vselect_int(at >= length, 2 * length - 1 - at, at));
    } else if (pass->spherical) {
      at = wrap_index(at, splat_int(length));
    }
    at = clamp_index(at, splat_int(length - 1));
    sum = vec3_add(sum, vec3_scale(pass->vertical ? load_light(from, 0, across, at)
                                                  : load_light(from, 0, at, splat_int(row)),
                                   weight));
    total += weight;
  }
  return vec3_scale(sum, recip(total));
}

GEO_FN void blur_pixel(const GeoBlurPass *pass, vint column, int row) {
  const GeoLightImage *to = &pass->to;
  const mask inside = column < to->width;
  column = vselect_int(inside, column, to->width - 1);
  store_light(to, 0, column, splat_int(row), blurred_light(pass, column, row), inside);
}
