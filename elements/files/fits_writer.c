/* Each CFITSIO call does nothing once `status` is set, so it is checked only at the end. */
#include "config.h"

#include "elements/files/fits_writer.h"

#include "kernels/error.h"

#include <fitsio.h>
#include <string.h>

#define BLOCK_BYTES 2880
#define CARD_COLUMNS 80
#define NUMBER_COLUMNS 20

/* CFITSIO keeps tables in globals, and not every build of it guards them. */
G_LOCK_DEFINE_STATIC(cfitsio);

/* CFITSIO would print 0.9 with 17 digits, and cut a long comment short to keep the number in its column. */
static void write_number(fitsfile *file, const char *keyword, double number, const char *comment,
                         int *status) {
  g_autofree char *digits = geo_exact_number(number);
  g_autofree char *real =
      g_strconcat(g_strdelimit(digits, "e", 'E'), strpbrk(digits, ".eE") ? "" : ".0", NULL);
  const int room = CARD_COLUMNS - (int)(strlen("KEYWORDS=  / ") + strlen(comment));
  char card[FLEN_CARD];
  g_snprintf(card, sizeof card, "%-8s= %*s / %s", keyword, CLAMP(room, 0, NUMBER_COLUMNS), real, comment);
  fits_write_record(file, card, status);
}

static void write_setting(fitsfile *file, const GeoSetting *setting, int *status) {
  const GeoParameter *parameter = setting->parameter;
  const GValue *value = setting->value;
  g_autofree char *comment = parameter->unit ? g_strdup_printf("%s [%s]", parameter->name, parameter->unit)
                                             : g_strdup(parameter->name);
  if (G_VALUE_HOLDS_DOUBLE(value)) {
    write_number(file, parameter->keyword, g_value_get_double(value), comment, status);
  } else if (G_VALUE_HOLDS_STRING(value)) {
    /* Cards hold only printable ASCII, lose spaces at the end, and give a final & a meaning. */
    g_autofree char *text = g_uri_escape_string(g_value_get_string(value), "/+", FALSE);
    fits_write_key_longstr(file, parameter->keyword, text, comment, status);
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    fits_write_key_log(file, parameter->keyword, g_value_get_boolean(value), comment, status);
  } else {
    const gint64 count = G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_int64(value);
    fits_write_key_lng(file, parameter->keyword, count, comment, status);
  }
}

static double pixel_aspect(const GeoMapFrame *frame) {
  return (double)frame->pixel_aspect[0] / frame->pixel_aspect[1];
}

static void write_primary_header(fitsfile *file, const GeoMapFrame *frame, int *status) {
  fits_create_img(file, BYTE_IMG, 0, NULL, status);
  fits_write_key_str(file, "CREATOR", PACKAGE " " VERSION, "the program that wrote this file", status);
  fits_write_key_lng(file, "FORMVERS", GEO_FILE_FORMAT_VERSION, "version of this file's layout", status);
  fits_write_key_lng(file, "WIDTH", frame->width, "width [pixels]", status);
  fits_write_key_lng(file, "HEIGHT", frame->height, "height [pixels]", status);
  write_number(file, "PIXASPEC", pixel_aspect(frame), "pixel-aspect-ratio [width over height]", status);
  fits_write_comment(file, "G = c = M = 1. File names are percent-encoded, as in a URI.", status);
  fits_write_key_longwarn(file, status);

  g_autoptr(GArray) settings = geo_map_frame_settings(frame);
  for (guint i = 0; i < settings->len; i++)
    write_setting(file, &g_array_index(settings, GeoSetting, i), status);
  g_autofree char *command = geo_map_frame_command(frame, "geodesicfitsenc", "fits");
  fits_write_key_longstr(file, "PIPELINE", command, "makes this frame again", status);
}

/* Lets viewers show Bardeen's coordinates under the pointer. */
static void write_screen_axes(fitsfile *file, const GeoMapFrame *frame, int *status) {
  double width = 0;
  if (g_strcmp0(gst_structure_get_string(frame->recipe.camera, "projection"), "plane") != 0 ||
      !gst_structure_get_double(frame->recipe.camera, "plane-width", &width))
    return;
  fits_write_key_str(file, "CTYPE1", "ALPHA", "Bardeen's alpha [M]", status);
  fits_write_key_str(file, "CTYPE2", "BETA", "Bardeen's beta [M]", status);
  write_number(file, "CRPIX1", (frame->width + 1) / 2.0, "the middle column", status);
  write_number(file, "CRPIX2", (frame->height + 1) / 2.0, "the middle row", status);
  write_number(file, "CRVAL1", 0, "alpha there [M]", status);
  write_number(file, "CRVAL2", 0, "beta there [M]", status);
  write_number(file, "CDELT1", width / frame->width, "a pixel's width [M]", status);
  write_number(file, "CDELT2", width / frame->width / pixel_aspect(frame), "a pixel's height [M]", status);
}

static void write_plane(fitsfile *file, const GeoMapFrame *frame, const GeoPlaneLabel *label,
                        const float *pixels, int *status) {
  fits_create_img(file, FLOAT_IMG, 2, (long[]){frame->width, frame->height}, status);
  fits_write_key_str(file, "EXTNAME", label->name, NULL, status);
  if (label->unit)
    fits_write_key_str(file, "BUNIT", label->unit, NULL, status);
  write_screen_axes(file, frame, status);
  /* FITS stores the bottom row first. CFITSIO swaps bytes in a copy, though its argument is not const. */
  for (LONGLONG row = 0; row < frame->height; row++)
    fits_write_img(file, TFLOAT, 1 + row * frame->width, frame->width,
                   (float *)pixels + (frame->height - 1 - row) * frame->width, status);
}

GBytes *geo_fits_write(const GeoMapFrame *frame, GError **error) {
  const gsize plane_pixels = (gsize)frame->width * frame->height;
  void *memory = NULL;
  size_t capacity = 0;
  fitsfile *file = NULL;
  int status = 0;
  LONGLONG size = 0;

  G_LOCK(cfitsio);
  fits_create_memfile(&file, &memory, &capacity, plane_pixels * sizeof(float) + BLOCK_BYTES, realloc,
                      &status);
  if (status == 0) {
    write_primary_header(file, frame, &status);
    const float *pixels = frame->pixels;
    for (int plane = 0; plane < GEO_RAY_PLANES; plane++)
      if (frame->recipe.planes & (1u << plane)) {
        write_plane(file, frame, &geo_ray_plane_labels[plane], pixels, &status);
        pixels += plane_pixels;
      }
    fits_flush_file(file, &status);
    fits_get_hduaddrll(file, NULL, NULL, &size, &status);
    fits_close_file(file, &status);
  }
  G_UNLOCK(cfitsio);

  if (status == 0)
    return g_bytes_new_with_free_func(memory, size, free, memory);
  free(memory);
  char cause[FLEN_STATUS];
  fits_get_errstatus(status, cause);
  g_set_error(error, GEO_ERROR, GEO_ERROR_MEMORY, "Cannot make a FITS file of %dx%d pixels in memory: %s",
              frame->width, frame->height, cause);
  return NULL;
}
