/* One pass of the bloom's pyramid. */
#pragma once

#include "kernels/shading/light_image.h"

#define BLUR_REACH 2.8f

/* On a sphere, rows wrap, a column goes on over the pole half a turn away, and blurs widen towards the poles.
 */
GEO_FN Triple blurred_light(const GeoBlurPass *pass, whole column, int row) {
  const GeoLightImage *from = &pass->from, *to = &pass->to;
  const int length = pass->vertical ? from->height : from->width;
  const real centre = pass->vertical ? spread(((float)row + 0.5f) * (float)length / (float)to->height)
                                     : (to_real(column) + 0.5f) * ((float)length / (float)to->width);
  float sigma = pass->sigma;
  if (pass->spherical && !pass->vertical)
    sigma /= sinf(PI * ((float)row + 0.5f) / (float)to->height);
  const int reach = (int)fminf(BLUR_REACH * sigma + 1, 0.5f * (float)length + 0.5f);
  const real first = round_down(centre + 0.5f) - (float)reach;

  Triple sum = triple(0.0f, 0.0f, 0.0f);
  real total = spread(0.0f);
  for (int tap = 0; tap < 2 * reach; tap++) {
    const real weight =
        exp2_of(square(first + ((float)tap + 0.5f) - centre) * (-0.72134752f / (sigma * sigma)));
    whole at = to_whole(first) + tap, across = column;
    if (pass->spherical && pass->vertical) {
      across = pick_whole((at < 0) | (at >= length),
                          wrap_index(column + from->width / 2, spread_whole(from->width)), column);
      at = pick_whole(at < 0, -1 - at, pick_whole(at >= length, 2 * length - 1 - at, at));
    } else if (pass->spherical) {
      at = wrap_index(at, spread_whole(length));
    }
    at = clamp_index(at, spread_whole(length - 1));
    sum = plus(sum, scaled(pass->vertical ? load_light(from, 0, across, at)
                                          : load_light(from, 0, at, spread_whole(row)),
                           weight));
    total += weight;
  }
  return scaled(sum, recip(total));
}

GEO_FN void blur_pixel(const GeoBlurPass *pass, whole column, int row) {
  const GeoLightImage *to = &pass->to;
  const mask inside = column < to->width;
  column = pick_whole(inside, column, to->width - 1);
  Triple light = pass->sigma > 0 ? blurred_light(pass, column, row)
                                 : load_light(&pass->from, 0, column, spread_whole(row));
  if (pass->coarser.values) {
    const Triple wider =
        interpolate_light(&pass->coarser, pass->spherical, (to_real(column) + 0.5f) / (float)to->width,
                          spread(((float)row + 0.5f) / (float)to->height));
    light = blend_triple(wider, light, spread(pass->weight));
  }
  store_light(to, 0, column, spread_whole(row), light, inside);
}
