/* What the built-in skies are painted with. Their broad layers are worked out once, on a coarse grid. A
 * picture of any size is then those layers with fine noise. Places are longitude and latitude in degrees. */
#pragma once

#include "kernels/data/galaxy.h"
#include "kernels/film/light_image.h"
#include "kernels/maths/noise.h"

/* The layers hold noise with up to 2^BROAD_BITS cells round the sky. */
#define BROAD_BITS 8

typedef struct {
  Vec3 stars, gas;
  real depth;       /* of the dust, in green light */
  real east, north; /* how far the fine noise is dragged, which draws it out into filaments */
} Clouds;

typedef struct {
  float longitude, latitude, half_width, half_height, strength;
} Landmark;

#define LANDMARKS(list, longitude, latitude, row_latitude)                                                   \
  landmarks_at(list, (int)(sizeof(list) / sizeof *(list)), longitude, latitude, row_latitude)

GEO_LARGE_FN real landmarks_at(const Landmark *list, int count, real longitude, real latitude,
                               float row_latitude) {
  real sum = splat(0.0f);
  for (const Landmark *mark = list; mark < list + count; mark++) {
    if (fabsf(row_latitude - mark->latitude) > 4 * mark->half_height + 8)
      continue;
    const real along = wrap_angle((longitude - mark->longitude) * (PI / 180)) * (180 / PI / mark->half_width);
    const real distance2 = along * along + square((latitude - mark->latitude) * (1 / mark->half_height));
    if (any_lane(distance2 < 16.0f))
      sum += vselect(distance2 < 16.0f, mark->strength * vexp(-0.5f * distance2), 0.0f);
  }
  return sum;
}

/* One octave, with 2^cell_bits cells round the sky and unit deviation. */
GEO_FN real octave_of_noise(uint32_t seed, vuint phase, real latitude, int cell_bits) {
  const real place = (latitude + 180.3f) * ((float)(1 << cell_bits) / 360), row = vfloor(place);
  const vuint key = ((vuint)to_int(row) + (seed << 24) + ((uint32_t)cell_bits << 16)) * 0x2c1b3c6du,
              next = key + 0x2c1b3c6du;
  return lerp(row_noise(key, phase + key, cell_bits, place - row),
              row_noise(next, phase + next, cell_bits, place - row - 1.0f), smoothstep(place - row)) *
         (1 / NOISE_DEVIATION);
}

typedef struct {
  real billows;
  real ridges; /* high along the thin lines where an octave changes sign */
} Noise;

/* Each octave is `gain` times as strong as the last. Both sums have a mean of about 0. */
GEO_LARGE_FN Noise sky_noise(uint32_t seed, real longitude, real latitude, int first_bits, int last_bits,
                             float gain) {
  const vuint phase = phase_of(longitude * (1.0f / 360));
  Noise sum = {splat(0.0f), splat(0.0f)};
  float amplitude = 1;
  for (int cell_bits = first_bits; cell_bits <= last_bits; cell_bits++, amplitude *= gain) {
    const real octave = amplitude * octave_of_noise(seed, phase, latitude, cell_bits);
    sum.billows += octave, sum.ridges += 0.8f * amplitude - vabs(octave);
  }
  return sum;
}

/* Noise fades out towards the poles, where its cells would be pinched. */
GEO_FN float roughness_at(float latitude) {
  return fminf(fmaxf((78 - fabsf(latitude)) / 20, 0), 1);
}

GEO_FN Vec3 add_colour(Vec3 light, float red, float green, float blue, real amount) {
  return vec3_add(light, vec3_scale(vec3(red, green, blue), amount));
}

GEO_FN Clouds dimmed(Clouds clouds, float share) {
  clouds.stars = vec3_scale(clouds.stars, share), clouds.gas = vec3_scale(clouds.gas, share);
  return clouds;
}

GEO_FN void store_clouds(const GeoPainting *painting, vint column, int row, const Clouds *clouds) {
  store_light_lanes(&painting->stars, column, row, clouds->stars);
  store_light_lanes(&painting->gas, column, row, clouds->gas);
  store_light_lanes(&painting->dust, column, row, vec3(clouds->depth, clouds->east, clouds->north));
}

/* `finest_bits` bounds the noise to what the picture can hold. */
GEO_FN Vec3 cloud_light(const GeoPainting *painting, real longitude, float latitude, int finest_bits) {
  const real across = (0.5f - longitude * (1.0f / 360)) * (float)painting->dust.width;
  const float down = (0.5f - latitude / 180) * (float)painting->dust.height, rough = roughness_at(latitude);
  const Vec3 dust = enlarged_light(&painting->dust, true, across, down);
  Vec3 stars = enlarged_light(&painting->stars, true, across, down);
  Vec3 gas = enlarged_light(&painting->gas, true, across, down);
  real depth = dust.x;
  if (finest_bits > BROAD_BITS + 1) {
    const Noise fine = sky_noise(0, longitude + dust.y, latitude + dust.z, BROAD_BITS, finest_bits, 0.78f);
    depth *= vexp(rough * (0.30f * fine.billows + 0.50f * fine.ridges - 0.12f));
    gas = vec3_scale(gas, vmax(1.0f + rough * (0.28f * fine.ridges - 0.14f * fine.billows), 0.0f));
    stars = vec3_scale(stars, 1.0f - rough * 0.05f * fine.billows);
  }
  /* Dust reddens, and some of the stars are in front of it. */
  const real eighth = vexp(-0.125f * depth), half = square(square(eighth)), green = half * half;
  const Vec3 clear = vec3(half * square(eighth) * eighth, green, green * eighth);
  return vec3_add(vec3_mul(stars, vec3_lerp(clear, vec3(0.75f, 0.9f, 1.3f), splat(0.035f))),
                  vec3_scale(gas, half));
}
