/* A tile of turbulent noise, with zero mean and unit variance, that is blurred separately along each axis
 * (a ripmap).
 *
 * Level n of an axis has a texel for every 2^n of level 0, and repeats its first at its end. The levels lie
 * side by side, coarsest first. A texel's four signed bytes hold the noise there at its own levels, at the
 * next level along the rows, at the next across them, and at the next of both. Past the last level the noise
 * is 0. */
#pragma once

#define GEO_EDDY_COLUMN_BITS 8
#define GEO_EDDY_ROW_BITS 7
#define GEO_EDDY_COLUMNS (1 << GEO_EDDY_COLUMN_BITS)
#define GEO_EDDY_ROWS (1 << GEO_EDDY_ROW_BITS)
#define GEO_EDDY_LEVELS 5
#define GEO_EDDY_PITCH (2 * GEO_EDDY_COLUMNS + GEO_EDDY_LEVELS)
#define GEO_EDDY_TEXELS (GEO_EDDY_PITCH * (2 * GEO_EDDY_ROWS + GEO_EDDY_LEVELS))
/* A byte's value for noise of 1. */
#define GEO_EDDY_UNIT 28.0f

/* Where a level starts, on an axis with `size` texels at level 0. */
#define GEO_EDDY_START(size, level) (((size) >> (level)) + (GEO_EDDY_LEVELS - 1) - (level))
