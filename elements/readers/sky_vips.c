/* The formats that libvips reads for us. Left to itself it would also try PDF, SVG and all of ImageMagick's,
 * so each loader is called by name. */
#include "elements/readers/libvips.h"
#include "elements/readers/sky_colour.h"

#include <string.h>
#include <unistd.h>

#define ROWS_AT_ONCE 16
#define WEBP_SIDE_MASK 0x3fff

typedef struct {
  const char *name, *loader;
  int offset;
  const char *signature;
} Format;

static const Format formats[] = {
    {"TIFF", "tiffload_source", 0, "II*"},      {"TIFF", "tiffload_source", 0, "II+"},
    {"TIFF", "tiffload_source", 0, "MM"},       {"WebP", "webpload_source", 8, "WEBP"},
    {"AVIF", "heifload_source", 4, "ftypavif"}, {"HEIC", "heifload_source", 4, "ftyphei"},
    {"HEIF", "heifload_source", 4, "ftypmif1"}, {"GIF", "gifload_source", 0, "GIF8"},
};

typedef struct {
  const GeoVips *vips;
  const Format *format;
  VipsImage *picture;
  int bands, colours, sample_format;
} Reader;

static gboolean read_header(Reader *reader, GeoSkyFile *file, GError **error) {
  const GeoVips *vips = reader->vips;
  if (!vips->type_find("VipsOperation", reader->format->loader))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "this system's libvips cannot read %s", reader->format->name);
  const int descriptor = fileno(file->stream);
  VipsSource *source =
      lseek(descriptor, 0, SEEK_SET) == 0 ? vips->source_new_from_descriptor(descriptor) : NULL;
  const gboolean loaded =
      source && vips->call(reader->format->loader, source, &reader->picture, "access", VIPS_ACCESS_SEQUENTIAL,
                           "fail_on", VIPS_FAIL_ON_ERROR, NULL) == 0;
  g_clear_object(&source);
  if (!loaded)
    return geo_vips_fail(vips, reader->format->name, error);
  file->orientation = vips->image_get_orientation(reader->picture);
  reader->bands = vips->image_get_bands(reader->picture);
  reader->colours = reader->bands < 3 ? 1 : 3;
  file->has_alpha = reader->bands > reader->colours;
  reader->sample_format = vips->image_get_format(reader->picture);
  return TRUE;
}

static gboolean check_samples(const Reader *reader, GError **error) {
  const int model = reader->vips->image_get_interpretation(reader->picture);
  if (model != VIPS_INTERPRETATION_B_W && model != VIPS_INTERPRETATION_GREY16 &&
      model != VIPS_INTERPRETATION_RGB && model != VIPS_INTERPRETATION_SRGB &&
      model != VIPS_INTERPRETATION_RGB16)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the %s file is %s: save it as RGB", reader->format->name,
                    model == VIPS_INTERPRETATION_CMYK ? "CMYK" : "neither RGB nor grey");
  if (reader->sample_format != VIPS_FORMAT_UCHAR && reader->sample_format != VIPS_FORMAT_USHORT &&
      reader->sample_format != VIPS_FORMAT_UINT)
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "the %s file has signed or complex samples: save it with unsigned ones, or floats",
                    reader->format->name);
  return TRUE;
}

static int count_levels(const Reader *reader) {
  return reader->sample_format == VIPS_FORMAT_UCHAR ? G_MAXUINT8 + 1 : G_MAXUINT16 + 1;
}

static int level_at(const Reader *reader, const void *samples, gsize at) {
  if (reader->sample_format == VIPS_FORMAT_UCHAR)
    return ((const guint8 *)samples)[at];
  return reader->sample_format == VIPS_FORMAT_USHORT ? ((const guint16 *)samples)[at]
                                                     : (int)(((const guint32 *)samples)[at] >> 16);
}

static void convert_pixels(const Reader *reader, const float *table, const void *samples, gsize count,
                           float *rgb) {
  const float opaque = (float)(count_levels(reader) - 1);
  for (gsize first = 0; first < count * reader->bands; first += reader->bands) {
    const float opacity = reader->bands > reader->colours
                              ? (float)level_at(reader, samples, first + reader->colours) / opaque
                              : 1;
    for (int channel = 0; channel < 3; channel++)
      *rgb++ = opacity *
               table[3 * level_at(reader, samples, first + (reader->colours == 3 ? channel : 0)) + channel];
  }
}

static gboolean read_pixels(const Reader *reader, const GeoSkyFile *file, GeoSkyImage *image,
                            GError **error) {
  const GeoVips *vips = reader->vips;
  const int width = vips->image_get_width(reader->picture), height = vips->image_get_height(reader->picture);
  if (!geo_sky_check_size(file, width, height, error) || !geo_sky_allocate(image, width, height, error))
    return FALSE;
  const void *profile = NULL;
  size_t size = 0;
  if (vips->image_get_typeof(reader->picture, "icc-profile-data"))
    vips->image_get_blob(reader->picture, "icc-profile-data", &profile, &size);
  g_autoptr(GeoSkyColour) colour = geo_sky_colour_new(file, profile, size, GEO_SRGB_CURVE);
  g_autofree float *table = geo_sky_colour_table(colour, count_levels(reader));

  g_autoptr(GObject) region = (GObject *)vips->region_new(reader->picture);
  for (int y = 0; y < height; y += ROWS_AT_ONCE) {
    const int rows = MIN(ROWS_AT_ONCE, height - y);
    g_autofree void *samples =
        region ? vips->region_fetch((VipsRegion *)region, 0, y, width, rows, &size) : NULL;
    if (!samples)
      return geo_vips_fail(vips, reader->format->name, error);
    convert_pixels(reader, table, samples, (gsize)width * rows, geo_sky_row(image, y));
  }
  geo_sky_colour_convert(colour, image);
  return TRUE;
}

static guint little_endian(const guint8 *bytes, int count) {
  guint32 value = 0;
  memcpy(&value, bytes, count);
  return GUINT32_FROM_LE(value);
}

/* libvips makes the whole canvas of a WebP or GIF file as it reads the header. Which way up it goes is not
 * known yet, so this refuses only what fits neither way. */
static gboolean check_canvas(const GeoSkyFile *file, const guint8 *start, GError **error) {
  guint width = 1, height = 1;
  if (memcmp(start, "GIF8", 4) == 0) {
    width = little_endian(start + 6, 2);
    height = little_endian(start + 8, 2);
  } else if (memcmp(start + 8, "WEBPVP8X", 8) == 0) {
    width += little_endian(start + 24, 3);
    height += little_endian(start + 27, 3);
  } else if (memcmp(start + 8, "WEBPVP8L", 8) == 0) {
    width += little_endian(start + 21, 4) & WEBP_SIDE_MASK;
    height += little_endian(start + 21, 4) >> 14 & WEBP_SIDE_MASK;
  } else if (memcmp(start + 8, "WEBPVP8 ", 8) == 0) {
    width = little_endian(start + 26, 2) & WEBP_SIDE_MASK;
    height = little_endian(start + 28, 2) & WEBP_SIDE_MASK;
  }
  return (MAX(width, height) <= GEO_SKY_MAX_WIDTH && MIN(width, height) <= GEO_SKY_MAX_HEIGHT) ||
         geo_sky_check_size(file, width, height, error);
}

/* AVIF and HEIC may name their colours by ITU-T H.273's numbers, which libvips does not pass on. */
static void warn_of_coded_colours(const GeoSkyFile *file, const guint8 *start, gsize size) {
  enum { BT709 = 1, UNSPECIFIED = 2, PQ = 16, HLG = 18 };
  const guint8 *box = memmem(start, size - 4, "colrnclx", 8);
  if (!box)
    return;
  const int primaries = box[9], transfer = box[11];
  if ((primaries != BT709 && primaries != UNSPECIFIED) || transfer == PQ || transfer == HLG)
    geo_sky_warn(file,
                 "it has HDR or wide-gamut colours, which are taken for sRGB's: save it as OpenEXR or TIFF");
}

gboolean geo_sky_decode_with_vips(GeoSkyFile *file, GeoSkyImage *image, GError **error) {
  guint8 start[8192] = {0};
  Reader reader = {0};
  if (fread(start, 1, sizeof start, file->stream) > 0)
    for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
      if (memcmp(start + format->offset, format->signature, strlen(format->signature)) == 0)
        reader.format = format;
  if (!reader.format)
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "it is not a PNG, JPEG, OpenEXR or Radiance HDR file, nor TIFF, WebP, AVIF, HEIC or GIF");
  if (!check_canvas(file, start, error))
    return FALSE;
  reader.vips = geo_vips_open(error);
  const gboolean decoded = reader.vips && read_header(&reader, file, error) &&
                           check_samples(&reader, error) && read_pixels(&reader, file, image, error);
  g_clear_object(&reader.picture);
  if (decoded && g_str_equal(reader.format->loader, "heifload_source"))
    warn_of_coded_colours(file, start, sizeof start);
  return decoded;
}
