#include "kernels/assets/snapshot.h"

#include "kernels/api/error.h"
#include "kernels/plan/grid.h"

#include <math.h>
#include <stdatomic.h>

#define GRID_TOLERANCE 1e-6

static gboolean check_cells(const GeoSnapshotData *data, GError **error) {
  static const char *const names[GEO_PRIMITIVES] = {"density",  "internal energy", "velocity", "velocity",
                                                    "velocity", "field",           "field",    "field"};
  const int *cells = data->grid.cells;
  const gsize count = (gsize)cells[0] * cells[1] * cells[2] * GEO_PRIMITIVES;
  for (gsize i = 0; i < count; i++) {
    const float value = data->primitives[i];
    const int cell = (int)(i / GEO_PRIMITIVES), primitive = (int)(i % GEO_PRIMITIVES);
    if (!isfinite(value) || (primitive <= GEO_UU && value < 0))
      return GEO_FAIL(error, GEO_ERROR_FORMAT, "the %s in cell (%d, %d, %d) is %s", names[primitive],
                      cell / cells[2] / cells[1], cell / cells[2] % cells[1], cell % cells[2],
                      isnan(value)   ? "NaN"
                      : isinf(value) ? "infinite"
                                     : "negative");
  }
  return TRUE;
}

static gboolean check_data(const GeoSnapshotData *data, GError **error) {
  if (fabs(data->spin) > 1)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "its spin, %s, is outside -1 to 1", GEO_NUMBER_TEXT(data->spin));
  if (!(data->adiabatic_index > 1 && data->adiabatic_index <= 2))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "its adiabatic index, %s, is outside 1 to 2",
                    GEO_NUMBER_TEXT(data->adiabatic_index));
  if (!isfinite(data->time))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "its time is %s", GEO_NUMBER_TEXT(data->time));
  return geo_grid_check(&data->grid, error) && check_cells(data, error);
}

/* Every number that places a grid's cells. */
static GArray *grid_numbers(const GeoGrid *grid) {
  const double common[] = {grid->kind,     grid->cells[0], grid->cells[1],
                           grid->cells[2], grid->start[2], grid->step[2]};
  const double modified[] = {grid->start[0], grid->step[0], grid->start[1], grid->step[1], grid->hslope},
               funky[] = {grid->mks_smooth, grid->poly_xt, grid->poly_alpha};
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
  g_array_append_vals(numbers, common, G_N_ELEMENTS(common));
  if (grid->kind == GEO_GRID_TABULATED) {
    g_array_append_vals(numbers, grid->radii, grid->cells[0]);
    return g_array_append_vals(numbers, grid->thetas, grid->cells[0] * grid->cells[1]);
  }
  g_array_append_vals(numbers, modified, G_N_ELEMENTS(modified));
  return g_array_append_vals(numbers, funky, grid->kind == GEO_GRID_FMKS ? G_N_ELEMENTS(funky) : 0);
}

static guint64 hash_of(const GeoGrid *grid) {
  g_autoptr(GArray) numbers = grid_numbers(grid);
  g_autofree char *digits = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)numbers->data,
                                                        numbers->len * sizeof(double));
  digits[2 * sizeof(guint64)] = '\0';
  return g_ascii_strtoull(digits, NULL, 16);
}

gboolean geo_snapshots_share_grid(const GeoSnapshot *first, const GeoSnapshot *second) {
  if (first->grid_hash == second->grid_hash)
    return TRUE;
  g_autoptr(GArray) these = grid_numbers(&first->data.grid), those = grid_numbers(&second->data.grid);
  gboolean same = these->len == those->len;
  for (guint i = 0; same && i < these->len; i++) {
    const double one = g_array_index(these, double, i), other = g_array_index(those, double, i);
    same = fabs(one - other) <= GRID_TOLERANCE * fmax(fabs(one), 1);
  }
  return same;
}

GeoSnapshot *geo_snapshot_new(GeoSnapshotData *data, const char *name, GError **error) {
  static atomic_uint_fast64_t made;
  GeoSnapshot *snapshot = g_atomic_rc_box_new0(GeoSnapshot);
  *snapshot = (GeoSnapshot){*data, g_strdup(name), ++made};
  data->primitives = NULL, data->grid.radii = data->grid.thetas = NULL;
  if (!check_data(&snapshot->data, error)) {
    g_prefix_error(error, "%s: ", name);
    geo_snapshot_unref(snapshot);
    return NULL;
  }
  snapshot->grid_hash = hash_of(&snapshot->data.grid);
  return snapshot;
}

GeoSnapshot *geo_snapshot_ref(GeoSnapshot *snapshot) {
  return g_atomic_rc_box_acquire(snapshot);
}

static void snapshot_clear(gpointer memory) {
  GeoSnapshot *snapshot = memory;
  g_free(snapshot->data.primitives);
  g_free(snapshot->data.grid.radii);
  g_free(snapshot->data.grid.thetas);
  g_free(snapshot->name);
}

void geo_snapshot_unref(GeoSnapshot *snapshot) {
  g_atomic_rc_box_release_full(snapshot, snapshot_clear);
}

const GeoSnapshotData *geo_snapshot_data(const GeoSnapshot *snapshot) {
  return &snapshot->data;
}
