#include "elements/readers/hdf5_file.h"

#include "elements/common/input_file.h"
#include "elements/readers/libhdf5.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#define MOST_TEXT_BYTES (16 << 20)
/* H5F_ACC_RDONLY, whose macro would link the library. */
#define READ_ONLY 0

struct GeoHdf5 {
  const GeoLibHdf5 *h5;
  hid_t id;
  GHashTable *items; /* by name. A dataset that stays open keeps its cache of unpacked chunks. */
  const int *cancelled;
  GError *error;
};

/* A dataset or an attribute. */
typedef struct {
  gboolean is_attribute;
  hid_t id, space, type;
} Item;

static GMutex library_lock;

GError **geo_hdf5_error(GeoHdf5 *file) {
  return file->error ? NULL : &file->error;
}

static herr_t note_cause(G_GNUC_UNUSED unsigned depth, const H5E_error2_t *entry, void *data) {
  char **cause = data;
  if (!*cause)
    *cause = g_utf8_make_valid(entry->desc ? entry->desc : "", -1);
  return 0;
}

/* Adds the library's own words, from the deepest of its calls. */
static void fail(GeoHdf5 *file, const char *what, const char *how) {
  g_autofree char *cause = NULL;
  file->h5->H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, (void *)&cause);
  GEO_HDF5_REFUSE(file, "%s %s (%s)", what, how, cause ? cause : "no cause is given");
}

static gboolean check_readable(const char *path, GError **error) {
  FILE *stream = geo_file_open_at_once(path);
  if (!stream)
    return GEO_FAIL(error, GEO_ERROR_FILE, "%s", g_strerror(errno));
  struct stat status;
  const gboolean is_regular = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
  (void)fclose(stream);
  return is_regular || GEO_FAIL(error, GEO_ERROR_FILE, "it is not a regular file");
}

GeoHdf5 *geo_hdf5_open(const char *path, const int *cancelled, GError **error) {
  const GeoLibHdf5 *h5 = check_readable(path, error) ? geo_libhdf5_open(error) : NULL;
  if (!h5)
    return NULL;
  g_mutex_lock(&library_lock);
  GeoHdf5 *file = g_new(GeoHdf5, 1);
  *file = (GeoHdf5){h5, -1, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), cancelled};
  h5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  /* Many clusters' file systems have no locks. */
  const hid_t access = h5->H5Pcreate(*h5->H5P_CLS_FILE_ACCESS_ID_g);
  h5->H5Pset_file_locking(access, FALSE, TRUE);
  file->id = h5->H5Fopen(path, READ_ONLY, access);
  if (file->id < 0)
    fail(file, "the file", "is truncated, damaged or not HDF5");
  h5->H5Idec_ref(access);
  if (file->id >= 0)
    return file;
  geo_hdf5_close(file, error);
  return NULL;
}

gboolean geo_hdf5_close(GeoHdf5 *file, GError **error) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, file->items);
  for (const Item *item; g_hash_table_iter_next(&each, NULL, (gpointer *)&item);)
    file->h5->H5Idec_ref(item->space), file->h5->H5Idec_ref(item->type), file->h5->H5Idec_ref(item->id);
  g_hash_table_unref(file->items);
  if (file->id >= 0)
    file->h5->H5Idec_ref(file->id);
  g_mutex_unlock(&library_lock);
  const gboolean is_sound = !file->error;
  if (!is_sound)
    g_propagate_error(error, file->error);
  g_free(file);
  return is_sound;
}

gpointer geo_hdf5_allocate(GeoHdf5 *file, gsize count, gsize size) {
  gpointer memory = file->error ? NULL : g_try_malloc0_n(MAX(count, 1), size);
  if (!memory) {
    g_autofree char *amount = g_format_size_full(count * size, G_FORMAT_SIZE_IEC_UNITS);
    GEO_SET_ERROR(geo_hdf5_error(file), GEO_ERROR_MEMORY, "there is not enough memory for %s of it", amount);
  }
  return memory;
}

static hid_t open_attribute(GeoHdf5 *file, const char *name, const char *at) {
  g_autofree char *owner = at == name ? g_strdup("/") : g_strndup(name, at - name);
  return file->h5->H5Aopen_by_name(file->id, owner, at + 1, H5P_DEFAULT, H5P_DEFAULT);
}

gboolean geo_hdf5_has(GeoHdf5 *file, const char *name) {
  const char *at = strchr(name, '@');
  const hid_t id = file->error ? -1
                   : at        ? open_attribute(file, name, at)
                               : file->h5->H5Oopen(file->id, name, H5P_DEFAULT);
  return id >= 0 && file->h5->H5Idec_ref(id) >= 0;
}

static const Item *find(GeoHdf5 *file, const char *name) {
  if (file->cancelled && g_atomic_int_get(file->cancelled))
    GEO_SET_ERROR(geo_hdf5_error(file), GEO_ERROR_INTERRUPTED, "reading was interrupted");
  const Item *known = file->error ? NULL : g_hash_table_lookup(file->items, name);
  if (known || file->error)
    return known;
  const GeoLibHdf5 *h5 = file->h5;
  const char *at = strchr(name, '@');
  const hid_t id = at ? open_attribute(file, name, at) : h5->H5Dopen2(file->id, name, H5P_DEFAULT);
  if (id < 0) {
    GEO_HDF5_REFUSE(file, "the %s %s is missing", at ? "attribute" : "dataset", at ? at + 1 : name);
    return NULL;
  }
  Item *item = g_new(Item, 1);
  *item = (Item){at != NULL, id, (at ? h5->H5Aget_space : h5->H5Dget_space)(id),
                 (at ? h5->H5Aget_type : h5->H5Dget_type)(id)};
  g_hash_table_insert(file->items, g_strdup(name), item);
  return item;
}

GeoHdf5Shape geo_hdf5_shape(GeoHdf5 *file, const char *name) {
  const Item *item = find(file, name);
  const int rank = item ? file->h5->H5Sget_simple_extent_ndims(item->space) : 0;
  GeoHdf5Shape shape = {0};
  hsize_t sizes[GEO_HDF5_MAX_RANK];
  if (rank < 0 || rank > GEO_HDF5_MAX_RANK)
    GEO_HDF5_REFUSE(file, "%s has %d dimensions", name, rank);
  else if (item)
    shape.rank = file->h5->H5Sget_simple_extent_dims(item->space, sizes, NULL);
  for (int i = 0; i < shape.rank; i++)
    shape.sizes[i] = sizes[i];
  return shape;
}

static char *shape_text(GeoHdf5Shape shape) {
  GString *text = g_string_new(shape.rank > 0 ? NULL : "1");
  for (int i = 0; i < shape.rank; i++)
    g_string_append_printf(text, "%s%" G_GSIZE_FORMAT, i ? "x" : "", shape.sizes[i]);
  return g_string_free(text, FALSE);
}

void geo_hdf5_expect(GeoHdf5 *file, const char *name, GeoHdf5Shape shape) {
  g_autofree char *found = shape_text(geo_hdf5_shape(file, name)), *wanted = shape_text(shape);
  if (strcmp(found, wanted) != 0)
    GEO_HDF5_REFUSE(file, "%s has the shape %s, where the header calls for %s", name, found, wanted);
}

static void read_whole(GeoHdf5 *file, const char *name, const Item *item, hid_t type, void *to) {
  if ((item->is_attribute ? file->h5->H5Aread(item->id, type, to)
                          : file->h5->H5Dread(item->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to)) < 0)
    fail(file, name, "cannot be read");
}

void geo_hdf5_numbers(GeoHdf5 *file, const char *name, double *numbers, gsize count) {
  const Item *item = find(file, name);
  const gint64 found = item ? file->h5->H5Sget_simple_extent_npoints(item->space) : 0;
  if (item && found == (gint64)count)
    read_whole(file, name, item, *file->h5->H5T_NATIVE_DOUBLE_g, numbers);
  else
    GEO_HDF5_REFUSE(file, "%s has %" G_GINT64_FORMAT " numbers, not %" G_GSIZE_FORMAT, name, found, count);
  for (gsize i = 0; i < count && !file->error; i++)
    if (!isfinite(numbers[i]))
      GEO_HDF5_REFUSE(file, "%s has a NaN or an infinity", name);
  if (file->error && numbers)
    memset(numbers, 0, count * sizeof *numbers);
}

double geo_hdf5_number(GeoHdf5 *file, const char *name) {
  double number = 0;
  geo_hdf5_numbers(file, name, &number, 1);
  return number;
}

void geo_hdf5_counts(GeoHdf5 *file, const char *name, int *counts, gsize count) {
  g_autofree double *numbers = geo_hdf5_allocate(file, count, sizeof(double));
  geo_hdf5_numbers(file, name, numbers, count);
  for (gsize i = 0; counts && i < count; i++) {
    if (numbers && (numbers[i] < 0 || numbers[i] > G_MAXINT || numbers[i] != floor(numbers[i])))
      GEO_HDF5_REFUSE(file, "%s has %s, which is no count", name, GEO_NUMBER_TEXT(numbers[i]));
    counts[i] = numbers && !file->error ? (int)numbers[i] : 0;
  }
}

int geo_hdf5_count(GeoHdf5 *file, const char *name) {
  int count = 0;
  geo_hdf5_counts(file, name, &count, 1);
  return count;
}

static void add_texts(GeoHdf5 *file, const char *name, const Item *item, GPtrArray *texts) {
  const GeoLibHdf5 *h5 = file->h5;
  const gsize count = h5->H5Sget_simple_extent_npoints(item->space), size = h5->H5Tget_size(item->type);
  if (h5->H5Tget_class(item->type) != H5T_STRING || size == 0 || count > MOST_TEXT_BYTES / size) {
    GEO_HDF5_REFUSE(file, "%s is not text of a likely length", name);
    return;
  }
  const gboolean has_pointers = h5->H5Tis_variable_str(item->type) > 0;
  g_autofree void *stored = g_malloc0(count * size + 1);
  read_whole(file, name, item, item->type, stored);
  for (gsize i = 0; i < count && !file->error; i++) {
    char *text = has_pointers ? ((char **)stored)[i] : (char *)stored + i * size;
    const gssize length = (gssize)(!text ? 0 : has_pointers ? strlen(text) : strnlen(text, size));
    g_ptr_array_add(texts, g_strchomp(g_utf8_make_valid(text ? text : "", length)));
    if (has_pointers)
      h5->H5free_memory(text);
  }
}

GStrv geo_hdf5_texts(GeoHdf5 *file, const char *name) {
  GPtrArray *texts = g_ptr_array_new();
  const Item *item = find(file, name);
  if (item)
    add_texts(file, name, item, texts);
  if (texts->len == 0)
    g_ptr_array_add(texts, g_strdup(""));
  g_ptr_array_add(texts, NULL);
  return (GStrv)g_ptr_array_free(texts, FALSE);
}

char *geo_hdf5_text(GeoHdf5 *file, const char *name) {
  g_auto(GStrv) texts = geo_hdf5_texts(file, name);
  return g_strdup(texts[0]);
}

void geo_hdf5_slice(GeoHdf5 *file, const char *name, const gsize *indices, int fixed, float *numbers) {
  const GeoHdf5Shape shape = geo_hdf5_shape(file, name);
  const Item *item = find(file, name);
  if (!item)
    return;
  const GeoLibHdf5 *h5 = file->h5;
  hsize_t start[GEO_HDF5_MAX_RANK], count[GEO_HDF5_MAX_RANK];
  for (int i = 0; i < shape.rank; i++)
    start[i] = i < fixed ? indices[i] : 0, count[i] = i < fixed ? 1 : shape.sizes[i];
  const hid_t memory = h5->H5Screate_simple(shape.rank, count, NULL);
  if (h5->H5Sselect_hyperslab(item->space, H5S_SELECT_SET, start, NULL, count, NULL) < 0 ||
      h5->H5Dread(item->id, *h5->H5T_NATIVE_FLOAT_g, memory, item->space, H5P_DEFAULT, numbers) < 0)
    fail(file, name, "cannot be read");
  h5->H5Idec_ref(memory);
}
