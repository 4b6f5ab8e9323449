/* The host's side of the Hamiltonian integrator's plan. */
#pragma once

#include "kernels/api/look.h"
#include "kernels/data/frame.h"
#include "kernels/spacetime/spacetime.h"

#define GEO_ORBIT_NUMBERS ((GEO_ORBIT_STEPS + 1) * GEO_ORBIT_COLUMNS)

/* Everything but the table of orbits, for a frame whose optics, disk, medium and layout are planned. */
GeoHamiltonianPlan geo_plan_hamiltonian(const GeoCamera *camera, const GeoLook *look, const GeoFrame *frame);

/* Two parts of that, which the dynamic tracer's plan has too. */
GeoScalar geo_refining_tolerance(const GeoLook *look, double tolerance);
void geo_plan_orbit_span(GeoHamiltonianPlan *plan, double inner_u, double outer_u);

/* All that the table of orbits depends on. */
typedef struct {
  GeoSpacetime spacetime;
  double inner_u, outer_u;
  int ingoing_chart;
  int delay_has_logarithm; /* the integrator's delay includes 2 ln r, which the table takes out */
} GeoOrbitTableShape;

GeoOrbitTableShape geo_orbit_table_shape(const GeoSpacetime *spacetime, const GeoHamiltonianPlan *plan);
void geo_tabulate_orbits(const GeoOrbitTableShape *shape, double table[GEO_ORBIT_NUMBERS]);
