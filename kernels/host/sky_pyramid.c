#include "kernels/host/sky_pyramid.h"

#include <math.h>
#include <string.h>

GeoTexture geo_texture_lay_out(int width, int height, gsize *words) {
  const GeoTexture texture = {width, height, (int32_t)((*words + 1) & ~(gsize)1)};
  *words = texture.first_word + 2 * (gsize)width * height;
  return texture;
}

/* A float's bits, rounded to a multiple of 2^dropped. */
static uint32_t shortened(float value, int dropped) {
  uint32_t pattern;
  value = value < 1e38f ? value : 1e38f;
  memcpy(&pattern, &value, sizeof pattern);
  return ((pattern & 0x7fffffffu) + (1u << (dropped - 1))) >> dropped << dropped;
}

static void pack_texels(const float *rgb, gsize count, uint32_t *words) {
  for (gsize i = 0; i < count; i++) {
    const uint32_t blue = shortened(rgb[3 * i + 2], 11);
    words[2 * i] = shortened(rgb[3 * i], 10) | blue >> 21;
    words[2 * i + 1] = shortened(rgb[3 * i + 1], 10) | (blue >> 11 & 0x3ffu);
  }
}

void geo_texture_fill(const GeoTexture *texture, const float *rgb, uint32_t *data) {
  pack_texels(rgb, (gsize)texture->width * texture->height, data + texture->first_word);
}

int geo_pyramid_lay_out(int width, int height, GeoTexture mips[GEO_MAX_MIPS], gsize *words) {
  int count = 0;
  for (;; width = (width + 1) / 2, height = (height + 1) / 2) {
    mips[count++] = geo_texture_lay_out(width, height, words);
    if ((width == 1 && height == 1) || count == GEO_MAX_MIPS)
      return count;
  }
}

/* The mean of a row's pixels between two places, wrapping round. `sums` are its running totals. */
static void row_mean(const double *sums, int width, double from, double to, float rgb[3]) {
  const double ends[2] = {from, to};
  double totals[2][3];
  for (int end = 0; end < 2; end++) {
    const int laps = (ends[end] >= width) - (ends[end] < 0);
    const double place = ends[end] - laps * width;
    const double *left = sums + 3 * (ptrdiff_t)MIN((int)place, width - 1),
                 share = place - MIN((int)place, width - 1);
    for (int c = 0; c < 3; c++)
      totals[end][c] = laps * sums[3 * width + c] + left[c] + share * (left[c + 3] - left[c]);
  }
  for (int c = 0; c < 3; c++)
    rgb[c] = (float)MAX((totals[1][c] - totals[0][c]) / (to - from), 0);
}

/* Running totals along one row of the mip: the rows above it, weighted by the solid angle that they share. */
static void sum_rows(const float *rgb, const GeoTexture *from, double top, double bottom, double *sums) {
  const gsize floats = 3 * (gsize)from->width;
  memset(sums, 0, (floats + 3) * sizeof *sums);
  const double radians = M_PI / from->height, band = cos(top * radians) - cos(bottom * radians);
  for (int row = (int)top; row < bottom && row < from->height; row++) {
    const double weight = (cos(fmax(row, top) * radians) - cos(fmin(row + 1, bottom) * radians)) / band;
    for (gsize i = 0; i < floats; i++)
      sums[i + 3] += weight * rgb[row * floats + i];
  }
  for (gsize i = 3; i < floats + 3; i++)
    sums[i] += sums[i - 3];
}

/* The next mip is made in place. What is stored of it is averaged over the same angle at every latitude,
 * since the kernels choose a mip by angle alone. */
static void halve(float *rgb, const GeoTexture *from, const GeoTexture *to, double *sums, float *widened,
                  uint32_t *data) {
  const double across = (double)from->width / to->width, down = (double)from->height / to->height;
  for (int row = 0; row < to->height; row++) {
    sum_rows(rgb, from, row * down, (row + 1) * down, sums);
    const double reach = fmin(across / sin(M_PI * (row + 0.5) / to->height), from->width) / 2;
    for (gsize column = 0; column < (gsize)to->width; column++) {
      const double centre = ((double)column + 0.5) * across;
      row_mean(sums, from->width, centre - across / 2, centre + across / 2,
               rgb + 3 * ((gsize)row * to->width + column));
      row_mean(sums, from->width, centre - reach, centre + reach, widened + 3 * column);
    }
    pack_texels(widened, to->width, data + to->first_word + 2 * (gsize)row * to->width);
  }
}

gboolean geo_pyramid_fill(GeoSkyImage *image, const GeoTexture *mips, int count, uint32_t *data) {
  g_autofree double *sums = g_try_new(double, 3 * ((gsize)image->width + 1));
  g_autofree float *widened = g_try_new(float, 3 * (gsize)image->width);
  if (!sums || !widened)
    return FALSE;
  geo_texture_fill(&mips[0], image->rgb, data);
  for (int i = 1; i < count; i++)
    halve(image->rgb, &mips[i - 1], &mips[i], sums, widened, data);
  return TRUE;
}
