#include "elements/readers/sky_colour.h"
#include "elements/readers/sky_orientation.h"

#include <png.h>
#include <string.h>

#define LEVELS 65536
#define SRGB_GAMMA (1 / 2.2)

static void fail(png_structp png, png_const_charp message) {
  GEO_SET_ERROR(png_get_error_ptr(png), GEO_ERROR_FORMAT, "the PNG is truncated or damaged (%s)", message);
  png_longjmp(png, 1);
}

/* libpng warns of faults in chunks that do not hold pixels. */
static void ignore_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp message) {}

/* sRGB, unless the file has a profile, or states a gamma that plainly means something else. */
static GeoSkyColour *read_colour(png_structp png, png_infop info, const GeoSkyFile *file) {
  double gamma = SRGB_GAMMA;
  if (!png_get_valid(png, info, PNG_INFO_sRGB | PNG_INFO_iCCP))
    png_get_gAMA(png, info, &gamma);
  png_charp name = NULL;
  int compression = 0;
  png_bytep profile = NULL;
  png_uint_32 size = 0;
  png_get_iCCP(png, info, &name, &compression, &profile, &size);
  return geo_sky_colour_new(file, profile, size,
                            fabs(gamma - SRGB_GAMMA) < 0.01 ? GEO_SRGB_CURVE : 1 / gamma);
}

static gboolean read_orientation_and_check_size(png_structp png, png_infop info, GeoSkyFile *file,
                                                GError **error) {
  png_bytep exif = NULL;
  png_uint_32 size = 0;
  if (png_get_eXIf_1(png, info, &size, &exif))
    file->orientation = geo_exif_orientation(exif, size);
  return geo_sky_check_size(file, png_get_image_width(png, info), png_get_image_height(png, info), error);
}

/* The row starts with 16-bit RGBA, which is smaller: going backwards overwrites only what has been read. */
static void widen_row(float *row, int width, const float *light) {
  for (gssize x = width - 1; x >= 0; x--) {
    guint16 rgba[4];
    memcpy(rgba, (const guint8 *)row + x * sizeof rgba, sizeof rgba);
    const float opacity = (float)GUINT16_FROM_BE(rgba[3]) / (LEVELS - 1);
    for (int colour = 0; colour < 3; colour++)
      row[3 * x + colour] = light[3 * GUINT16_FROM_BE(rgba[colour]) + colour] * opacity;
  }
}

static gboolean read_pixels(png_structp png, png_infop info, GeoSkyFile *file, GeoSkyImage *image,
                            GError **error) {
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours give the clearer message */
  png_read_info(png, info);
  if (!read_orientation_and_check_size(png, info, file, error) ||
      !geo_sky_allocate(image, png_get_image_width(png, info), png_get_image_height(png, info), error))
    return FALSE;
  file->has_alpha =
      png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, LEVELS - 1, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; pass++)
    for (int y = 0; y < image->height; y++)
      png_read_row(png, (png_bytep)geo_sky_row(image, y), NULL);
  png_read_end(png, info);
  if (!read_orientation_and_check_size(png, info, file, error)) /* some programs put EXIF last */
    return FALSE;

  g_autoptr(GeoSkyColour) colour = read_colour(png, info, file);
  g_autofree float *light = geo_sky_colour_table(colour, LEVELS);
  for (int y = 0; y < image->height; y++)
    widen_row(geo_sky_row(image, y), image->width, light);
  geo_sky_colour_convert(colour, image);
  return TRUE;
}

static gboolean read_or_catch(png_structp png, png_infop info, GeoSkyFile *file, GeoSkyImage *image,
                              GError **error) {
  if (setjmp(png_jmpbuf(png)))
    return FALSE;
  return read_pixels(png, info, file, image, error);
}

gboolean geo_sky_decode_png(GeoSkyFile *file, GeoSkyImage *image, GError **error) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore_warning);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file->stream);
  const gboolean decoded = info ? read_or_catch(png, info, file, image, error)
                                : GEO_FAIL(error, GEO_ERROR_MEMORY, "libpng could not start");
  png_destroy_read_struct(&png, &info, NULL);
  return decoded;
}
