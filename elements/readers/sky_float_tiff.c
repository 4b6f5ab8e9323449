/* TIFF in floats, by the libtiff that libvips brings. libvips 8.14 itself refuses halves and doubles, and
 * makes a picture with premultiplied alpha 255 times too bright. */
#include "elements/readers/libvips.h"
#include "elements/readers/sky_colour.h"

#include <ImfCRgbaFile.h>

typedef struct {
  const GeoVips *vips;
  TIFF *tiff;
  guint16 bits, bands, colours, planes;
  gboolean is_premultiplied, is_tiled;
  guint32 across, down; /* of a chunk, which is a tile or a row */
} Reader;

static guint16 short_tag(const Reader *reader, guint32 tag) {
  guint16 value = 0;
  reader->vips->TIFFGetFieldDefaulted(reader->tiff, tag, &value);
  return value;
}

static guint32 long_tag(const Reader *reader, guint32 tag) {
  guint32 value = 0;
  reader->vips->TIFFGetFieldDefaulted(reader->tiff, tag, &value);
  return value;
}

static gboolean read_header(Reader *reader, GeoSkyFile *file, GeoSkyImage *image, GError **error) {
  const guint16 model = short_tag(reader, TIFFTAG_PHOTOMETRIC);
  reader->colours = model == PHOTOMETRIC_RGB ? 3 : 1;
  reader->bands = short_tag(reader, TIFFTAG_SAMPLESPERPIXEL);
  if ((model != PHOTOMETRIC_RGB && model != PHOTOMETRIC_MINISBLACK) || reader->bands < reader->colours)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the TIFF file is neither RGB nor grey: save it as RGB");
  reader->bits = short_tag(reader, TIFFTAG_BITSPERSAMPLE);
  if (reader->bits != 16 && reader->bits != 32 && reader->bits != 64)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the TIFF file has floats of %d bits: save it with 16 or 32",
                    reader->bits);
  reader->planes = short_tag(reader, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? reader->bands : 1;
  guint16 extras = 0;
  const guint16 *kinds = NULL;
  reader->vips->TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  reader->is_premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA && !file->reads_alpha;
  file->has_alpha = reader->bands > reader->colours;
  file->orientation = short_tag(reader, TIFFTAG_ORIENTATION);

  const guint32 width = long_tag(reader, TIFFTAG_IMAGEWIDTH), height = long_tag(reader, TIFFTAG_IMAGELENGTH);
  reader->is_tiled = reader->vips->TIFFIsTiled(reader->tiff);
  reader->across = reader->is_tiled ? long_tag(reader, TIFFTAG_TILEWIDTH) : width;
  reader->down = reader->is_tiled ? long_tag(reader, TIFFTAG_TILELENGTH) : 1;
  if (!geo_sky_check_size(file, width, height, error))
    return FALSE;
  if (!reader->across || !reader->down || MAX(reader->across, reader->down) > GEO_SKY_MAX_WIDTH)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the TIFF file is damaged: its tiles have %ux%u pixels",
                    reader->across, reader->down);
  return geo_sky_allocate(image, width, height, error);
}

static double sample_at(const Reader *reader, const void *samples, gsize at) {
  if (reader->bits == 16)
    return ImfHalfToFloat(((const ImfHalf *)samples)[at]);
  return reader->bits == 32 ? ((const float *)samples)[at] : ((const double *)samples)[at];
}

/* A pixel's bands come in order, so alpha comes after the colours. */
static void take_sample(const Reader *reader, const GeoSkyColour *colour, int band, double sample,
                        float pixel[3]) {
  if (band < reader->colours) {
    pixel[band] = geo_sky_colour_light(colour, band, sample);
    if (reader->colours == 1)
      pixel[1] = pixel[2] = pixel[0];
  } else if (band == reader->colours && !reader->is_premultiplied) {
    for (int channel = 0; channel < 3; channel++)
      pixel[channel] *= sample > 0 ? (float)MIN(sample, 1) : 0;
  }
}

static gboolean read_chunk(const Reader *reader, const GeoSkyColour *colour, void *samples, guint32 left,
                           guint32 top, guint16 plane, GeoSkyImage *image) {
  if ((reader->is_tiled ? reader->vips->TIFFReadTile(reader->tiff, samples, left, top, 0, plane)
                        : reader->vips->TIFFReadScanline(reader->tiff, samples, top, plane)) < 0)
    return FALSE;
  const int bands = reader->bands / reader->planes;
  for (gsize y = 0; y < MIN(reader->down, image->height - top); y++)
    for (gsize x = 0; x < MIN(reader->across, image->width - left); x++)
      for (int band = 0; band < bands; band++)
        take_sample(reader, colour, plane + band,
                    sample_at(reader, samples, (y * reader->across + x) * bands + band),
                    geo_sky_row(image, (gint64)(top + y)) + 3 * (left + x));
  return TRUE;
}

static gboolean read_pixels(const Reader *reader, const GeoSkyFile *file, GeoSkyImage *image,
                            GError **error) {
  guint32 size = 0;
  const void *profile = NULL;
  reader->vips->TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_ICCPROFILE, &size, &profile);
  g_autoptr(GeoSkyColour) colour = geo_sky_colour_new(file, profile, size, 1);
  const tmsize_t bytes = reader->is_tiled ? reader->vips->TIFFTileSize(reader->tiff)
                                          : reader->vips->TIFFScanlineSize(reader->tiff);
  g_autofree void *samples = g_try_malloc0(bytes);
  if (!samples)
    return geo_sky_fail_for_memory(image->width, image->height, error);
  for (int plane = 0; plane < MIN(reader->planes, reader->colours + 1); plane++)
    for (guint32 top = 0; top < (guint32)image->height; top += reader->down)
      for (guint32 left = 0; left < (guint32)image->width; left += reader->across)
        if (!read_chunk(reader, colour, samples, left, top, (guint16)plane, image))
          return geo_vips_fail(reader->vips, "TIFF", error);
  geo_sky_colour_convert(colour, image);
  return TRUE;
}

gboolean geo_sky_decode_tiff(GeoSkyFile *file, GeoSkyImage *image, GError **error) {
  Reader reader = {geo_vips_open(error)};
  if (!reader.vips)
    return FALSE;
  reader.tiff = reader.vips->TIFFOpen(file->path, "rm");
  if (!reader.tiff)
    return geo_vips_fail(reader.vips, "TIFF", error);
  const gboolean decoded =
      short_tag(&reader, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP
          ? read_header(&reader, file, image, error) && read_pixels(&reader, file, image, error)
          : geo_sky_decode_with_vips(file, image, error);
  reader.vips->TIFFClose(reader.tiff);
  return decoded;
}
