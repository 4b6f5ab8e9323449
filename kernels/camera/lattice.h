/* Where the 2^level by 2^level rays of a refined pixel go. */
#pragma once

#include "kernels/lanes/lanes.h"

/* The column and row of quad number `index`. The order scatters the quads, since it is also their order in
 * time. */
GEO_FN void lattice_cell(int level, int index, int cell[2]) {
  cell[0] = cell[1] = 0;
  for (int digit = 1; digit < level; digit++, index >>= 2) {
    cell[0] = 2 * cell[0] + ((index ^ (index >> 1)) & 1);
    cell[1] = 2 * cell[1] + (index & 1);
  }
}

/* From the pixel's top left corner. The lattice is turned so that no two rays share a row or a column. */
GEO_FN void lattice_offset(int level, const int cell[2], int corner, float offset[2]) {
  const float step = 1.0f / (float)(1 << level);
  const float i = (float)(2 * cell[0] + (corner & 1)), j = (float)(2 * cell[1] + (corner >> 1));
  offset[0] = step * (i + step * (j + 0.5f));
  offset[1] = step * (j + 1.0f - step * (i + 0.5f));
}

/* The same rays, in quads that each span the pixel. With an open shutter a quad is all that its instant sees,
 * and a compact one would weave moving edges. */
GEO_FN void lattice_spanning_offset(int level, const int cell[2], int corner, float offset[2]) {
  const int i = cell[0] + ((corner & 1) << (level - 1)), j = cell[1] + ((corner >> 1) << (level - 1));
  const int compact[2] = {i >> 1, j >> 1};
  lattice_offset(level, compact, (i & 1) + 2 * (j & 1), offset);
}

/* A number from 0 to 1 for the ray at this place in the frame. Roberts's sequence spreads neighbours evenly,
 * and folding it leaves no jump for rounding to move. */
GEO_FN real jitter_at(real column, real row) {
  const real turns = 0.7548777f * column + 0.5698403f * row;
  return vabs(2.0f * (turns - vfloor(turns)) - 1.0f);
}
