/* Making the texels of a sky picture. */
#pragma once

#include "kernels/shading/film.h"
#include "kernels/shading/sky_texture.h"
#include "kernels/sky_video.h"

#define MOST_MIP_TAPS 32

/* Rounded to a multiple of 2^dropped. */
GEO_FN bits shortened(real value, int dropped) {
  return ((bits_of(clamp_to(value, 0.0f, 1e36f)) & 0x7fffffffu) + (1u << (dropped - 1))) >> dropped
                                                                                                << dropped;
}

GEO_FN void store_texel(uint32_t *data, whole word, Triple light, mask which) {
  const bits blue = shortened(light.z, 11);
  scatter_bits(data, word, shortened(light.x, 10) | blue >> 21, which);
  scatter_bits(data + 1, word, shortened(light.y, 10) | (blue >> 11 & 0x3ffu), which);
}

GEO_FN real video_code(const GeoVideoPixels *video, const GeoVideoComponent *component, whole column,
                       whole row) {
  const whole at = clamp_index(row, spread_whole(component->height - 1)) * component->stride +
                   wrap_index(column, spread_whole(component->width)) * component->step;
  bits code = fetch_bytes(component->first, at);
  if (video->sample_bytes == 2)
    code |= fetch_bytes(component->first + 1, at) << 8;
  return to_real((whole)code);
}

GEO_FN real video_component(const GeoVideoPixels *video, int index, whole column, int row) {
  const GeoVideoComponent *component = &video->components[index];
  if (component->scale[0] == 1 && component->scale[1] == 1)
    return video_code(video, component, column, spread_whole(row));
  const real x = to_real(column) * component->scale[0] + component->shift[0], left = round_down(x);
  const real y = spread((float)row * component->scale[1] + component->shift[1]), top = round_down(y);
  real rows[2];
  UNROLLED
  for (int i = 0; i < 2; i++) {
    const real before = video_code(video, component, to_whole(left), to_whole(top) + i);
    rows[i] = blend(before, video_code(video, component, to_whole(left) + 1, to_whole(top) + i), x - left);
  }
  return blend(rows[0], rows[1], y - top);
}

GEO_FN Triple video_light(const GeoVideoPixels *video, whole column, int row) {
  const Triple codes = triple(video_component(video, 0, column, row), video_component(video, 1, column, row),
                              video_component(video, 2, column, row));
  const Triple colour = transformed(
      video->colour,
      plus(codes, triple(video->colour_offset[0], video->colour_offset[1], video->colour_offset[2])));
  Triple light =
      triple(decode(saturate(colour.x), video->transfer), decode(saturate(colour.y), video->transfer),
             decode(saturate(colour.z), video->transfer));
  if (video->transfer == GEO_TRANSFER_HLG)
    light = hlg_display_light(light);
  return transformed(video->gamut, light);
}

/* The mean over a texel's height and over the same angle across, since the kernels choose a mip by angle
 * alone. A finer mip is already that wide itself, so two taps across do; the finest is not. */
GEO_FN Triple mip_light(const GeoSkyPass *pass, whole column, int row) {
  GeoSkyView sky;
  sky.data = pass->data;
  const Texture from = {spread_whole(pass->from.width), spread_whole(pass->from.height),
                        spread_whole(pass->from.first_word)};
  const float height = (float)pass->to.height, widening = 1 / sinf(PI * ((float)row + 0.5f) / height);
  const int taps = pass->from_is_finest ? (int)fminf(2 * widening + 0.5f, MOST_MIP_TAPS) : 2;
  const float span = fminf(widening / (float)pass->to.width, 1);
  Triple sum = triple(0.0f, 0.0f, 0.0f);
  float total = 0;
  for (int half = 0; half < 2; half++) {
    const float theta = PI * ((float)row + 0.25f + 0.5f * (float)half) / height, weight = sinf(theta);
    for (int tap = 0; tap < taps; tap++) {
      const real turns = (to_real(column) + 0.5f) / (float)pass->to.width +
                         span * (((float)tap + 0.5f) / (float)taps - 0.5f);
      sum =
          plus(sum, scaled(bilinear_light(&sky, &from, spread(theta), wrap_angle(-2 * PI * turns)), weight));
      total += weight;
    }
  }
  return scaled(sum, 1 / total);
}

GEO_FN void sky_pass_texel(const GeoSkyPass *pass, whole column, int row) {
  const mask inside = column < pass->to.width;
  column = pick_whole(inside, column, 0);
  const Triple light =
      pass->from.width ? mip_light(pass, column, row) : video_light(&pass->video, column, row);
  store_texel(pass->data, pass->to.first_word + 2 * (row * pass->to.width + column), light, inside);
}
