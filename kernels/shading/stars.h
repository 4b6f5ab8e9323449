/* Stars as points.
 *
 * A star's image is a round Gaussian in the frame. Taken to the sky by the footprint it is an ellipse, and
 * the light is the star's flux over that ellipse's area: that is the magnification, with no smearing. Where a
 * footprint holds many stars, the fainter ones give way to a map of their glow, so the cost stays bounded. */
#pragma once

#include "kernels/shading/blackbody.h"
#include "kernels/shading/sky_texture.h"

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
#define STAR_BUDGET 12.0f

typedef struct {
  const SkyPatch *patch;
  Ellipse inverse; /* of the covariance, times -1/2 in powers of two */
  real log2_shift;
  real fading; /* the weight of the stars that the next tier leaves out */
  whole first_star;
} StarSearch;

GEO_FN Triple stars_in_range(const GeoFrame *frame, const GeoSkyView *sky, const StarSearch *search,
                             whole star, whole end) {
  const float *data = (const float *)sky->data;
  Triple sum = triple(0.0f, 0.0f, 0.0f);
  ROLLED
  for (; any_lane(star < end); star += 1) {
    const whole at = search->first_star + pick_whole(star < end, star, 0) * WORDS(GeoStar);
    const Triple offset =
        minus(triple(fetch(data, at), fetch(data + 1, at), fetch(data + 2, at)), search->patch->direction);
    const real south = dot(offset, search->patch->south), east = dot(offset, search->patch->east);
    const real exponent = south * (search->inverse.south * south + 2.0f * search->inverse.mixed * east) +
                          search->inverse.east * east * east;
    const mask lit =
        (star < end) & (exponent > -0.72134752f * STAR_REACH * STAR_REACH) & (dot(offset, offset) < 2.0f);
    if (!any_lane(lit))
      continue;
    const real flux = fetch(data + WORD_OF(GeoStar, flux), at);
    const real weight =
        pick(flux < 0.0f, -flux * search->fading, flux) * greater(exp2_of(exponent) - STAR_FLOOR, 0.0f);
    const Triple colour =
        blackbody(frame, fetch(data + WORD_OF(GeoStar, log2_temperature), at) + search->log2_shift);
    sum = plus(sum, scaled(colour, pick(lit, weight, 0.0f)));
  }
  return sum;
}

/* The stars of a band are stored in order of azimuth, so a box of cells is one or two runs in each band. */
GEO_FN Triple stars_in_box(const GeoFrame *frame, const GeoSkyView *sky, const StarSearch *search, whole tier,
                           real half_height, real half_width, mask wanted) {
  const SkyPatch *patch = search->patch;
  const whole bands = sky_word(sky, tier + WORD_OF(GeoStarTier, bands)), cells = 2 * bands;
  const whole first_cell = sky_word(sky, tier + WORD_OF(GeoStarTier, first_cell));
  const real per_radian = to_real(bands) * (1 / PI);

  /* Parallels curve away from the tangent plane, and meridians close in. */
  const real clearance = patch->sin_theta - half_height;
  const mask round_pole = clearance < half_width;
  const real azimuth_reach = half_width * recip(clearance);
  const real polar_reach = half_height * (1.0f + 0.6f * square(half_height)) +
                           half_width * lesser(pick(round_pole, 1.1f, 0.6f * azimuth_reach), 1.1f);
  const real west = (patch->phi + PI - azimuth_reach) * per_radian;
  const whole first = pick_whole(round_pole, 0, wrap_index(to_whole(round_down(west)), cells));
  const whole count = to_whole(round_down(west + 2.0f * azimuth_reach * per_radian) - round_down(west)) + 1;
  const whole end = first + pick_whole(round_pole | (count > cells), cells, count);

  whole band = clamp_index(to_whole((patch->theta - polar_reach) * per_radian), bands - 1);
  const whole last_band =
      pick_whole(wanted, clamp_index(to_whole((patch->theta + polar_reach) * per_radian), bands - 1), -1);
  Triple sum = triple(0.0f, 0.0f, 0.0f);
  ROLLED
  for (; any_lane(band <= last_band); band += 1) {
    const whole row = first_cell + band * cells;
    whole from = first, to = end;
    ROLLED
    for (mask open = band <= last_band; any_lane(open); from = spread_whole(0), to -= cells, open &= to > 0) {
      const whole begin = sky_word(sky, pick_whole(open, row + from, 0));
      const whole finish = sky_word(sky, pick_whole(open, row + pick_whole(to > cells, cells, to), 0));
      sum = plus(sum, stars_in_range(frame, sky, search, begin, finish));
    }
  }
  return sum;
}

GEO_FN whole tier_word(const GeoSkyView *sky, whole tier) {
  return WORD_OF(GeoSkyIndex, tiers) + clamp_index(tier, spread_whole(sky->tiers - 1)) * WORDS(GeoStarTier);
}

/* `variance` is that of a star's image, in steps between samples. The glow of merged stars is not yet
 * shifted. */
GEO_FN Triple star_light(const GeoFrame *frame, const GeoSkyView *sky, const SkyPatch *patch, float variance,
                         real log2_shift, mask wanted, Triple *glow) {
  Ellipse image = ellipse_sum(patch->footprint, spread(variance), patch->trail,
                              spread(TRAIL_DEVIATION * TRAIL_DEVIATION));
  const real size = image.south + image.east, shrink = lesser(WIDEST_STAR_VARIANCE * recip(size), 1.0f);
  const real least = STAR_RADIUS * STAR_RADIUS + 1e-6f * size * shrink;
  image.south = image.south * shrink + least, image.mixed *= shrink, image.east = image.east * shrink + least;
  const real inverse_area = inverse_root(image.south * image.east - image.mixed * image.mixed);

  const real in_reach =
      sky->star_density * (2 * STAR_REACH * STAR_REACH / STAR_BUDGET) * (image.south + image.east);
  const real depth = clamp_to(0.5f * log2_of(in_reach), 0.0f, (float)(sky->tiers - 1)),
             merged = depth - round_down(depth);
  const whole tier = to_whole(depth);
  *glow = triple(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int next = 0; next < 2 && any_lane(wanted & (depth > 0.0f)); next++) {
    const Texture rest = texture_at(sky, tier_word(sky, tier + next) + WORD_OF(GeoStarTier, rest));
    *glow = plus(*glow,
                 scaled(bilinear_light(sky, &rest, patch->theta, patch->phi), next ? merged : 1.0f - merged));
  }

  const real factor = -0.72134752f * square(inverse_area);
  const StarSearch search = {patch,
                             {image.east * factor, -image.mixed * factor, image.south * factor},
                             log2_shift,
                             1.0f - merged,
                             sky_word(sky, tier_word(sky, tier) + WORD_OF(GeoStarTier, first_star))};
  const Triple sum = stars_in_box(frame, sky, &search, tier_word(sky, tier), STAR_REACH * root(image.south),
                                  STAR_REACH * root(image.east), wanted);
  return scaled(sum, STAR_NORM * inverse_area);
}
