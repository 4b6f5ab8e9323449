/* Makes a wormhole's table of sweeps from its metric, on the host. */
#pragma once

#include "kernels/backend.h"
#include "kernels/general/geometry.h"

/* What is kept from frame to frame. */
typedef struct {
  GeoBlock table;
  GeoGeometry flare; /* what it was made for */
} GeoSweeps;

void geo_tabulate_sweeps(const GeoGeometry *geometry, float table[GEO_SWEEP_ENTRIES]);
/* Makes the table again only if the shape of the mouths has changed. */
GeoWormhole geo_sweeps_plan(GeoSweeps *sweeps, GeoBackend *backend, const GeoGeometry *geometry);
/* How a tabulated ray is told the signed l: the same within the throat, and beyond a mouth grown by rho. */
double geo_sweep_place(const GeoGeometry *geometry, double place);
