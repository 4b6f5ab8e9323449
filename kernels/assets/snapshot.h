#pragma once

#include "kernels/api/snapshot.h"

struct GeoSnapshot {
  GeoSnapshotData data;
  char *name;
  guint64 serial;    /* not 0, and never another snapshot's */
  guint64 grid_hash; /* the same for grids that are equal to the last bit */
};

/* Whether their cells lie in the same places, as far as single precision can tell. */
gboolean geo_snapshots_share_grid(const GeoSnapshot *first, const GeoSnapshot *second);
