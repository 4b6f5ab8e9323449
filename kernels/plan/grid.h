/* Where a simulation's cells are, and the chart that finds the cell at a place. */
#pragma once

#include "kernels/api/snapshot.h"
#include "kernels/data/grid.h"

gboolean geo_grid_check(const GeoGrid *grid, GError **error);

/* Ring i has its centre at i, so the grid runs from -1/2 to cells[0] - 1/2. */
double geo_grid_radius(const GeoGrid *grid, double ring);
/* The shape of the part within this radius, with no pointers or times. */
GeoSampledGrid geo_grid_plan(const GeoGrid *grid, double outer);
/* These two write GEO_PLACE_FLOATS for each of the plan's radii and angles, and each of its rings and rows.
 */
void geo_grid_chart(const GeoGrid *grid, const GeoSampledGrid *plan, float *chart);
void geo_grid_centres(const GeoGrid *grid, const GeoSampledGrid *plan, float *centres);
