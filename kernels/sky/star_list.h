/* Finds the stars that shine on a cell of the lens, once for all its pixels. */
#pragma once

#include "kernels/maths/patch.h"
#include "kernels/sky/stars.h"

/* The outermost samples of a cell are this near its sides. */
#define SAMPLED_SHARE 0.97f
/* Past this many radians a cell is not flat on the sky. */
#define WIDEST_LISTED_CELL 0.2f
/* The stretch changes over a cell, and with it the level of detail, by less than this. */
#define LOD_MARGIN 0.15f

/* A lone thread would wait for each of its loads in turn. */
#define STARS_AT_ONCE (GEO_LANES == 1 ? 4 : 1)

/* A cell on the sky. `trail` is read only if `blurred`. */
typedef struct {
  const Patch *directions, *trail;
  bool blurred;
  float star_variance;
} SkyCell;

/* The most that the variance of a star's image can be along an axis. Also gives the cell's own reach. */
GEO_LARGE_FN real widest_star(const SkyCell *cell, Vec3 axis, real *reach) {
  const Patch along = patch_along(cell->directions, axis);
  real variance = patch_steepest2(&along) * (cell->star_variance / (GEO_NODE_SPACING * GEO_NODE_SPACING));
  if (cell->blurred) {
    const Patch step = patch_along(cell->trail, axis);
    variance += square(TRAIL_DEVIATION * (vabs(step.of[0]) + patch_range(&step)));
  }
  *reach = SAMPLED_SHARE * patch_range(&along);
  return variance;
}

GEO_FN Vec3 longest_axis(const SkyPatch *patch, Ellipse e) {
  real south, east;
  ellipse_long_axis(e, &south, &east);
  return vec3_add(vec3_scale(patch->south, south), vec3_scale(patch->east, east));
}

/* Replaces each entry's star, by its first word, with a GeoCellStar. */
GEO_FN void describe_stars(const GeoFrame *frame, const GeoSkyView *sky, real log2_shift, float *lists,
                           vint list, vint count) {
  ROLLED
  for (int first = 0; any_lane(first < count); first += STARS_AT_ONCE) {
    real words[STARS_AT_ONCE][WORDS(GeoCellStar)];
    UNROLLED
    for (int i = 0; i < STARS_AT_ONCE; i++) {
      const mask listed = first + i < count;
      const real stored = gather(lists, list + vselect_int(listed, (first + i) * WORDS(GeoCellStar), 0));
      const vint at = vselect_int(listed, (vint)as_uint(stored), 0);
      real *star = words[i];
      const Vec3 n = star_direction(sky, at, &star[7]),
                 colour = star_colour(frame, sky, at, log2_shift, &star[3]);
      star[0] = n.x, star[1] = n.y, star[2] = n.z;
      star[4] = colour.x * star[7], star[5] = colour.y * star[7], star[6] = colour.z * star[7];
    }
    UNROLLED
    for (int i = 0; i < 2 * STARS_AT_ONCE; i++)
      scatter_four(lists + 4 * i, list + first * WORDS(GeoCellStar), words[i / 2] + i % 2 * 4,
                   first + i / 2 < count);
  }
}

/* Gives their number, or GEO_UNLISTED_STARS. They are those in a box along the axes of the cell's image,
 * which near a photon ring is far thinner than one along the sky's. Each lane's list is at the word `list` of
 * `lists`. */
GEO_FN vint list_stars(const GeoFrame *frame, const GeoSkyView *sky, const SkyPatch *middle,
                       const Patch directions[3], bool blurred, const Patch trail[3], real shift,
                       float *lists, vint list, mask active) {
  const SkyCell cell = {directions, trail, blurred, sky->star_variance};
  Ellipse step = {splat(0.0f), splat(0.0f), splat(0.0f)};
  if (blurred)
    step = ellipse_of_step(middle, make_vec3(trail[0].of[0], trail[1].of[0], trail[2].of[0]));
  const Ellipse image = ellipse_sum(middle->footprint, splat(sky->star_variance), step,
                                    splat(TRAIL_DEVIATION * TRAIL_DEVIATION));
  const Vec3 along = longest_axis(middle, ellipse_sum(middle->footprint, splat(1.0f), image, splat(1.0f)));
  const Vec3 axes[4] = {along, cross(middle->direction, along), middle->south, middle->east};
  real reach[4], variance[4];
  UNROLLED
  for (int i = 0; i < 4; i++)
    variance[i] = widest_star(&cell, axes[i], &reach[i]);
  const real least =
      STAR_RADIUS * STAR_RADIUS + (1e-6f + sky->least_axis_ratio2) * (variance[0] + variance[1]);
  UNROLLED
  for (int i = 0; i < 4; i++)
    reach[i] += STAR_REACH * vsqrt(variance[i] + least);

  const vint lod = to_int(vmax(star_depth(sky, image.south + image.east) - LOD_MARGIN, 0.0f));
  mask listed = active & (reach[0] + reach[1] < WIDEST_LISTED_CELL);
  StarBox box = star_box(sky, middle, lod, reach[2], reach[3], listed);
  vint count = splat_int(0), next_at, next_end;
  mask more = star_box_next_run(&box, sky, listed, &next_at, &next_end);
  ROLLED
  while (any_lane(more)) {
    vint at = next_at;
    const vint end = next_end;
    more = star_box_next_run(&box, sky, listed, &next_at, &next_end);
    ROLLED
    while (any_lane(listed & (at < end))) {
      Vec3 offsets[STARS_AT_ONCE];
      real flux;
      UNROLLED
      for (int i = 0; i < STARS_AT_ONCE; i++) {
        const vint star = at + i * WORDS(GeoStar);
        offsets[i] =
            vec3_sub(star_direction(sky, vselect_int(star < end, star, 0), &flux), middle->direction);
      }
      UNROLLED
      for (int i = 0; i < STARS_AT_ONCE; i++, at += WORDS(GeoStar)) {
        const mask near = listed & (at < end) & (vabs(dot(offsets[i], axes[0])) < reach[0]) &
                          (vabs(dot(offsets[i], axes[1])) < reach[1]) & (dot(offsets[i], offsets[i]) < 2.0f);
        if (!any_lane(near))
          continue;
        listed &= mask_not(near & (count == frame->lens.star_capacity));
        scatter(lists, list + count * WORDS(GeoCellStar), as_real((vuint)at), near & listed);
        count = vselect_int(near, count + 1, count);
      }
    }
  }
  count = vselect_int(listed, count, GEO_UNLISTED_STARS);
  describe_stars(frame, sky, vlog2(vmax(shift, 1e-9f)), lists, list, count);
  return count;
}
