#define GEO_DOUBLE 0
#include "kernels/api/picture.h"

#include "kernels/api/error.h"
#include "kernels/assets/sky_pyramid.h"
#include "kernels/matter/picture.h"

#define DIMMEST 0x1p-14f
#define BRIGHTEST 130000.0f

static uint32_t pack(float value) {
  const uint32_t bits = as_uint(value < DIMMEST ? 0 : fminf(value, BRIGHTEST) / GEO_PICTURE_SCALE);
  return (bits + (1u << (GEO_PICTURE_SHIFT - 1))) >> GEO_PICTURE_SHIFT;
}

static void store(uint32_t texel[2], Paint paint) {
  texel[0] = pack(paint.light.x) | pack(paint.light.y) << 16;
  texel[1] = pack(paint.light.z) | pack(fminf(paint.alpha, 1)) << 16;
}

/* The share of texel `coarse` that texel `fine` makes up, where the one is `ratio` of the other. */
static float overlap(int coarse, int fine, double ratio) {
  return (float)((fmin(fine + 1, (coarse + 1) * ratio) - fmax(fine, coarse * ratio)) / ratio);
}

static void shrink(uint32_t *data, GeoTexture from, GeoTexture to) {
  const double across = (double)from.width / to.width, down = (double)from.height / to.height;
  uint32_t *texel = data + to.first_word;
  for (int row = 0; row < to.height; row++)
    for (int column = 0; column < to.width; column++, texel += 2) {
      Paint sum = {0};
      for (int y = (int)(row * down); y < MIN((row + 1) * down, from.height); y++)
        for (int x = (int)(column * across); x < MIN((column + 1) * across, from.width); x++)
          add_picture_texel(&sum, data, from.first_word + 2 * (y * from.width + x),
                            overlap(column, x, across) * overlap(row, y, down));
      store(texel, sum);
    }
}

GeoPicture *geo_picture_new(const GeoSkyImage *colours, const GeoSkyImage *alpha, GError **error) {
  GeoTexture mips[GEO_MAX_MIPS] = {0};
  gsize words = sizeof mips / (sizeof(uint32_t));
  const int count = geo_pyramid_lay_out(colours->width, colours->height, mips, &words);
  uint32_t *data = g_try_new0(uint32_t, words);
  if (!data) {
    GEO_SET_ERROR(error, GEO_ERROR_MEMORY, "there is no memory for its %" G_GSIZE_FORMAT " MB",
                  words / 250000);
    return NULL;
  }
  memcpy(data, mips, sizeof mips);
  for (gsize i = 0; i < (gsize)colours->width * colours->height; i++) {
    const float *rgb = colours->rgb + 3 * i;
    store(data + mips->first_word + 2 * i,
          (Paint){{rgb[0], rgb[1], rgb[2]}, alpha ? alpha->rgb[3 * i + 1] : 1});
  }
  for (int i = 1; i < count; i++)
    shrink(data, mips[i - 1], mips[i]);
  GeoPicture *picture = g_atomic_rc_box_new(GeoPicture);
  *picture = (GeoPicture){{data, count, (float)colours->width, (float)colours->height}, words};
  return picture;
}

static void picture_clear(gpointer picture) {
  g_free((gpointer)((GeoPicture *)picture)->view.data);
}

GeoPicture *geo_picture_ref(GeoPicture *picture) {
  return g_atomic_rc_box_acquire(picture);
}

void geo_picture_unref(GeoPicture *picture) {
  g_atomic_rc_box_release_full(picture, picture_clear);
}
