/* Filtered look-ups in equirectangular pictures.
 *
 * A texel is three short floats with float32's whole range: red and green are its two words but for the last
 * ten bits of each, which together make blue. */
#pragma once

#include "kernels/frame.h"
#include "kernels/shading/sky_patch.h"

#define MAX_TAPS 16.0f
/* A mip's box and its interpolation together are wider than its texels. */
#define MIP_SHARPNESS 0.7f

#define WORDS(Type) ((int)(sizeof(Type) / 4))
#define WORD_OF(Type, field) ((int)(offsetof(Type, field) / 4))

typedef struct {
  whole width, height, first_word;
} Texture;

GEO_FN whole sky_word(const GeoSkyView *sky, whole word) {
  return (whole)fetch_bits(sky->data, word);
}

GEO_FN Texture texture_at(const GeoSkyView *sky, whole word) {
  const Texture texture = {sky_word(sky, word + WORD_OF(GeoTexture, width)),
                           sky_word(sky, word + WORD_OF(GeoTexture, height)),
                           sky_word(sky, word + WORD_OF(GeoTexture, first_word))};
  return texture;
}

GEO_FN Triple texel(const GeoSkyView *sky, whole word) {
  bits first, second;
  fetch_pair(sky->data, word, &first, &second);
  return triple(from_bits(first & 0x7ffffc00u), from_bits(second & 0x7ffffc00u),
                from_bits((first & 0x3ffu) << 21 | (second & 0x3ffu) << 11));
}

/* One row past a pole is the same row, half a turn away. */
GEO_FN Triple row_light(const GeoSkyView *sky, const Texture *texture, real turns, whole row) {
  const mask over_pole = (row < 0) | (row >= texture->height);
  turns = pick(over_pole, turns + 0.5f, turns);
  const real place = (turns - round_down(turns)) * to_real(texture->width) - 0.5f, left = round_down(place);
  const whole start = texture->first_word + 2 * clamp_index(row, texture->height - 1) * texture->width;
  const whole column = to_whole(left);
  return blend_triple(texel(sky, start + 2 * wrap_index(column, texture->width)),
                      texel(sky, start + 2 * wrap_index(column + 1, texture->width)), place - left);
}

GEO_FN Triple bilinear_light(const GeoSkyView *sky, const Texture *texture, real theta, real phi) {
  const real turns = clamp_to(phi * (-0.5f / PI), -1.0f, 1.0f);
  const real place = saturate(theta * (1 / PI)) * to_real(texture->height) - 0.5f, top = round_down(place);
  return blend_triple(row_light(sky, texture, turns, to_whole(top)),
                      row_light(sky, texture, turns, to_whole(top) + 1), place - top);
}

GEO_FN Triple trilinear_light(const GeoSkyView *sky, real level, real theta, real phi, mask wanted) {
  Triple light = triple(0.0f, 0.0f, 0.0f);
  const real finer = round_down(level);
  real share = 1.0f - (level - finer);
  ROLLED
  for (int i = 0; i < 2 && any_lane(wanted & (share > 0.0f)); i++, share = 1.0f - share) {
    const whole mip = clamp_index(to_whole(finer) + i, spread_whole(sky->mips - 1));
    const Texture texture = texture_at(sky, WORD_OF(GeoSkyIndex, mips) + mip * WORDS(GeoTexture));
    light = plus(light, scaled(bilinear_light(sky, &texture, theta, phi), share));
  }
  return light;
}

/* Taps lie along the footprint's long axis on the sphere, so the wrap and the poles are nothing special. */
GEO_FN Triple picture_light(const GeoSkyView *sky, const SkyPatch *patch, mask wanted) {
  const Ellipse e = filter_of(patch);
  const real mean = 0.5f * (e.south + e.east), skew = 0.5f * (e.south - e.east),
             gap = root(skew * skew + e.mixed * e.mixed);
  const real length = root(mean + gap), breadth = root(greater(mean - gap, 0.0f));
  const real width = greater(MIP_SHARPNESS * greater(breadth, length * (1 / MAX_TAPS)), sky->texel_angle);
  const real level = clamp_to(log2_of(width * recip(spread(sky->texel_angle))), 0.0f, (float)(sky->mips - 1));
  const real taps = clamp_to(round_down(MIP_SHARPNESS * length * recip(width) + 0.9f), 1.0f, MAX_TAPS);

  const real south = pick(skew > 0.0f, gap + skew, e.mixed), east = pick(skew > 0.0f, e.mixed, gap - skew);
  const real stride = length * recip(taps) * inverse_root(south * south + east * east + 1e-37f);
  const Triple step = plus(scaled(patch->south, south * stride), scaled(patch->east, east * stride));
  Triple sum = triple(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int i = 0; any_lane(wanted & ((float)i < taps)); i++) {
    const float tap = (float)i;
    real theta = patch->theta, phi = patch->phi, sin_theta;
    if (any_lane(taps > 1.0f))
      sky_locate(plus(patch->direction, scaled(step, tap + 0.5f - 0.5f * taps)), &theta, &phi, &sin_theta);
    sum = plus(sum, scaled(trilinear_light(sky, level, theta, phi, wanted & (tap < taps)),
                           pick(tap < taps, recip(taps), 0.0f)));
  }
  return sum;
}
