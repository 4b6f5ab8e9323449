#include "elements/writers/csv_writer.h"

#include <math.h>
#include <string.h>

#define REMEMBERED_COLUMNS 256
#define USUAL_ROW_BYTES 1000

static const char *const flux_names[GEO_STOKES_PARAMETERS] = {"flux", "stokes-q", "stokes-u", "stokes-v"};

/* No cell needs quotes: each is a number or a nick. */
typedef struct {
  GString *names, *cells; /* no names but in the first row */
  guint numbers;          /* so far */
} Row;

static void add_cell(Row *row, const char *name, const char *text) {
  if (row->names)
    g_string_append_c(g_string_append(row->names, name), ',');
  g_string_append_c(g_string_append(row->cells, text), ',');
}

/* Most columns are the same from row to row, and printing them all takes longer than a GPU does over a small
 * map. */
static void add_number(Row *row, const char *name, double number) {
  static _Thread_local struct {
    guint64 bits;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
  } printed[REMEMBERED_COLUMNS];
  const guint column = row->numbers++ % REMEMBERED_COLUMNS;
  guint64 bits;
  memcpy(&bits, &number, sizeof bits);
  if (printed[column].bits != bits || !*printed[column].text) {
    g_autofree char *text = isnan(number) ? g_strdup("nan") : geo_exact_number(number);
    printed[column].bits = bits;
    g_strlcpy(printed[column].text, text, sizeof printed[column].text);
  }
  add_cell(row, name, printed[column].text);
}

static void add_setting(Row *row, const GeoSetting *setting) {
  const GValue *value = setting->value;
  if (G_VALUE_HOLDS_DOUBLE(value) || G_VALUE_HOLDS_INT(value)) {
    add_number(row, setting->parameter->name,
               G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_double(value));
    return;
  }
  g_autofree char *text = geo_setting_text(setting);
  add_cell(row, setting->parameter->name, text);
}

/* Each of a file's gets a column, such as metric-l. */
static void add_metric_parameters(Row *row, const char *assignments) {
  g_auto(GStrv) parts = g_strsplit_set(assignments ? assignments : "", "=,", -1);
  for (char **part = parts; part[0] && part[1]; part += 2) {
    g_autofree char *name = g_strconcat("metric-", part[0], NULL);
    add_cell(row, name, part[1]);
  }
}

GBytes *geo_csv_write(const GeoMapFrame *frame, const GeoPhotometry *sums, gboolean with_names) {
  g_autoptr(GString) names = with_names ? g_string_new(NULL) : NULL;
  Row row = {names, g_string_sized_new(USUAL_ROW_BYTES)};
  add_number(&row, "frame", frame->number);
  add_number(&row, "time", frame->seconds);
  add_number(&row, flux_names[0], sums->stokes[0]);
  for (int i = 1; i < GEO_STOKES_PARAMETERS; i++)
    if (geo_map_frame_has(frame, geo_stokes_planes[i]))
      add_number(&row, flux_names[i], sums->stokes[i]);
  add_number(&row, "centroid-alpha", sums->centroid[0]);
  add_number(&row, "centroid-beta", sums->centroid[1]);
  add_number(&row, "edge", sums->edge);
  add_number(&row, "unresolved", (double)sums->unresolved);
  add_number(&row, "width", frame->width);
  add_number(&row, "height", frame->height);

  g_autoptr(GArray) settings = geo_map_frame_settings(frame);
  for (guint i = 0; i < settings->len; i++) {
    const GeoSetting *setting = &g_array_index(settings, GeoSetting, i);
    /* File names come and go, but columns may not. */
    if (setting->parameter->type != GEO_PARAMETER_TEXT)
      add_setting(&row, setting);
  }
  add_metric_parameters(&row, gst_structure_get_string(frame->meta.camera, "metric-parameters"));
  row.cells->str[row.cells->len - 1] = '\n';
  if (names) {
    names->str[names->len - 1] = '\n';
    g_string_prepend(row.cells, names->str);
  }
  return g_string_free_to_bytes(row.cells);
}
