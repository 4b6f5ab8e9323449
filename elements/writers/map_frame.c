#include "elements/writers/map_frame.h"

#include "elements/settings/camera.h"
#include "elements/settings/trace.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/._+-"
/* Below 1 over this, %g has an exponent. */
#define DECIMAL_SCALE 10000
#define QUOTE "\\\\\\\""
#define BACKSLASH "\\\\\\\\"

gboolean geo_map_frame_has(const GeoMapFrame *frame, int plane) {
  return (frame->meta.planes & 1u << plane) != 0;
}

const void *geo_map_frame_plane(const GeoMapFrame *frame, int plane) {
  if (!geo_map_frame_has(frame, plane))
    return NULL;
  const gsize before = __builtin_popcount(frame->meta.planes & ((1u << plane) - 1));
  return (const guint8 *)frame->pixels + before * frame->width * frame->height * frame->sample_bytes;
}

gboolean geo_map_frame_pixel_size(const GeoMapFrame *frame, double size[2]) {
  double width = NAN;
  const gboolean plane =
      g_strcmp0(gst_structure_get_string(frame->meta.camera, "projection"), "plane") == 0 &&
      gst_structure_get_double(frame->meta.camera, "plane-width", &width);
  size[0] = width / frame->width;
  size[1] = size[0] * frame->pixel_aspect[1] / frame->pixel_aspect[0];
  return plane;
}

double geo_map_frame_polar_width(const GeoMapFrame *frame) {
  double width = 0;
  if (g_strcmp0(gst_structure_get_string(frame->meta.camera, "projection"), "polar") == 0)
    gst_structure_get_double(frame->meta.camera, "plane-width", &width);
  return width;
}

static void add_settings(GArray *settings, const GeoParameterTable *table, const GstStructure *values) {
  for (const GeoParameter *row = table->rows; row < table->rows + table->count; row++) {
    const GeoSetting setting = {row, gst_structure_get_value(values, row->name)};
    if (row->keyword && setting.value)
      g_array_append_val(settings, setting);
  }
}

GArray *geo_map_frame_settings(const GeoMapFrame *frame) {
  GArray *settings = g_array_new(FALSE, FALSE, sizeof(GeoSetting));
  add_settings(settings, &geo_camera_parameters, frame->meta.camera);
  add_settings(settings, &geo_trace_parameters, frame->meta.tracer);
  return settings;
}

/* Most settings have a few decimals, and printf() would take longer over them than the GPU over a small map.
 */
static char *short_decimal(double number) {
  const double scaled = round(fabs(number) * DECIMAL_SCALE);
  if (!(scaled < 1e13) || scaled / DECIMAL_SCALE != fabs(number))
    return NULL;
  char text[24], *start = text + sizeof text;
  *--start = '\0';
  for (guint64 left = (guint64)scaled, place = 1; left > 0 || place <= DECIMAL_SCALE;
       left /= 10, place *= 10) {
    if (place == DECIMAL_SCALE && *start)
      *--start = '.';
    if (left % 10 != 0 || *start || place >= DECIMAL_SCALE)
      *--start = (char)('0' + left % 10);
  }
  if (signbit(number))
    *--start = '-';
  return g_strdup(start);
}

char *geo_exact_number(double number) {
  char *quick = short_decimal(number);
  if (quick)
    return quick;
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    char format[8];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL) == number)
      break;
  }
  return g_strdup(text);
}

/* The shell and gst-launch-1.0 each take off a level of backslashes, which leaves a GStreamer string in
 * double quotes with octal escapes. Single quotes would be simpler, but astropy 5 misreads them in a long
 * string. */
static void append_text(GString *command, const char *text) {
  if (text[strspn(text, PLAIN_CHARACTERS)] == '\0') {
    g_string_append(command, text);
    return;
  }
  g_string_append(command, QUOTE);
  for (const char *letter = text; *letter; letter++)
    if (strchr(PLAIN_CHARACTERS, *letter))
      g_string_append_c(command, *letter);
    else
      g_string_append_printf(command, BACKSLASH "%03o", (guchar)*letter);
  g_string_append(command, QUOTE);
}

char *geo_setting_text(const GeoSetting *setting) {
  const GValue *value = setting->value;
  return G_VALUE_HOLDS_STRING(value)   ? g_value_dup_string(value)
         : G_VALUE_HOLDS_DOUBLE(value) ? geo_exact_number(g_value_get_double(value))
                                       : gst_value_serialize(value);
}

static void append_properties(GString *command, const GeoParameterTable *table, const GstStructure *values) {
  g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(GeoSetting));
  add_settings(settings, table, values);
  for (guint i = 0; i < settings->len; i++) {
    const GeoSetting *setting = &g_array_index(settings, GeoSetting, i);
    g_autofree char *text = geo_setting_text(setting);
    g_string_append_printf(command, " %s=", setting->parameter->name);
    append_text(command, text);
  }
}

char *geo_map_frame_command(const GeoMapFrame *frame, const GeoParameterTable *table,
                            const GstStructure *encoder, const char *extension) {
  GString *command = g_string_new("gst-launch-1.0 geodesiccamsrc num-buffers=1 motion=none");
  append_properties(command, &geo_camera_parameters, frame->meta.camera);
  g_string_append(command, " ! geodesictrace");
  append_properties(command, &geo_trace_parameters, frame->meta.tracer);
  g_string_append_printf(command, " ! " GEO_MAP_MEDIA_TYPE ",width=%d,height=%d,framerate=0/1", frame->width,
                         frame->height);
  if (frame->pixel_aspect[0] != frame->pixel_aspect[1])
    g_string_append_printf(command, ",pixel-aspect-ratio=%d/%d", frame->pixel_aspect[0],
                           frame->pixel_aspect[1]);
  g_string_append_printf(command, " ! %s", gst_structure_get_name(encoder));
  append_properties(command, table, encoder);
  g_string_append_printf(command, " ! filesink location=again.%s", extension);
  return g_string_free(command, FALSE);
}
