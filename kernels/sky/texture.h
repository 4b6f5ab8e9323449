/* Filtered look-ups in equirectangular pictures.
 *
 * A texel is three short floats with float32's whole range: red and green are its two words but for the last
 * ten bits of each, which together make blue. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/sky/patch.h"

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
  vuint words[4];
  gather_four(sky->data, word, words);
  const Texture texture = {(vint)words[0], (vint)words[1], (vint)words[2]};
  return texture;
}

/* Adds this share of a texel to a sum. */
GEO_FN Vec3 add_texel(Vec3 sum, const vuint words[2], real share) {
  const Vec3 light = make_vec3(as_real(words[0] & 0x7ffffc00u), as_real(words[1] & 0x7ffffc00u),
                               as_real((words[0] & 0x3ffu) << 21 | (words[1] & 0x3ffu) << 11));
  return vec3_add(sum, vec3_scale(light, share));
}

/* The two texels of a row on either side of `turns`, which is from 0 to 1, and the weight of the second. */
typedef struct {
  vint left, right; /* words */
  real share;
} TexelPair;

GEO_FN TexelPair texel_pair(const Texture *texture, real turns) {
  const real place = turns * to_real(texture->width) - 0.5f, left = vfloor(place);
  const vint column = to_int(left);
  const TexelPair pair = {2 * vselect_int(column < 0, texture->width - 1, column),
                          2 * vselect_int(column + 1 < texture->width, column + 1, 0), place - left};
  return pair;
}

GEO_FN Vec3 add_row(Vec3 sum, const GeoSkyView *sky, vint start, TexelPair pair, real share) {
  vuint words[4];
  if (GEO_LANES == 1 || any_lane(pair.right == 0)) {
    gather_pair(sky->data, start + pair.left, words, words + 1);
    gather_pair(sky->data, start + pair.right, words + 2, words + 3);
  } else {
    gather_four(sky->data, start + pair.left, words);
  }
  const real right = share * pair.share;
  return add_texel(add_texel(sum, words, share - right), words + 2, right);
}

/* Turns of a picture's width, from its left side. */
GEO_FN real turns_at(real phi) {
  const real turns = phi * (-0.5f / PI);
  return saturate(turns - vfloor(turns));
}

/* Adds this share of the light at a place to a sum. */
GEO_FN Vec3 add_bilinear(Vec3 sum, const GeoSkyView *sky, const Texture *texture, real theta, real phi,
                         real share) {
  const real place = saturate(theta * (1 / PI)) * to_real(texture->height) - 0.5f, top = vfloor(place);
  const real lower = share * (place - top);
  const vint row = to_int(top), stride = 2 * texture->width;
  vint above = texture->first_word + row * stride, below = above + stride;
  TexelPair upper_pair = texel_pair(texture, turns_at(phi)), lower_pair = upper_pair;
  /* One row past a pole is the same row, half a turn away. */
  const mask north = row < 0, south = row + 1 >= texture->height;
  if (any_lane(north | south)) {
    upper_pair = texel_pair(texture, turns_at(vselect(north, phi + PI, phi)));
    lower_pair = texel_pair(texture, turns_at(vselect(south, phi + PI, phi)));
    above = vselect_int(north, below, above), below = vselect_int(south, above, below);
  }
  return add_row(add_row(sum, sky, above, upper_pair, share - lower), sky, below, lower_pair, lower);
}

GEO_FN Vec3 bilinear_light(const GeoSkyView *sky, const Texture *texture, real theta, real phi) {
  return add_bilinear(vec3(0.0f, 0.0f, 0.0f), sky, texture, theta, phi, splat(1.0f));
}

GEO_FN Texture mip_at(const GeoSkyView *sky, vint mip) {
  return texture_at(sky, WORD_OF(GeoSkyIndex, mips) +
                             vselect_int(mip < sky->mips, mip, sky->mips - 1) * WORDS(GeoTexture));
}

/* Taps that span less than this share of the way to a pole lie evenly in theta and phi. */
#define STRAIGHT_TAPS 0.05f

/* The mean of `taps` along a line on the sky, which are `south` and `east` apart, in the two mips round
 * `level`. */
GEO_FN Vec3 tapped_light(const GeoSkyView *sky, const SkyPatch *patch, real level, real taps, real south,
                         real east, mask active) {
  const real finer = vfloor(level), middle = 0.5f * (taps - 1.0f),
             east_in_phi = east * recip(patch->sin_theta + 1e-9f);
  const mask curved = active & (middle * (vabs(south) + vabs(east)) > STRAIGHT_TAPS * patch->sin_theta);
  real share = (1.0f - (level - finer)) * recip(taps);
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int next = 0; next < 2 && any_lane(active & (share > 0.0f));
       next++, share = (level - finer) * recip(taps)) {
    const Texture texture = mip_at(sky, to_int(finer) + next);
    ROLLED
    for (int i = 0; any_lane(active & ((float)i < taps)); i++) {
      const real along = (float)i - middle;
      real theta = patch->theta + along * south, phi = patch->phi + along * east_in_phi;
      if (any_lane(curved)) {
        real exact_theta, exact_phi, sin_theta;
        sky_locate(vec3_add(patch->direction, vec3_add(vec3_scale(patch->south, along * south),
                                                       vec3_scale(patch->east, along * east))),
                   &exact_theta, &exact_phi, &sin_theta);
        theta = vselect(curved, exact_theta, theta), phi = vselect(curved, exact_phi, phi);
      }
      sum = add_bilinear(sum, sky, &texture, theta, phi, vselect((float)i < taps, share, 0.0f));
    }
  }
  return sum;
}

/* Taps lie along the footprint's long axis on the sphere, so the wrap and the poles are nothing special. The
 * mip's texels are `texel_steps` times the footprint's breadth. */
GEO_FN Vec3 picture_light(const GeoSkyView *sky, const SkyPatch *patch, float texel_steps, mask active) {
  const Ellipse e = filter_of(patch);
  real south = splat(0.0f), east = south, level = south, taps = splat(1.0f);
  const mask minified =
      active & ((e.south + e.east) * (texel_steps * texel_steps) > sky->texel_angle * sky->texel_angle);
  if (any_lane(minified)) {
    const real mean = 0.5f * (e.south + e.east), gap = ellipse_long_axis(e, &south, &east);
    const real length = vsqrt(mean + gap), breadth = vsqrt(vmax(mean - gap, 0.0f));
    const real width =
        vmax(texel_steps * vmax(breadth, length * recip(splat(sky->max_taps))), sky->texel_angle);
    level = vselect(
        minified, vclamp(vlog2(width * recip(splat(sky->texel_angle))), 0.0f, (float)(sky->mips - 1)), 0.0f);
    taps = vclamp(vfloor(texel_steps * length * recip(width) + 0.9f), 1.0f, sky->max_taps);
    south *= length * recip(taps), east *= length * recip(taps);
  }
  return tapped_light(sky, patch, level, taps, south, east, active);
}

/* Whether the picture has bright detail here that is finer than the samples, such as a sun. Sharp samples
 * catch more or less of its light as they move. `light` is the sample's own. */
GEO_FN mask picture_has_peak(const GeoSkyView *sky, const SkyPatch *patch, Vec3 light, mask active) {
  const real texels =
      vsqrt(0.5f * (patch->footprint.south + patch->footprint.east)) * recip(splat(sky->texel_angle));
  active &= texels * MIP_OVERSAMPLING > 1.0f;
  const real level = vclamp(vlog2(PEAK_REACH * texels), 0.0f, (float)(sky->mips - 1));
  const Vec3 around = tapped_light(sky, patch, level, splat(1.0f), splat(0.0f), splat(0.0f), active);
  const real own = light.x + light.y + light.z, mean = around.x + around.y + around.z;
  return active & (vabs(own - mean) > PEAK_CONTRAST * vmin(own, mean)) &
         (vmax(own, mean) > 3 * LEAST_PEAK_LIGHT);
}
