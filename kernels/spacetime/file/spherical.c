#include "kernels/spacetime/file/spherical.h"

#include "kernels/spacetime/expression/notation.h"

#include <string.h>

typedef struct {
  GeoTerm r, theta, phi, sin_theta, cos_theta, sin_phi, cos_phi;
} Spherical;

static Spherical spherical_of(GeoGraph *graph) {
  const GeoTerm x = geo_graph_input(graph, GEO_IN_X), y = geo_graph_input(graph, GEO_IN_Y),
                z = geo_graph_input(graph, GEO_IN_Z);
  const GeoTerm across2 = ADD(TIMES(x, x), TIMES(y, y)), across = APPLY(SQRT, across2, 0),
                r = APPLY(SQRT, ADD(across2, TIMES(z, z)), 0);
  Spherical place = {r};
  place.theta = APPLY(ATAN2, across, z), place.phi = APPLY(ATAN2, y, x);
  place.sin_theta = OVER(across, r), place.cos_theta = OVER(z, r);
  place.sin_phi = OVER(y, across), place.cos_phi = OVER(x, across);
  return place;
}

void geo_spherical_coordinates(GeoGraph *graph, GeoTerm coordinates[3]) {
  const Spherical place = spherical_of(graph);
  coordinates[0] = place.r, coordinates[1] = place.theta, coordinates[2] = place.phi;
  geo_graph_replace(graph, APPLY(SIN, place.theta, 0), place.sin_theta);
  geo_graph_replace(graph, APPLY(COS, place.theta, 0), place.cos_theta);
  geo_graph_replace(graph, APPLY(SIN, place.phi, 0), place.sin_phi);
  geo_graph_replace(graph, APPLY(COS, place.phi, 0), place.cos_phi);
  /* This difference would cancel beside the axis. */
  geo_graph_replace(graph, ADD(GEO_ONE, -TIMES(place.cos_theta, place.cos_theta)),
                    TIMES(place.sin_theta, place.sin_theta));
}

void geo_spherical_to_unit_axes(GeoGraph *graph, GeoTerm components[4][4], GeoTerm axes[3][3]) {
  const Spherical at = spherical_of(graph);
  const GeoTerm radial[4] = {GEO_ONE, GEO_ONE, at.r, at.r},
                polar[4] = {GEO_ONE, GEO_ONE, GEO_ONE, at.sin_theta};
  for (int i = 0; i < 4; i++)
    for (int j = i; j < 4; j++) {
      const GeoTerm part = geo_graph_cancel(graph, components[i][j], TIMES(polar[i], polar[j]));
      components[i][j] = components[j][i] = geo_graph_cancel(graph, part, TIMES(radial[i], radial[j]));
    }
  const GeoTerm unit[3][3] = {
      {OVER(geo_graph_input(graph, GEO_IN_X), at.r), OVER(geo_graph_input(graph, GEO_IN_Y), at.r),
       at.cos_theta},
      {TIMES(at.cos_theta, at.cos_phi), TIMES(at.cos_theta, at.sin_phi), -at.sin_theta},
      {-at.sin_phi, at.cos_phi, GEO_ZERO}};
  memcpy(axes, unit, sizeof unit);
}
