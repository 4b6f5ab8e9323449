#include "elements/readers/snapshot_file.h"

#include "elements/readers/snapshot_formats.h"

#include <math.h>

static gsize cell_count(const GeoGrid *grid) {
  return (gsize)grid->cells[0] * grid->cells[1] * grid->cells[2];
}

void geo_snapshot_rescale_x2(GeoSnapshotData *data) {
  data->grid.start[1] /= G_PI, data->grid.step[1] /= G_PI;
  for (gsize i = 0; i < cell_count(&data->grid); i++) {
    float *cell = data->primitives + i * GEO_PRIMITIVES;
    cell[GEO_U2] /= (float)G_PI, cell[GEO_B2] /= (float)G_PI;
  }
}

/* NULL if the file is no snapshot. */
static const GeoSnapshotFormat *format_of(GeoHdf5 *file) {
  /* KORAL's header is also one of iharm's. */
  static const GeoSnapshotFormat *const formats[] = {&geo_koral_format, &geo_iharm_format, &geo_kharma_format,
                                                     &geo_athena_format};
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (formats[i]->recognises(file))
      return formats[i];
  return NULL;
}

static void read_header(GeoHdf5 *file, const GeoSnapshotFormat *format, GeoSnapshotData *data) {
  format->read_header(file, data);
  geo_grid_check_size(data->grid.cells, geo_hdf5_error(file));
}

static gboolean name_file(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

/* A folder may have other HDF5 files, such as iharm3d's grid.h5. */
static gboolean list_file(GArray *files, const char *path, gboolean is_in_folder, const int *cancelled,
                          GError **error) {
  GeoHdf5 *file = geo_hdf5_open(path, cancelled, error);
  if (!file)
    return name_file(error, path);
  const GeoSnapshotFormat *format = format_of(file);
  if (format && !(is_in_folder && format->is_other_output && format->is_other_output(file))) {
    GeoSnapshotData data = {0};
    read_header(file, format, &data);
    const GeoSnapshotFile listed = {g_strdup(path), data.time,
                                    cell_count(&data.grid) * GEO_PRIMITIVES * sizeof(float)};
    g_array_append_val(files, listed);
  } else if (!is_in_folder) {
    GEO_HDF5_REFUSE(file,
                    "it is no snapshot of iharm3d, KHARMA, KORAL or Athena++: it has none of prims, Info, "
                    "quants and RootGridSize");
  }
  return geo_hdf5_close(file, error) || name_file(error, path);
}

static gboolean may_be_snapshot(const char *name) {
  return g_regex_match_simple("^[^.].*\\.(h5|hdf5?|phdf|athdf)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* KHARMA's last file may repeat the one before, which this puts first. */
static int by_time(gconstpointer a, gconstpointer b) {
  const GeoSnapshotFile *first = a, *second = b;
  return first->time != second->time ? first->time < second->time ? -1 : 1
                                     : strcmp(first->path, second->path);
}

static gboolean put_in_order(GArray *files, GError **error) {
  g_array_sort(files, by_time);
  for (guint i = files->len - 1; i > 0; i--) {
    const GeoSnapshotFile *later = &g_array_index(files, GeoSnapshotFile, i), *earlier = later - 1;
    if (later->time != earlier->time)
      continue;
    if (!g_str_has_suffix(later->path, ".final.phdf")) {
      g_autofree char *one = g_filename_display_basename(earlier->path),
                      *other = g_filename_display_basename(later->path);
      return GEO_FAIL(error, GEO_ERROR_FORMAT, "%s and %s both have the time %s: take one out of the folder",
                      one, other, GEO_NUMBER_TEXT(later->time));
    }
    g_array_remove_index(files, i);
  }
  return TRUE;
}

static gboolean list_folder(GArray *files, const char *path, const int *cancelled, GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GDir) folder = g_dir_open(path, 0, &failure);
  if (!folder)
    return GEO_FAIL(error, GEO_ERROR_FILE, "%s", failure->message);
  for (const char *name; (name = g_dir_read_name(folder));) {
    g_autofree char *member = g_build_filename(path, name, NULL);
    if (may_be_snapshot(name) && !list_file(files, member, TRUE, cancelled, error))
      return FALSE;
  }
  if (files->len == 0)
    GEO_SET_ERROR(error, GEO_ERROR_FORMAT,
                  "the folder has no snapshot whose name ends in .h5, .hdf5, .phdf or .athdf");
  return (files->len > 0 && put_in_order(files, error)) || name_file(error, path);
}

static void clear_listed(gpointer listed) {
  g_free(((GeoSnapshotFile *)listed)->path);
}

GArray *geo_snapshot_files_list(const char *location, const int *cancelled, GError **error) {
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(GeoSnapshotFile));
  g_array_set_clear_func(files, clear_listed);
  return (g_file_test(location, G_FILE_TEST_IS_DIR) ? list_folder(files, location, cancelled, error)
                                                    : list_file(files, location, FALSE, cancelled, error))
             ? g_steal_pointer(&files)
             : NULL;
}

static void read_data(GeoHdf5 *file, const GeoSnapshotFile *listed, GeoSnapshotData *data) {
  GeoGrid *grid = &data->grid;
  const GeoSnapshotFormat *format = format_of(file);
  if (format)
    read_header(file, format, data);
  if (!format || data->time != listed->time ||
      cell_count(grid) * GEO_PRIMITIVES * sizeof(float) != listed->bytes) {
    GEO_HDF5_REFUSE(file, "it has changed since the pipeline started");
    return;
  }
  data->primitives = geo_hdf5_allocate(file, listed->bytes, 1);
  if (grid->kind == GEO_GRID_TABULATED) {
    grid->radii = geo_hdf5_allocate(file, grid->cells[0], sizeof(double));
    grid->thetas = geo_hdf5_allocate(file, (gsize)grid->cells[0] * grid->cells[1], sizeof(double));
  }
  if (geo_hdf5_is_sound(file))
    format->read_cells(file, data);
  /* Axisymmetric runs give their one cell any width. */
  if (grid->cells[2] == 1)
    grid->step[2] = 2 * G_PI;
}

GeoSnapshot *geo_snapshot_file_read(const GeoSnapshotFile *listed, double adiabatic_index,
                                    const int *cancelled, GError **error) {
  GeoSnapshotData data = {.spin = NAN, .adiabatic_index = adiabatic_index};
  GeoHdf5 *file = geo_hdf5_open(listed->path, cancelled, error);
  if (file)
    read_data(file, listed, &data);
  if (file && geo_hdf5_close(file, error)) {
    g_autofree char *name = g_filename_display_name(listed->path);
    return geo_snapshot_new(&data, name, error);
  }
  g_free(data.primitives), g_free(data.grid.radii), g_free(data.grid.thetas);
  name_file(error, listed->path);
  return NULL;
}
