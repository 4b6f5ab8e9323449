/* Streaks: the light of one level of the glare's pyramid, blurred along a line by passes of growing stride.
 * Each pass adds a share of its result to the glare, so that a streak fades as a power of the distance. */
#pragma once

#include "kernels/data/glare.h"
#include "kernels/film/light_image.h"

GEO_FN void streak_pixel(const GeoStreakPass *pass, vint column, int row) {
  const GeoLightImage *from = &pass->from, *glare = &pass->glare;
  if (LANE(column, 0) >= from->width)
    return;
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int tap = 1 - GEO_STREAK_TAPS; tap < GEO_STREAK_TAPS; tap++) {
    const real across = to_real(column) + (0.5f + (float)tap * pass->step[0]);
    const float down = (float)row + 0.5f + (float)tap * pass->step[1];
    /* A streak that leaves the frame is lost. */
    const mask inside =
        (vabs(splat(2 * down - (float)from->height)) < (float)from->height) &
        ((vabs(2.0f * across - (float)from->width) < (float)from->width) | (splat_int(pass->spherical) != 0));
    const float weight = (GEO_STREAK_TAPS - fabsf((float)tap)) * (1.0f / (GEO_STREAK_TAPS * GEO_STREAK_TAPS));
    sum = vec3_add(
        sum, vec3_scale(enlarged_light(from, pass->spherical, across, down), vselect(inside, weight, 0.0f)));
  }
  store_light_lanes(&pass->to, column, row, sum);
  const Vec3 before = load_light(glare, 0, column, splat_int(row));
  store_light_lanes(glare, column, row, vec3_add(before, vec3_scale(sum, pass->weight)));
}
