/* Looks up the tile of turbulent noise, averaged over a footprint. */
#pragma once

#include "kernels/data/eddies.h"
#include "kernels/lanes/bytes.h"
#include "kernels/maths/noise.h"

/* Levels are blended in eighths. This is the last. */
#define LAST_EIGHTH (8 * GEO_EDDY_LEVELS - 1)

/* A footprint blurs about twice as much as a box of its width, so that nothing aliases. To blur by a motion,
 * give this share of it as the width. */
#define EDDY_SWEEP 0.5f

typedef struct {
  vuint level_x, level_y;
  vuint weights; /* of a texel's bytes; they add up to 64 */
  real clarity;  /* roughly, the share of the variance that is left */
} EddyFilter;

/* Whether anything is left under a footprint with these sides, in texels. */
GEO_FN mask eddies_show(real width, real height) {
  return vmax(width, height) < (1 << GEO_EDDY_LEVELS) * (15.5f / 16);
}

/* The level whose texels are that wide. A float's bits are close to its logarithm. */
GEO_FN vuint eddy_eighths(real width) {
  return (as_uint(vclamp(width, 1.0f, (1 << GEO_EDDY_LEVELS) - 0.01f)) >> 20) - 127u * 8u;
}

GEO_FN EddyFilter eddy_filter(real width, real height) {
  const vuint x = eddy_eighths(width), y = eddy_eighths(height);
  const uint32_t whole = LAST_EIGHTH * LAST_EIGHTH;
  const EddyFilter filter = {x >> 3, y >> 3, (8u + 255u * (x & 7u)) * (8u + 65535u * (y & 7u)),
                             to_real((vint)((whole - x * x) * (whole - y * y))) *
                                 (1 / (float)(whole * whole))};
  return filter;
}

/* The place is in 2^-32 of the tile. */
GEO_FN real eddies_at(const uint32_t *texels, const EddyFilter *filter, vuint x, vuint y) {
  const vuint level_x = filter->level_x, level_y = filter->level_y;
  const vuint column =
                  GEO_EDDY_START(GEO_EDDY_COLUMNS, level_x) + (x >> (32 - GEO_EDDY_COLUMN_BITS + level_x)),
              row = GEO_EDDY_START(GEO_EDDY_ROWS, level_y) + (y >> (32 - GEO_EDDY_ROW_BITS + level_y));
  vuint corners[2][2];
  gather_square(texels, (vint)(row * GEO_EDDY_PITCH + column), GEO_EDDY_PITCH, corners);
  const real across = fraction_of(x << (GEO_EDDY_COLUMN_BITS - level_x)),
             down = fraction_of(y << (GEO_EDDY_ROW_BITS - level_y));
  real sides[2];
  UNROLLED
  for (int side = 0; side < 2; side++) {
    const real left = weigh_bytes(corners[side][0], filter->weights);
    sides[side] = lerp(left, weigh_bytes(corners[side][1], filter->weights), across);
  }
  return lerp(sides[0], sides[1], down) * (1 / (64 * GEO_EDDY_UNIT));
}
