/* A flat picture with alpha, as the kernels read it.
 *
 * Its data starts with a GeoTexture for each mip, and every mip spans the whole picture. A texel is two
 * words: premultiplied red and green, then blue and alpha. Each is the middle 16 bits of a float that has
 * been divided by GEO_PICTURE_SCALE, so it has 11 bits of fraction and runs from 2^-14 to 2^17. */
#pragma once

#include "kernels/data/sky.h"

#define GEO_PICTURE_SCALE 0x1p112f
#define GEO_PICTURE_SHIFT 12

typedef struct {
  const uint32_t *data; /* NULL for no picture */
  int mips;
  float width, height; /* in texels */
} GeoPictureView;

struct GeoPicture {
  GeoPictureView view; /* of the host's memory, which it owns */
  size_t words;
};
