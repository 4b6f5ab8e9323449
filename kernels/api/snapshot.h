/* Snapshots of a GRMHD simulation: what a file reader hands to the renderer, and which a frame needs. */
#pragma once

#include "kernels/api/geodesic-camera.h"
#include "kernels/api/look.h"
#include "kernels/api/primitives.h"

#include <glib.h>

/* The most that one frame may read, and the most cells in each. */
#define GEO_MAX_SNAPSHOTS 512
#define GEO_MAX_CELLS (1 << 27)

typedef enum {
  GEO_GRID_MKS,  /* r = exp(x1), theta(x2) with x2 in (0, 1). Vectors have components along x1, x2, x3. */
  GEO_GRID_FMKS, /* the same, with theta(x1, x2) */
  GEO_GRID_TABULATED, /* the centres are listed. Vectors have components along r, theta, phi. */
} GeoGridKind;

/* Cell i of an axis has its centre at start + (i + 1/2) step. x3 is Kerr-Schild's phi in every kind: its
 * cells cover the circle or a whole fraction of it, and a single cell stands for an axisymmetric run. */
typedef struct {
  GeoGridKind kind;
  int cells[3];
  double start[3], step[3];               /* a tabulated grid has only the last of each */
  double hslope;                          /* MKS and FMKS */
  double mks_smooth, poly_xt, poly_alpha; /* FMKS */
  /* Tabulated: r[cells[0]] and theta[cells[0]][cells[1]], each rising. They are freed with g_free. */
  double *radii, *thetas;
} GeoGrid;

typedef struct {
  GeoGrid grid;
  double spin; /* NaN if the file does not say, and then the camera's is taken */
  double time; /* the simulation's, M */
  double adiabatic_index;
  float *primitives; /* [cells[0]][cells[1]][cells[2]][GEO_PRIMITIVES], freed with g_free */
} GeoSnapshotData;

/* It never changes, and any thread may make, share or drop one. */
typedef struct GeoSnapshot GeoSnapshot;

/* Whether there can be such a grid. Its tables are not looked at, so a reader can ask before it allocates. */
gboolean geo_grid_check_size(const int cells[3], GError **error);
/* Takes the data's arrays, even if it fails. It refuses an impossible grid, spin or index, and a cell that is
 * not finite or has a negative density or energy. `name` is for messages, which begin with it. */
GeoSnapshot *geo_snapshot_new(GeoSnapshotData *data, const char *name, GError **error);
GeoSnapshot *geo_snapshot_ref(GeoSnapshot *snapshot);
void geo_snapshot_unref(GeoSnapshot *snapshot);
const GeoSnapshotData *geo_snapshot_data(const GeoSnapshot *snapshot);

/* What a scene with disk=grmhd is given. The renderer refuses none at all, a spin that is not the camera's,
 * and grids that differ. It holds what it needs, so they may be dropped once the frame has been added. */
typedef struct {
  GeoSnapshot *const
      *snapshots; /* by rising time. The gas stands still before the first and after the last. */
  int count;
  double time_origin; /* the simulation's time at scene time 0 */
} GeoSimulation;

/* The scene times at which a frame looks at the gas. It needs the snapshots from the last one at or before
 * `earliest` to the first one at or after `latest`. */
void geo_scene_gas_times(const GeoCamera *camera, const GeoLook *look, double *earliest, double *latest);
