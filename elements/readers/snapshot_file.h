/* Snapshots of iharm3d, KHARMA, KORAL and Athena++. Errors begin with the file's name. Reading stops with
 * GEO_ERROR_INTERRUPTED once *cancelled is set. */
#pragma once

#include "kernels/api/snapshot.h"

/* What a file's header tells. */
typedef struct {
  char *path;
  double time;   /* the simulation's, M */
  guint64 bytes; /* that its cells take in memory */
} GeoSnapshotFile;

/* The GeoSnapshotFile that `location` is, or those in that folder by rising time. There is at least one. */
GArray *geo_snapshot_files_list(const char *location, const int *cancelled, GError **error);

/* `adiabatic_index` is for a file that records none. */
GeoSnapshot *geo_snapshot_file_read(const GeoSnapshotFile *listed, double adiabatic_index,
                                    const int *cancelled, GError **error);
