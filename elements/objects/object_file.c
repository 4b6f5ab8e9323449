#include "elements/objects/object_file.h"

#include "elements/keyframes/reader.h"
#include "elements/readers/colour_name.h"
#include "elements/readers/picture.h"
#include "kernels/api/error.h"

#define FARTHEST 1e5

enum {
  KIND,
  DISTANCE,
  INCLINATION,
  AZIMUTH,
  X,
  Y,
  Z,
  RADIUS,
  MOTION,
  HEADING,
  PERIOD,
  TEMPERATURE,
  BRIGHTNESS,
  COLOUR,
  IMAGE,
  COLUMNS
};

// clang-format off
static GEO_DEFINE_CHOICES(kind_type, "GeodesicObjectKind",
  {GEO_OBJECT_SPHERE, "A sphere", "sphere"},
  {GEO_OBJECT_CARD, "A flat picture", "card"})
static GEO_DEFINE_CHOICES(motion_type, "GeodesicObjectMotion",
  {FALSE, "At rest", "none"},
  {TRUE, "A circular orbit", "orbit"})

#define NUMBER_IN(unit_name, least, most) .unit = (unit_name), .minimum = (least), .maximum = (most)
static const GeoParameter parameters[COLUMNS] = {
  [KIND] = {"kind", .type = GEO_PARAMETER_CHOICE, .choices = kind_type},
  [DISTANCE] = {"distance", NUMBER_IN("M", -FARTHEST, FARTHEST)},
  [INCLINATION] = {"inclination", .default_value = 90, NUMBER_IN("degrees", 0, 180)},
  [AZIMUTH] = {"azimuth", NUMBER_IN("degrees", -1e9, 1e9)},
  [X] = {"x", NUMBER_IN("M", -FARTHEST, FARTHEST)},
  [Y] = {"y", NUMBER_IN("M", -FARTHEST, FARTHEST)},
  [Z] = {"z", NUMBER_IN("M", -FARTHEST, FARTHEST)},
  [RADIUS] = {"radius", .default_value = 1, NUMBER_IN("M", 1e-6, FARTHEST)},
  [MOTION] = {"motion", .type = GEO_PARAMETER_CHOICE, .choices = motion_type},
  [HEADING] = {"heading", NUMBER_IN("degrees", -1e9, 1e9)},
  [PERIOD] = {"period", NUMBER_IN("M", 1, 1e12)},
  [TEMPERATURE] = {"temperature", NUMBER_IN("kelvin", 0, 1e9)},
  [BRIGHTNESS] = {"brightness", .default_value = 1, NUMBER_IN("multiples of white", 0, 1e12)},
  [COLOUR] = {"colour", .type = GEO_PARAMETER_TEXT},
  [IMAGE] = {"image", .type = GEO_PARAMETER_TEXT},
};
// clang-format on

/* A colder blackbody has no colour in the table that the kernels use. */
#define COLDEST 800
/* Float32 has too few digits to place a smaller object, against its distance. */
#define SMALLEST_SHARE 1e-4

static double cell(const GeoKey *key, int column) {
  return geo_key_has(key, column) ? key->values[column] : parameters[column].default_value;
}

/* The first of these columns that has a value, or -1. */
static gint first_given(const GeoKey *key, int first, int last) {
  for (int column = first; column <= last; column++)
    if (geo_key_has(key, column))
      return column;
  return -1;
}

static gboolean read_place(const GeoKey *key, GeoObjectRow *row, gint *bad_column, GError **error) {
  if (first_given(key, X, Z) < 0) {
    row->object.distance = cell(key, DISTANCE);
    row->inclination = cell(key, INCLINATION) * GEO_DEGREE;
    row->azimuth = remainder(cell(key, AZIMUTH), 360) * GEO_DEGREE;
    return geo_key_has(key, DISTANCE) ||
           GEO_FAIL(error, GEO_ERROR_FORMAT, "the object has no place; give its distance, or its x, y and z");
  }
  const double off_axis = hypot(cell(key, X), cell(key, Y));
  row->object.distance = hypot(off_axis, cell(key, Z));
  row->inclination = atan2(off_axis, cell(key, Z)), row->azimuth = atan2(cell(key, Y), cell(key, X));
  return (*bad_column = first_given(key, DISTANCE, AZIMUTH)) < 0 ||
         GEO_FAIL(error, GEO_ERROR_FORMAT,
                  "give distance, inclination and azimuth, or x, y and z, but not both");
}

static gboolean check_row(const GeoKey *key, const GeoObjectRow *row, gint *bad_column, GError **error) {
  const GeoObject *object = &row->object;
  *bad_column = cell(key, HEADING) != 0 ? HEADING : PERIOD;
  if (!row->orbits && geo_key_has(key, *bad_column))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "it has no meaning without motion=orbit; leave the cell empty");
  *bad_column = TEMPERATURE;
  if (object->temperature > 0 && object->temperature < COLDEST)
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "%s K is too cold to glow; give at least %d, or leave the cell empty for a planet",
                    GEO_NUMBER_TEXT(object->temperature), COLDEST);
  *bad_column = RADIUS;
  if (object->radius < SMALLEST_SHARE * fabs(object->distance))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "%s is under the limit at this distance, which is %s M",
                    GEO_NUMBER_TEXT(object->radius),
                    GEO_NUMBER_TEXT(SMALLEST_SHARE * fabs(object->distance)));
  return TRUE;
}

static gboolean read_colour(const GeoKey *key, double colour[3], GError **error) {
  float light[3] = {1, 1, 1};
  if (geo_key_has(key, COLOUR) && !geo_colour_read(geo_key_text(key, COLOUR), light, error))
    return FALSE;
  for (int i = 0; i < 3; i++)
    colour[i] = cell(key, BRIGHTNESS) * light[i];
  return TRUE;
}

static gboolean add_row(const GeoKey *key, gpointer data, gint *bad_column, GError **error) {
  const GeoObjectFile *file = data;
  GeoObjectRow row = {
      {(GeoObjectKind)cell(key, KIND), .radius = cell(key, RADIUS), .temperature = cell(key, TEMPERATURE)},
      .heading = remainder(cell(key, HEADING), 360) * GEO_DEGREE,
      .orbits = cell(key, MOTION) != 0,
      .period = cell(key, PERIOD),
      .line_number = key->line_number,
  };
  if (file->rows->len == GEO_MAX_OBJECTS)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "past the limit of %d objects", GEO_MAX_OBJECTS);
  if (!read_place(key, &row, bad_column, error) || !check_row(key, &row, bad_column, error))
    return FALSE;
  *bad_column = COLOUR;
  if (!read_colour(key, row.object.colour, error))
    return FALSE;
  if (geo_key_has(key, IMAGE)) {
    g_autofree char *folder = g_path_get_dirname(file->path);
    const char *image = geo_key_text(key, IMAGE);
    row.image = g_path_is_absolute(image) ? g_strdup(image) : g_build_filename(folder, image, NULL);
  }
  g_array_append_val(file->rows, row);
  return TRUE;
}

static void clear_row(gpointer data) {
  GeoObjectRow *row = data;
  g_clear_pointer(&row->object.picture, geo_picture_unref);
  g_free(row->image);
}

static gboolean read_rows(GeoObjectFile *file, GError **error) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  g_autofree GeoKeyColumns *all = g_new0(GeoKeyColumns, 1);
  for (guint count = 0; count < COLUMNS;)
    geo_key_columns_add(all, &count, &parameters[count]);
  all->texts = texts;
  all->columns[COLOUR].holds_words = all->columns[IMAGE].holds_words = TRUE;
  all->columns[COLOUR].aliases = "color";
  geo_column_set_init(&all->set, all->columns, COLUMNS);
  GeoReader *reader = geo_reader_new_for(all, add_row, file);
  const gboolean is_read = geo_reader_read_file(reader, file->path, GEO_OBJECT_FILE_MAX_BYTES, error);
  geo_reader_free(reader);
  geo_column_set_clear(&all->set);
  return is_read &&
         (file->rows->len > 0 || GEO_FAIL(error, GEO_ERROR_FORMAT, "the text ended without an object"));
}

GeoObjectFile *geo_object_file_read(const char *path, GError **error) {
  g_autoptr(GeoObjectFile) file = g_new(GeoObjectFile, 1);
  *file = (GeoObjectFile){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(GeoObjectRow))};
  g_array_set_clear_func(file->rows, clear_row);
  if (read_rows(file, error))
    return g_steal_pointer(&file);
  g_prefix_error(error, "Objects in %s: ", path);
  return NULL;
}

gboolean geo_object_file_read_pictures(GeoObjectFile *file, GError **warning, GError **error) {
  GeoObjectRow *rows = (GeoObjectRow *)file->rows->data;
  for (GeoObjectRow *row = rows; row < rows + file->rows->len; row++) {
    if (!row->image)
      continue;
    const GeoObjectRow *first = rows;
    while (g_strcmp0(first->image, row->image) != 0)
      first++;
    const gboolean has_warned = *warning != NULL;
    row->object.picture = first < row ? geo_picture_ref(first->object.picture)
                                      : geo_picture_read(row->image, has_warned ? NULL : warning, error);
    geo_object_file_blame(file, row, has_warned ? NULL : warning);
    if (!row->object.picture)
      return geo_object_file_blame(file, row, error);
  }
  return TRUE;
}

void geo_object_file_free(GeoObjectFile *file) {
  g_free(file->path);
  g_array_unref(file->rows);
  g_free(file);
}

gboolean geo_object_file_blame(const GeoObjectFile *file, const GeoObjectRow *row, GError **error) {
  g_prefix_error(error, "Objects in %s: line %" G_GUINT64_FORMAT ": ", file->path, row->line_number);
  return FALSE;
}
