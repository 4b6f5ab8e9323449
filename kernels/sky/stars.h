/* Stars as points.
 *
 * A star's image is a round Gaussian in the frame. Taken to the sky by the footprint it is an ellipse, and
 * the light is the star's flux over that ellipse's area: that is the magnification, with no smearing. Where a
 * footprint holds many stars, the fainter ones give way to a map of their glow, so the cost stays bounded. */
#pragma once

#include "kernels/matter/blackbody.h"
#include "kernels/sky/texture.h"

/* The Gaussian is lowered to end at this many deviations, and scaled to keep its light. */
#define STAR_REACH 3.5f
#define STAR_FLOOR 0.00218749f
#define STAR_NORM (1.0158327f / (2 * PI))
/* Gaussians this many steps wide add up to an even trail. */
#define TRAIL_DEVIATION 0.55f
/* A star has a size, a few times float32's error in a direction. It bounds the light on a caustic. */
#define STAR_RADIUS 1.5e-6f
#define WIDEST_STAR_VARIANCE 0.08f
/* Stars in reach of a sample before the faintest start to merge. */
#define STAR_BUDGET 3.0f

/* `at` is a star's first word. */
GEO_FN Vec3 star_direction(const GeoSkyView *sky, vint at, real *flux) {
  vuint words[4];
  gather_four(sky->data, at, words);
  *flux = as_real(words[WORD_OF(GeoStar, flux)]);
  return make_vec3(as_real(words[0]), as_real(words[1]), as_real(words[2]));
}

GEO_FN Vec3 star_colour(const GeoFrame *frame, const GeoSkyView *sky, vint at, real log2_shift,
                        real *last_lod) {
  vuint words[4];
  gather_four(sky->data + 2, at, words);
  *last_lod = as_real(words[WORD_OF(GeoStar, last_lod) - 2]);
  return blackbody(frame, as_real(words[WORD_OF(GeoStar, log2_temperature) - 2]) + log2_shift);
}

GEO_FN vint lod_word(const GeoSkyView *sky, vint lod) {
  return WORD_OF(GeoSkyIndex, lods) + clamp_index(lod, splat_int(sky->lods - 1)) * WORDS(GeoStarLod);
}

/* The level of detail, with its fraction, for images whose two variances have this sum. */
GEO_FN real star_depth(const GeoSkyView *sky, real size) {
  const real in_reach = sky->star_density * (2 * STAR_REACH * STAR_REACH / STAR_BUDGET) * size;
  return vclamp(0.5f * vlog2(in_reach), 0.0f, (float)(sky->lods - 1));
}

/* The stars of a band are stored in order of azimuth, so a box of cells is one or two runs in each band. */
typedef struct {
  vint row, last_row; /* words of the table of cells: the band in hand, and the last */
  vint cells, first_star;
  vint first, end; /* cells of a band; the end may be past the band's own */
  mask wrapped;    /* the band's second run is next */
} StarBox;

GEO_FN StarBox star_box(const GeoSkyView *sky, const SkyPatch *patch, vint lod, real half_height,
                        real half_width, mask active) {
  lod = lod_word(sky, lod);
  const vint bands = sky_word(sky, lod + WORD_OF(GeoStarLod, bands)), cells = 2 * bands;
  const vint first_cell = sky_word(sky, lod + WORD_OF(GeoStarLod, first_cell));
  const real per_radian = to_real(bands) * (1 / PI);

  /* Parallels curve away from the tangent plane, and meridians close in. */
  const real clearance = patch->sin_theta - half_height;
  const mask round_pole = clearance < half_width;
  const real azimuth_reach = half_width * recip(clearance);
  const real polar_reach = half_height * (1.0f + 0.6f * square(half_height)) +
                           half_width * vmin(vselect(round_pole, 1.1f, 0.6f * azimuth_reach), 1.1f);
  const real west = (patch->phi + PI - azimuth_reach) * per_radian;
  const vint count = to_int(vfloor(west + 2.0f * azimuth_reach * per_radian) - vfloor(west)) + 1;
  StarBox box;
  box.cells = cells, box.first_star = sky_word(sky, lod + WORD_OF(GeoStarLod, first_star));
  box.first = vselect_int(round_pole, 0, wrap_index(to_int(vfloor(west)), cells));
  box.end = box.first + vselect_int(round_pole | (count > cells), cells, count);
  box.row = first_cell + cells * clamp_index(to_int((patch->theta - polar_reach) * per_radian), bands - 1);
  box.last_row = vselect_int(
      active, first_cell + cells * clamp_index(to_int((patch->theta + polar_reach) * per_radian), bands - 1),
      -1);
  box.wrapped = MASK_NONE;
  return box;
}

/* Gives the lanes that have another run, and sets its words. The others get an empty one. */
GEO_FN mask star_box_next_run(StarBox *box, const GeoSkyView *sky, mask active, vint *begin, vint *end) {
  active &= box->row <= box->last_row;
  const mask wraps = box->end > box->cells;
  const vint from = vselect_int(box->wrapped, 0, box->first);
  const vint to = vselect_int(box->wrapped, box->end - box->cells, vselect_int(wraps, box->cells, box->end));
  *begin = box->first_star + WORDS(GeoStar) * sky_word(sky, vselect_int(active, box->row + from, 0));
  *end = box->first_star + WORDS(GeoStar) * sky_word(sky, vselect_int(active, box->row + to, 0));
  box->wrapped = wraps & mask_not(box->wrapped);
  box->row += vselect_int(box->wrapped, 0, box->cells);
  return active;
}

/* How stars shine on one sample. */
typedef struct {
  Vec3 direction;
  Vec3 axes[2]; /* the Gaussian is 2 to the power of minus the squares of a star's offset along these */
  real depth;
} StarImage;

#define STAR_REACH_EXPONENT (0.72134752f * STAR_REACH * STAR_REACH)

GEO_FN real star_exponent(const StarImage *image, Vec3 offset) {
  return square(dot(offset, image->axes[0])) + square(dot(offset, image->axes[1]));
}

/* A star fades as the level of detail passes the last that has it. */
GEO_FN real star_weight(const StarImage *image, real exponent, real last_lod) {
  return saturate(last_lod + 1.0f - image->depth) * vmax(vexp2(-exponent) - STAR_FLOOR, 0.0f);
}

GEO_FN Vec3 stars_in_box(const GeoFrame *frame, const GeoSkyView *sky, const StarImage *image, StarBox box,
                         real log2_shift) {
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  while (any_lane(box.row <= box.last_row)) {
    vint star, end;
    star_box_next_run(&box, sky, MASK_ALL, &star, &end);
    ROLLED
    for (; any_lane(star < end); star += WORDS(GeoStar)) {
      const vint at = vselect_int(star < end, star, box.first_star);
      real flux, last_lod;
      const Vec3 offset = vec3_sub(star_direction(sky, at, &flux), image->direction);
      const real exponent = star_exponent(image, offset);
      const mask lit = (star < end) & (exponent < STAR_REACH_EXPONENT) & (dot(offset, offset) < 2.0f);
      if (!any_lane(lit))
        continue;
      const Vec3 colour = star_colour(frame, sky, at, log2_shift, &last_lod);
      sum = vec3_add(sum,
                     vec3_scale(colour, vselect(lit, flux * star_weight(image, exponent, last_lod), 0.0f)));
    }
  }
  return sum;
}

GEO_FN Vec3 stars_in_list(const StarImage *image, const GeoCellStar *stars, int count) {
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int i = 0; i < count; i++) {
    const GeoCellStar star = stars[i];
    const real exponent = star_exponent(
        image, vec3_sub(vec3(star.direction[0], star.direction[1], star.direction[2]), image->direction));
    if (any_lane(exponent < STAR_REACH_EXPONENT))
      sum = vec3_add(sum, vec3_scale(vec3(star.light[0], star.light[1], star.light[2]),
                                     star_weight(image, exponent, splat(star.last_lod))));
  }
  return sum;
}

/* On an Einstein ring the footprint has no breadth, and within a star's width of one its breadth is no
 * measure of that of the star's whole image, which would fork to either side of the ring. So the footprint is
 * kept as broad as it is at that distance. Gives what to add to its variance for that. */
GEO_FN real breadth_to_add(const GeoSkyView *sky, Ellipse footprint) {
  const real size = footprint.south + footprint.east + 1e-30f, inverse = recip(size);
  return vmax(sky->least_axis_ratio2 * size -
                  (footprint.south * inverse * footprint.east - footprint.mixed * inverse * footprint.mixed),
              0.0f);
}

/* Of the stars that the level of detail leaves out. It is not yet shifted. */
GEO_FN Vec3 merged_glow(const GeoSkyView *sky, const SkyPatch *patch, real depth, mask active) {
  const real merged = depth - vfloor(depth);
  Vec3 glow = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int next = !any_lane(active & (depth >= 1.0f)); next < 2 && any_lane(active & (depth > 0.0f));
       next++) {
    const Texture rest = texture_at(sky, lod_word(sky, to_int(depth) + next) + WORD_OF(GeoStarLod, rest));
    glow = add_bilinear(glow, sky, &rest, patch->theta, patch->phi, next ? merged : 1.0f - merged);
  }
  return glow;
}

/* `variance` is that of a star's image, in steps between samples. The stars are `count` of a list, or else
 * are searched for. */
GEO_FN Vec3 star_light(const GeoFrame *frame, const GeoSkyView *sky, const SkyPatch *patch, float variance,
                       const GeoCellStar *stars, int count, real log2_shift, mask active, Vec3 *glow) {
  Ellipse spread =
      ellipse_sum(patch->footprint, splat(variance), patch->trail, splat(TRAIL_DEVIATION * TRAIL_DEVIATION));
  const real size = spread.south + spread.east, shrink = vmin(WIDEST_STAR_VARIANCE * recip(size), 1.0f);
  StarImage image;
  image.direction = patch->direction, image.depth = star_depth(sky, size * shrink);
  *glow = merged_glow(sky, patch, image.depth, active);
  if (count == 0)
    return vec3(0.0f, 0.0f, 0.0f);

  const real least =
      STAR_RADIUS * STAR_RADIUS + (1e-6f * size + variance * breadth_to_add(sky, patch->footprint)) * shrink;
  spread.south = spread.south * shrink + least, spread.mixed *= shrink,
  spread.east = spread.east * shrink + least;
  /* Cholesky's factors of the covariance. */
  const real along = vrsqrt(spread.south), lean = spread.mixed * square(along),
             across = vrsqrt(spread.east - lean * spread.mixed);
  image.axes[0] = vec3_scale(patch->south, 0.8493218f * along);
  image.axes[1] = vec3_scale(vec3_sub(patch->east, vec3_scale(patch->south, lean)), 0.8493218f * across);
  const Vec3 sum =
      count > 0 ? stars_in_list(&image, stars, count)
                : stars_in_box(frame, sky, &image,
                               star_box(sky, patch, to_int(image.depth), STAR_REACH * vsqrt(spread.south),
                                        STAR_REACH * vsqrt(spread.east), active),
                               log2_shift);
  return vec3_scale(sum, STAR_NORM * along * across);
}
