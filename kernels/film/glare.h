/* The near part of the glare: a pyramid of images, each half the size of the last. Light is carried down it,
 * and a blurred share of each level is added on the way back up. */
#pragma once

#include "kernels/data/glare.h"
#include "kernels/film/light_image.h"

/* A filter whose weight rises from 0 to 1 over `ramp`, from `reach` away: a box or a tent. */
GEO_FN real trapezoid(real distance, float reach, float ramp) {
  return saturate((reach - vabs(distance)) * (1 / ramp));
}

/* For a whole `ratio`, when the weights are constants. */
GEO_FN Vec3 evenly_shrunk_light(const GeoLightImage *from, vint column, int row, int ratio, bool boxes) {
  const int taps = boxes ? ratio : 2 * ratio, before = boxes ? 0 : ratio / 2;
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  UNROLLED
  for (int x = 0; x < taps; x++) {
    const Run run = columns_within(from, false, ratio * column + (x - before));
    UNROLLED
    for (int y = 0; y < taps; y++) {
      const float weight =
          boxes ? 1 : (1 - fabsf((x + 0.5f) / ratio - 1)) * (1 - fabsf((y + 0.5f) / ratio - 1));
      sum = vec3_add(sum, vec3_scale(load_light_run(from, &run, row_within(from, ratio * row + y - before)),
                                     weight / (float)(ratio * ratio)));
    }
  }
  return sum;
}

GEO_LARGE_FN Vec3 shrunk_light(const GeoShrinkPass *pass, vint column, int row) {
  const GeoLightImage *from = &pass->from, *to = &pass->to;
  const float across = pass->ratio[0], down = pass->ratio[1];
  float reach = pass->boxes ? 0.5f * across + 0.5f : across, ramp = pass->boxes ? 1 : reach;
  const float height = pass->boxes ? 0.5f * down + 0.5f : down, slope = pass->boxes ? 1 : height;
  if (pass->spherical) {
    /* Three quarters of a level's variance comes on the way up, where rows are not widened. */
    const float sine = sinf(PI * ((float)row + 0.5f) / (float)to->height);
    const float widened = fminf(reach * sqrtf(4 / (sine * sine) - 3), fmaxf(0.25f * (float)from->width, 1));
    ramp += fmaxf(widened - reach, 0), reach = fmaxf(widened, reach);
  }
  const real x = (to_real(column) + 0.5f) * across, left = vfloor(x - reach + 0.501f);
  const float y = ((float)row + 0.5f) * down;
  const int top = (int)floorf(y - height + 0.501f), bottom = (int)floorf(y + height - 0.501f);

  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  real total = splat(0.0f);
  for (real at = left; any_lane(at < x + (reach - 0.501f)); at += 1.0f) {
    const Run run = columns_within(from, pass->spherical, to_int(at));
    const real share = trapezoid(at + 0.5f - x, reach, ramp);
    for (int line = top; line <= bottom; line++) {
      const real weight = share * trapezoid(splat((float)line + 0.5f - y), height, slope);
      sum = vec3_add(sum, vec3_scale(load_light_run(from, &run, row_within(from, line)), weight));
      total += weight;
    }
  }
  return vec3_scale(sum, recip(total));
}

/* The first level is a mean over boxes, which reads the frame once. The others are tents, which keep a moving
 * star's glow centred on it. */
GEO_FN void shrink_pixel(const GeoShrinkPass *pass, vint column, int row) {
  if (LANE(column, 0) >= pass->to.width)
    return;
  const float ratio = pass->ratio[0] == pass->ratio[1] && !pass->spherical ? pass->ratio[0] : 0;
  store_light_lanes(&pass->to, column, row,
                    ratio == 2 && pass->boxes   ? evenly_shrunk_light(&pass->from, column, row, 2, true)
                    : ratio == 2                ? evenly_shrunk_light(&pass->from, column, row, 2, false)
                    : ratio == 4 && pass->boxes ? evenly_shrunk_light(&pass->from, column, row, 4, true)
                                                : shrunk_light(pass, column, row));
}

/* The binomial filter would give a bright star a squarish halo. With these weights the fourth cumulants of a
 * level's whole blur, shrinking and enlarging included, are the same in every direction. */
GEO_FN float round_blur(int x, int y) {
  return x && y ? 4.0f / 120 : x || y ? 19.0f / 120 : 28.0f / 120;
}

/* Between a pole and the nearest row, the light tends to that row's mean. */
GEO_LARGE_FN Vec3 light_by_pole(const GeoLightImage *image, real across, float down, float from_pole) {
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  const float width = (float)image->width;
  ROLLED
  for (int quarter = 0; quarter < 4; quarter++) {
    const real turned = across + 0.25f * (float)quarter * width;
    sum = vec3_add(
        sum, vec3_scale(enlarged_light(image, true, vselect(turned < width, turned, turned - width), down),
                        0.25f * (1 - 2 * from_pole) + (quarter ? 0 : 2 * from_pole)));
  }
  return sum;
}

GEO_FN void spread_pixel(const GeoSpreadPass *pass, vint column, int row) {
  const GeoLightImage *level = &pass->level;
  if (LANE(column, 0) >= level->width)
    return;
  const real across = (to_real(column) + 0.5f) * pass->scale[0];
  const float down = ((float)row + 0.5f) * pass->scale[1],
              from_pole = fminf(down, (float)pass->wider.height - down);
  Vec3 sum = pass->spherical && from_pole < 0.5f
                 ? light_by_pole(&pass->wider, across, down, from_pole)
                 : enlarged_light(&pass->wider, pass->spherical, across, down);
  UNROLLED
  for (int x = -1; x <= 1; x++) {
    const Run run = columns_within(level, pass->spherical, column + x);
    UNROLLED
    for (int y = -1; y <= 1; y++)
      sum = vec3_add(sum, vec3_scale(load_light_run(level, &run, row_within(level, row + y)),
                                     pass->weight * round_blur(x, y)));
  }
  store_light_lanes(&pass->to, column, row, sum);
}
