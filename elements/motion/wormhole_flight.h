/* The flights of flight.h in a wormhole. It does not pull, so the camera keeps its speed, and stays in one
 * plane through the centre. */
#pragma once

#include "elements/motion/flight.h"
#include "elements/motion/ode.h"

/* For a geodesic that has only its initial conditions, and outlives the solution. It gets its constants.
 * Clear the solution either way. */
gboolean geo_wormhole_flight_plan(GeoGeodesic *geodesic, GeoOdeSolution *solution, double *length,
                                  GError **error);
GeoFlightPoint geo_wormhole_flight_at(const GeoGeodesic *geodesic, const GeoOdeSolution *solution,
                                      double clock);
