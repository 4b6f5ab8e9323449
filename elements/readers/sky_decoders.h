/* The decoders of sky pictures, and what they share. */
#pragma once

#include "kernels/api/error.h"
#include "kernels/api/sky_sources.h"

#include <math.h>
#include <stdio.h>

typedef enum {
  GEO_SKY_LAYOUT_UNSTATED,
  GEO_SKY_LAYOUT_EQUIRECTANGULAR,
  GEO_SKY_LAYOUT_EXR_CUBE,
} GeoSkyLayout;

typedef struct {
  const char *path;
  FILE *stream; /* at its start */
  GString *warnings;
  gboolean is_flat;     /* it is wanted as a flat picture, whatever it says of its layout */
  gboolean reads_alpha; /* in place of its colours, as a grey */
  gboolean has_alpha;   /* as its decoder found */
  /* What the file says of its pixels. A decoder sets these before it checks the size. */
  GeoSkyLayout layout;
  int orientation; /* EXIF's number, or 0 */
} GeoSkyFile;

/* Opens the file, decodes it by its content, and turns it upright. */
gboolean geo_sky_decode(GeoSkyFile *file, GeoSkyImage *image, GError **error);
/* The caller names the file in the error, and frees image->rgb on failure too. */
gboolean geo_sky_decode_png(GeoSkyFile *file, GeoSkyImage *image, GError **error);
gboolean geo_sky_decode_jpeg(GeoSkyFile *file, GeoSkyImage *image, GError **error);
gboolean geo_sky_decode_exr(GeoSkyFile *file, GeoSkyImage *image, GError **error);
gboolean geo_sky_decode_radiance(GeoSkyFile *file, GeoSkyImage *image, GError **error);
gboolean geo_sky_decode_tiff(GeoSkyFile *file, GeoSkyImage *image, GError **error);
/* Every other format. */
gboolean geo_sky_decode_with_vips(GeoSkyFile *file, GeoSkyImage *image, GError **error);

/* Of the pixels as they are stored. */
gboolean geo_sky_check_size(const GeoSkyFile *file, gint64 width, gint64 height, GError **error);
/* The pixels start black. */
gboolean geo_sky_allocate(GeoSkyImage *image, gint64 width, gint64 height, GError **error);
gboolean geo_sky_fail_for_memory(gint64 width, gint64 height, GError **error);
void geo_sky_warn(const GeoSkyFile *file, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline float *geo_sky_row(const GeoSkyImage *image, gint64 row) {
  return image->rgb + 3 * row * image->width;
}

/* Frees the pixels that `image` had. */
static inline void geo_sky_replace(GeoSkyImage *image, GeoSkyImage replacement) {
  g_free(image->rgb);
  *image = replacement;
}

/* A side may be a pixel off, as in a map with a row on each pole. */
static inline gboolean geo_sky_is_near_two_to_one(gint64 width, gint64 height) {
  return fabs((double)(width - 2 * height)) <= 2 + 0.05 * (double)width;
}
