/* Each CFITSIO call does nothing once `status` is set, so it is checked only at the end. */
#include "config.h"

#include "elements/writers/fits_writer.h"

#include "elements/settings/file.h"
#include "kernels/api/error.h"
#include "kernels/api/units.h"

#include <fitsio.h>
#include <math.h>
#include <string.h>

#define BLOCK_BYTES 2880
#define CARD_COLUMNS 80
#define NUMBER_COLUMNS 20
#define STOKES_LETTERS "IQUV"

typedef struct {
  const char *type, *meaning, *unit;
  double middle, step;
} Axis;

/* CFITSIO keeps tables in globals, and not every build of it guards them. */
static GMutex cfitsio_lock;

/* CFITSIO would print 0.9 with 17 digits, and cut a long comment short to keep the number in its column. */
static void write_number(fitsfile *file, const char *keyword, double number, const char *comment,
                         int *status) {
  g_autofree char *digits = geo_exact_number(number);
  g_autofree char *real =
      g_strconcat(g_strdelimit(digits, "e", 'E'), strpbrk(digits, ".eE") ? "" : ".0", NULL);
  const int capacity = CARD_COLUMNS - (int)(strlen("KEYWORDS=  / ") + strlen(comment));
  char card[FLEN_CARD];
  g_snprintf(card, sizeof card, "%-8s= %*s / %s", keyword, CLAMP(capacity, 0, NUMBER_COLUMNS), real, comment);
  fits_write_record(file, card, status);
}

/* For text without quotes. CFITSIO would drop the comment of one that nearly fills its last card. */
static void write_word(fitsfile *file, const char *keyword, const char *text, const char *comment,
                       int *status) {
  const int capacity = CARD_COLUMNS - (int)(strlen("KEYWORDS= '&' / ") + strlen(comment));
  char start[FLEN_CARD], card[FLEN_CARD];
  g_snprintf(start, sizeof start, "%-8s= ", keyword);
  for (; (int)strlen(text) > capacity; text += capacity) {
    g_snprintf(card, sizeof card, "%s'%.*s&'", start, capacity, text);
    fits_write_record(file, card, status);
    g_strlcpy(start, "CONTINUE  ", sizeof start);
  }
  g_snprintf(card, sizeof card, "%s'%-8s' / %s", start, text, comment);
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
    write_word(file, parameter->keyword, text, comment, status);
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    fits_write_key_log(file, parameter->keyword, g_value_get_boolean(value), comment, status);
  } else {
    const gint64 count = G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_int64(value);
    fits_write_key_lng(file, parameter->keyword, count, comment, status);
  }
}

/* `version` is "" for the first system of coordinates, or the letter of another. */
static void write_axis(fitsfile *file, const GeoMapFrame *frame, int axis, const char *version,
                       const Axis *scale, int *status) {
  g_autofree char *suffix = g_strdup_printf("%d%s", axis + 1, version);
  char keyword[FLEN_KEYWORD];
#define KEYWORD(stem) (g_snprintf(keyword, sizeof keyword, stem "%s", suffix), keyword)
  fits_write_key_str(file, KEYWORD("CTYPE"), scale->type, scale->meaning, status);
  if (scale->unit)
    fits_write_key_str(file, KEYWORD("CUNIT"), scale->unit, NULL, status);
  write_number(file, KEYWORD("CRPIX"), ((axis ? frame->height : frame->width) + 1) / 2.0,
               "the middle of the frame", status);
  write_number(file, KEYWORD("CRVAL"), scale->middle, "the value there", status);
  write_number(file, KEYWORD("CDELT"), scale->step, "from one pixel to the next", status);
#undef KEYWORD
}

/* Lets viewers show Bardeen's coordinates under the pointer. */
static void write_screen_axes(fitsfile *file, const GeoMapFrame *frame, const char *version, int *status) {
  const double reach = asinh(geo_map_frame_polar_width(frame) / 2);
  if (reach > 0) {
    write_axis(file, frame, 0, version,
               &(Axis){"ANGLE", "from +alpha towards +beta", "deg", 180, 360.0 / frame->width}, status);
    write_axis(
        file, frame, 1, version,
        &(Axis){"ASINH_R", "asinh of the radius on the screen [M]", NULL, reach / 2, reach / frame->height},
        status);
  }
  double pixel[2];
  if (!geo_map_frame_pixel_size(frame, pixel))
    return;
  write_axis(file, frame, 0, version, &(Axis){"ALPHA", "Bardeen's alpha [M]", NULL, 0, pixel[0]}, status);
  write_axis(file, frame, 1, version, &(Axis){"BETA", "Bardeen's beta [M]", NULL, 0, pixel[1]}, status);
}

/* North is up and east is left. The place on the sky is nominal, and clear of where right ascension wraps. */
static void write_sky_axes(fitsfile *file, const GeoMapFrame *frame, int *status) {
  double pixel[2], mass = 0, distance = 1;
  geo_map_frame_pixel_size(frame, pixel);
  gst_structure_get_double(frame->meta.tracer, "mass", &mass);
  gst_structure_get_double(frame->meta.tracer, "source-distance", &distance);
  const double degrees = geo_mass_angle(mass, distance) * 180 / G_PI;
  write_axis(file, frame, 0, "", &(Axis){"RA---SIN", "right ascension", "deg", 180, -pixel[0] * degrees},
             status);
  write_axis(file, frame, 1, "", &(Axis){"DEC--SIN", "declination", "deg", 0, pixel[1] * degrees}, status);
  fits_write_key_str(file, "RADESYS", "ICRS", NULL, status);
}

static void write_sums(fitsfile *file, const GeoPhotometry *sums, int *status) {
  if (sums->unresolved >= 0)
    fits_write_key_lng(file, "UNRESOLV", sums->unresolved, "rays that ran out of steps", status);
  if (!isfinite(sums->stokes[0]))
    return;
  write_number(file, "FLUX", sums->stokes[0], "the sum of INTENSITY [Jy]", status);
  for (int i = 1; i < GEO_STOKES_PARAMETERS; i++)
    if (isfinite(sums->stokes[i]))
      write_number(file, (char[]){'F', 'L', 'U', 'X', '_', STOKES_LETTERS[i], 0}, sums->stokes[i],
                   "the sum of that Stokes plane [Jy]", status);
  write_number(file, "EDGE", sums->edge, "brightest border pixel over the brightest", status);
  if (!isfinite(sums->centroid[0]))
    return;
  write_number(file, "CENTALPH", sums->centroid[0], "alpha of the centroid [M]", status);
  write_number(file, "CENTBETA", sums->centroid[1], "beta of the centroid [M]", status);
}

static void write_settings(fitsfile *file, const GeoMapFrame *frame, int *status) {
  fits_write_key_str(file, "CREATOR", PACKAGE " " VERSION, "the program that wrote this file", status);
  fits_write_key_lng(file, "FORMVERS", GEO_FILE_FORMAT_VERSION, "version of this file's layout", status);
  fits_write_key_lng(file, "WIDTH", frame->width, "width [pixels]", status);
  fits_write_key_lng(file, "HEIGHT", frame->height, "height [pixels]", status);
  write_number(file, "PIXASPEC", (double)frame->pixel_aspect[0] / frame->pixel_aspect[1],
               "pixel-aspect-ratio [width over height]", status);
  fits_write_comment(file, "G = c = M = 1. File names are percent-encoded, as in a URI.", status);
  fits_write_key_longwarn(file, status);

  g_autoptr(GArray) settings = geo_map_frame_settings(frame);
  for (guint i = 0; i < settings->len; i++)
    write_setting(file, &g_array_index(settings, GeoSetting, i), status);
  g_autoptr(GstStructure) encoder = gst_structure_new_empty("geodesicfitsenc");
  g_autofree char *command = geo_map_frame_command(frame, &geo_file_parameters, encoder, "fits");
  fits_write_key_longstr(file, "PIPELINE", command, "makes this frame again", status);
}

static void start_image(fitsfile *file, const GeoMapFrame *frame, int plane, int *status) {
  const char *unit = geo_ray_plane_labels[plane].unit;
  fits_create_img(file, frame->sample_bytes == sizeof(double) ? DOUBLE_IMG : FLOAT_IMG, 2,
                  (long[]){frame->width, frame->height}, status);
  if (unit)
    fits_write_key_str(file, "BUNIT", unit, NULL, status);
  gboolean is_on_sky = FALSE;
  for (int i = 0; i < GEO_STOKES_PARAMETERS; i++) {
    if (plane != geo_stokes_planes[i])
      continue;
    /* eht-imaging finds the polarisation by this. */
    fits_write_key_str(file, "STOKES", (char[]){STOKES_LETTERS[i], 0}, "by the IAU's convention", status);
    is_on_sky = geo_map_frame_polar_width(frame) == 0;
  }
  if (is_on_sky)
    write_sky_axes(file, frame, status);
  write_screen_axes(file, frame, is_on_sky ? "A" : "", status);
}

/* FITS stores the bottom row first. CFITSIO swaps bytes in a copy, though its argument is not const. */
static void write_pixels(fitsfile *file, const GeoMapFrame *frame, int plane, int *status) {
  guint8 *pixels = (guint8 *)geo_map_frame_plane(frame, plane);
  for (LONGLONG row = 0; row < frame->height; row++)
    fits_write_img(file, frame->sample_bytes == sizeof(double) ? TDOUBLE : TFLOAT, 1 + row * frame->width,
                   frame->width, pixels + (frame->height - 1 - row) * frame->width * frame->sample_bytes,
                   status);
}

/* eht-imaging takes the primary image for Stokes I, so INTENSITY is there as well. */
static void write_units(fitsfile *file, const GeoMapFrame *frame, const GeoPhotometry *sums, int *status) {
  const gboolean has_intensity = geo_map_frame_plane(frame, GEO_PLANE_INTENSITY) != NULL;
  if (has_intensity)
    start_image(file, frame, GEO_PLANE_INTENSITY, status);
  else
    fits_create_img(file, BYTE_IMG, 0, NULL, status);
  write_sums(file, sums, status);
  write_settings(file, frame, status);
  if (has_intensity)
    write_pixels(file, frame, GEO_PLANE_INTENSITY, status);

  for (int plane = 0; plane < GEO_RAY_PLANES; plane++) {
    if (!geo_map_frame_plane(frame, plane))
      continue;
    start_image(file, frame, plane, status);
    fits_write_key_str(file, "EXTNAME", geo_ray_plane_labels[plane].name, NULL, status);
    if (plane == GEO_PLANE_INTENSITY)
      write_sums(file, sums, status);
    write_pixels(file, frame, plane, status);
  }
}

GBytes *geo_fits_write(const GeoMapFrame *frame, const GeoPhotometry *sums, GError **error) {
  const gsize plane_pixels = (gsize)frame->width * frame->height;
  void *memory = NULL;
  size_t capacity = 0;
  fitsfile *file = NULL;
  int status = 0;
  LONGLONG size = 0;

  g_autoptr(GMutexLocker) locker = fits_is_reentrant() ? NULL : g_mutex_locker_new(&cfitsio_lock);
  fits_create_memfile(&file, &memory, &capacity, plane_pixels * sizeof(float) + BLOCK_BYTES, realloc,
                      &status);
  if (status == 0) {
    write_units(file, frame, sums, &status);
    fits_flush_file(file, &status);
    fits_get_hduaddrll(file, NULL, NULL, &size, &status);
    fits_close_file(file, &status);
  }

  if (status == 0)
    return g_bytes_new_with_free_func(memory, size, free, memory);
  free(memory);
  char cause[FLEN_STATUS];
  fits_get_errstatus(status, cause);
  GEO_SET_ERROR(error, GEO_ERROR_MEMORY, "Cannot make a FITS file of %dx%d pixels in memory: %s",
                frame->width, frame->height, cause);
  return NULL;
}
