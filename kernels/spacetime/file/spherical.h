/* Flat spherical coordinates, as expressions in x, y and z. */
#pragma once

#include "kernels/spacetime/expression/graph.h"

/* r, theta and phi. From then on the sines and cosines of the two angles are algebraic. */
void geo_spherical_coordinates(GeoGraph *graph, GeoTerm coordinates[3]);

/* Restates components by t, r, theta and phi on the flat unit vectors along r, theta and phi, and gives
 * those in x, y and z. A metric that is regular on the axis is then finite there. */
void geo_spherical_to_unit_axes(GeoGraph *graph, GeoTerm components[4][4], GeoTerm axes[3][3]);
