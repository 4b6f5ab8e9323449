/* The layouts in which simulation codes write their snapshots. */
#pragma once

#include "elements/readers/hdf5_file.h"
#include "kernels/api/snapshot.h"

typedef struct {
  gboolean (*recognises)(GeoHdf5 *file);
  /* Sets all but the arrays. It leaves the spin and the adiabatic index as they are if the file has none. */
  void (*read_header)(GeoHdf5 *file, GeoSnapshotData *data);
  /* Fills the primitives, which have been allocated, and so have the tables of a tabulated grid. */
  void (*read_cells)(GeoHdf5 *file, GeoSnapshotData *data);
  /* If set, it knows the run's other outputs, which a film passes over. */
  gboolean (*is_other_output)(GeoHdf5 *file);
} GeoSnapshotFormat;

extern const GeoSnapshotFormat geo_iharm_format, geo_kharma_format, geo_koral_format, geo_athena_format;

static inline float *geo_snapshot_cell(const GeoSnapshotData *data, gsize i, gsize j, gsize k) {
  return data->primitives + ((i * data->grid.cells[1] + j) * data->grid.cells[2] + k) * GEO_PRIMITIVES;
}

/* For an MKS grid whose x2 ran from 0 to pi in the file, once its cells have been read. */
void geo_snapshot_rescale_x2(GeoSnapshotData *data);
/* The cells, time and adiabatic index, which iharm and KORAL keep under the same names. */
void geo_iharm_read_common_header(GeoHdf5 *file, GeoSnapshotData *data);
