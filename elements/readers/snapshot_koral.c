/* KORAL's HDF5 output, "KORALv2". It lists its cells' centres, so the run may have used any coordinates. */
#include "elements/readers/snapshot_formats.h"

#include <math.h>

/* Of a float. */
#define ROUNDING 1e-6

static gboolean recognises(GeoHdf5 *file) {
  return geo_hdf5_has(file, "quants") || geo_hdf5_has(file, "header/metric_out");
}

static void read_header(GeoHdf5 *file, GeoSnapshotData *data) {
  geo_iharm_read_common_header(file, data);
  data->grid.kind = GEO_GRID_TABULATED;
  data->spin = geo_hdf5_number(file, "header/bhspin");
  g_autofree char *metric = geo_hdf5_text(file, "header/metric_out");
  if (!g_str_equal(metric, "KS"))
    GEO_HDF5_REFUSE(file,
                    "its header/metric_out is '%.40s', but only KS can be read: set KORAL's OUTCOORDS2 to "
                    "KSCOORDS",
                    metric);
}

static void read_shell(GeoHdf5 *file, const GeoGrid *grid, const char *name, gsize i, float *shell) {
  if (i == 0)
    geo_hdf5_expect(file, name, (GeoHdf5Shape){3, {grid->cells[0], grid->cells[1], grid->cells[2]}});
  geo_hdf5_slice(file, name, &i, 1, shell);
}

static void read_cells(GeoHdf5 *file, GeoSnapshotData *data) {
  static const char *const names[GEO_PRIMITIVES] = {"quants/rho", "quants/uint", "quants/U1", "quants/U2",
                                                    "quants/U3",  "quants/B1",   "quants/B2", "quants/B3"};
  GeoGrid *grid = &data->grid;
  const gsize rows = grid->cells[1], columns = grid->cells[2];
  g_autofree float *shell = geo_hdf5_allocate(file, rows * columns, sizeof(float));
  for (gsize i = 0; i < (gsize)grid->cells[0] && geo_hdf5_is_sound(file); i++) {
    read_shell(file, grid, "grid_out/r", i, shell);
    grid->radii[i] = shell[0];
    if (fabs(shell[rows / 2 * columns] / shell[0] - 1.0) > ROUNDING)
      GEO_HDF5_REFUSE(file, "grid_out/r changes with theta, but the cells must lie on spheres");
    read_shell(file, grid, "grid_out/th", i, shell);
    for (gsize j = 0; j < rows; j++)
      grid->thetas[i * rows + j] = shell[j * columns];
    for (int p = 0; p < GEO_PRIMITIVES; p++) {
      read_shell(file, grid, names[p], i, shell);
      float *to = geo_snapshot_cell(data, i, 0, 0) + p;
      for (gsize cell = 0; cell < rows * columns; cell++)
        to[cell * GEO_PRIMITIVES] = shell[cell];
    }
  }
}

const GeoSnapshotFormat geo_koral_format = {recognises, read_header, read_cells};
