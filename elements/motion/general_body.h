/* A freely falling body in a spacetime with no symmetry, which is followed by Hamilton's equations. */
#pragma once

#include "elements/motion/geodesic.h"
#include "elements/motion/ode.h"

/* Its state. The times count from the start, and the momentum is covariant, for a unit mass. */
enum {
  GEO_BODY_TIME,
  GEO_BODY_PLACE,
  GEO_BODY_MOMENTUM = GEO_BODY_PLACE + 3,
  GEO_BODY_PROPER_TIME = GEO_BODY_MOMENTUM + 3
};

void geo_body_flow(const GeoInitialConditions *initial, const double state[GEO_ODE_SIZE],
                   double flow[GEO_FLOW_OUTPUTS]);
/* For a GeoOdeSolution whose system starts with the GeoInitialConditions. Rates are by the flight's clock. */
void geo_body_rates(gconstpointer system, const double state[GEO_ODE_SIZE], double rates[GEO_ODE_SIZE]);

double geo_body_radius(const double state[GEO_ODE_SIZE]);
/* r dr/dt */
double geo_body_outflow(const GeoInitialConditions *initial, const double state[GEO_ODE_SIZE]);
double geo_body_lapse(const GeoInitialConditions *initial, const double state[GEO_ODE_SIZE]);
/* Whether it is about at a horizon: just short of one that the coordinates do not cross, or just within one
 * that they do. */
gboolean geo_body_is_at_horizon(const GeoInitialConditions *initial, const double state[GEO_ODE_SIZE]);

/* Sets off towards the heading with this size of (p_theta, p_phi / sin(theta)): inwards with this energy, or
 * if that is 0 with no radial velocity. Gives the least energy that it can have, or NaN if it must fall. */
double geo_body_launch(const GeoInitialConditions *initial, double tangential_momentum, double energy,
                       double state[GEO_ODE_SIZE]);
