/* Filtered look-ups in equirectangular pictures.
 *
 * A texel is three short floats with float32's whole range: red and green are its two words but for the last
 * ten bits of each, which together make blue. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/sky/patch.h"

#define MAX_TAPS 16.0f
/* A mip's box and its interpolation together are wider than its texels. */
#define MIP_SHARPNESS 0.7f
/* Samples that are this much closer than a mip's texels add up to its light within 3%, wherever they fall. */
#define MIP_OVERSAMPLING 2.0f
/* A sample is near a peak if the mean of this many footprints across differs from it by this share, and
 * either is this many times white. */
#define PEAK_REACH 3.0f
#define PEAK_CONTRAST 0.2f
#define LEAST_PEAK_LIGHT 0.5f

#define WORDS(Type) ((int)(sizeof(Type) / 4))
#define WORD_OF(Type, field) ((int)(offsetof(Type, field) / 4))

typedef struct {
  vint width, height, first_word;
} Texture;

GEO_FN vint sky_word(const GeoSkyView *sky, vint word) {
  return (vint)gather_uint(sky->data, word);
}

GEO_FN Texture texture_at(const GeoSkyView *sky, vint word) {
  const Texture texture = {sky_word(sky, word + WORD_OF(GeoTexture, width)),
                           sky_word(sky, word + WORD_OF(GeoTexture, height)),
                           sky_word(sky, word + WORD_OF(GeoTexture, first_word))};
  return texture;
}

GEO_FN Vec3 texel(const GeoSkyView *sky, vint word) {
  vuint first, second;
  gather_pair(sky->data, word, &first, &second);
  return vec3(as_real(first & 0x7ffffc00u), as_real(second & 0x7ffffc00u),
              as_real((first & 0x3ffu) << 21 | (second & 0x3ffu) << 11));
}

/* One row past a pole is the same row, half a turn away. */
GEO_FN Vec3 row_light(const GeoSkyView *sky, const Texture *texture, real turns, vint row) {
  const mask over_pole = (row < 0) | (row >= texture->height);
  turns = vselect(over_pole, turns + 0.5f, turns);
  const real place = (turns - vfloor(turns)) * to_real(texture->width) - 0.5f, left = vfloor(place);
  const vint start = texture->first_word + 2 * clamp_index(row, texture->height - 1) * texture->width;
  const vint column = to_int(left);
  return vec3_lerp(texel(sky, start + 2 * wrap_index(column, texture->width)),
                   texel(sky, start + 2 * wrap_index(column + 1, texture->width)), place - left);
}

GEO_FN Vec3 bilinear_light(const GeoSkyView *sky, const Texture *texture, real theta, real phi) {
  const real turns = vclamp(phi * (-0.5f / PI), -1.0f, 1.0f);
  const real place = saturate(theta * (1 / PI)) * to_real(texture->height) - 0.5f, top = vfloor(place);
  return vec3_lerp(row_light(sky, texture, turns, to_int(top)),
                   row_light(sky, texture, turns, to_int(top) + 1), place - top);
}

GEO_FN Vec3 trilinear_light(const GeoSkyView *sky, real level, real theta, real phi, mask active) {
  Vec3 light = vec3(0.0f, 0.0f, 0.0f);
  const real finer = vfloor(level);
  real share = 1.0f - (level - finer);
  ROLLED
  for (int i = 0; i < 2 && any_lane(active & (share > 0.0f)); i++, share = 1.0f - share) {
    const vint mip = clamp_index(to_int(finer) + i, splat_int(sky->mips - 1));
    const Texture texture = texture_at(sky, WORD_OF(GeoSkyIndex, mips) + mip * WORDS(GeoTexture));
    light = vec3_add(light, vec3_scale(bilinear_light(sky, &texture, theta, phi), share));
  }
  return light;
}

/* Taps lie along the footprint's long axis on the sphere, so the wrap and the poles are nothing special. The
 * mip's texels are `texel_steps` times the footprint's breadth. */
GEO_FN Vec3 picture_light(const GeoSkyView *sky, const SkyPatch *patch, float texel_steps, mask active) {
  const Ellipse e = filter_of(patch);
  real south, east;
  const real mean = 0.5f * (e.south + e.east), gap = ellipse_long_axis(e, &south, &east);
  const real length = vsqrt(mean + gap), breadth = vsqrt(vmax(mean - gap, 0.0f));
  const real width = vmax(texel_steps * vmax(breadth, length * (1 / MAX_TAPS)), sky->texel_angle);
  const real level = vclamp(vlog2(width * recip(splat(sky->texel_angle))), 0.0f, (float)(sky->mips - 1));
  const real taps = vclamp(vfloor(texel_steps * length * recip(width) + 0.9f), 1.0f, MAX_TAPS);

  const real stride = length * recip(taps);
  const Vec3 step =
      vec3_add(vec3_scale(patch->south, south * stride), vec3_scale(patch->east, east * stride));
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int i = 0; any_lane(active & ((float)i < taps)); i++) {
    const float tap = (float)i;
    real theta = patch->theta, phi = patch->phi, sin_theta;
    if (any_lane(taps > 1.0f))
      sky_locate(vec3_add(patch->direction, vec3_scale(step, tap + 0.5f - 0.5f * taps)), &theta, &phi,
                 &sin_theta);
    sum = vec3_add(sum, vec3_scale(trilinear_light(sky, level, theta, phi, active & (tap < taps)),
                                   vselect(tap < taps, recip(taps), 0.0f)));
  }
  return sum;
}

/* Whether the picture has bright detail here that is finer than the samples, such as a sun. Sharp samples
 * catch more or less of its light as they move. `light` is the sample's own. */
GEO_FN mask picture_has_peak(const GeoSkyView *sky, const SkyPatch *patch, Vec3 light, mask active) {
  const real texels =
      vsqrt(0.5f * (patch->footprint.south + patch->footprint.east)) * recip(splat(sky->texel_angle));
  active &= texels * MIP_OVERSAMPLING > 1.0f;
  const real level = vclamp(vlog2(PEAK_REACH * texels), 0.0f, (float)(sky->mips - 1));
  const Vec3 around = trilinear_light(sky, level, patch->theta, patch->phi, active);
  const real own = light.x + light.y + light.z, mean = around.x + around.y + around.z;
  return active & (vabs(own - mean) > PEAK_CONTRAST * vmin(own, mean)) &
         (vmax(own, mean) > 3 * LEAST_PEAK_LIGHT);
}
