/* Lists the stars of each cell of the lens that shows a sky. */
#pragma once

#include "kernels/sky/star_list.h"
#include "kernels/stages/shade.h"

/* Three in a row, from this word of the cells. */
GEO_LARGE_FN void load_patches(const GeoLens *lens, vint word, Patch patches[3]) {
  UNROLLED
  for (int i = 0; i < 3 * GEO_PATCH_TERMS; i += 4) {
    vuint words[4];
    gather_four((const uint32_t *)lens->cells + i, word, words);
    UNROLLED
    for (int j = 0; j < 4; j++)
      patches[i / GEO_PATCH_TERMS].of[i % GEO_PATCH_TERMS + j] = as_real(words[j]);
  }
}

GEO_FN Vec3 patch_term(const Patch patches[3], int term) {
  return make_vec3(patches[0].of[term], patches[1].of[term], patches[2].of[term]);
}

/* `row` counts from the band's first. */
GEO_FN void list_cell_stars(const GeoFrame *frame, GeoFeatures features, vint column, int row) {
  const GeoLens *lens = &frame->lens;
  mask fits = column < lens->across;
  const vint cell = row * lens->across + vselect_int(fits, column, 0), word = cell * WORDS(GeoCell);
  fits &= gather_uint(lens->traced, cell + lens->first_row * lens->across) == 0u;
  float *cells = (float *)lens->cells;
  const vint status = (vint)as_uint(gather(cells + WORD_OF(GeoCell, header.status), word));
  const bool blurred = frame_uses(frame, features, MOTION_BLUR);
  ROLLED
  for (int side = 0; side < 2; side++) {
    const int end = side ? GEO_HIT_FAR_SKY : GEO_HIT_SKY;
    const mask active = fits & (status == end);
    if (sky_of(frame, end)->lods == 0 || !any_lane(active))
      continue;
    Patch directions[3], trail[3];
    load_patches(lens, word + WORD_OF(GeoCell, sky), directions);
    if (blurred)
      load_patches(lens, word + WORD_OF(GeoCell, trail), trail);
    const SkyPatch middle = sky_patch(vec3_select(active, patch_term(directions, 0), vec3(1.0f, 0.0f, 0.0f)),
                                      vec3_scale(patch_term(directions, 1), 1.0f / GEO_NODE_SPACING),
                                      vec3_scale(patch_term(directions, 2), 1.0f / GEO_NODE_SPACING), active);
    const vint count = list_stars(frame, sky_of(frame, end), &middle, directions, blurred, trail,
                                  gather(cells + WORD_OF(GeoCell, sky_shift), word), (float *)lens->stars,
                                  cell * (lens->star_capacity * WORDS(GeoCellStar)), active);
    scatter(cells + WORD_OF(GeoCell, header.stars), word, as_real((vuint)count), active);
  }
}
