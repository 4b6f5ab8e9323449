/* The flights of flight.h in a spacetime with no symmetry. Nothing is conserved, so the camera is aimed by
 * trial, and an orbit is integrated for as far as it is flown. */
#pragma once

#include "elements/motion/flight.h"

typedef struct GeoGeneralFlight GeoGeneralFlight;

/* For a geodesic that has only its initial conditions. It gets its tangential momentum. */
GeoGeneralFlight *geo_general_flight_new(GeoGeodesic *geodesic, double *length, GError **error);
void geo_general_flight_free(GeoGeneralFlight *flight);
/* An orbit that falls in stands still from then on. */
GeoFlightPoint geo_general_flight_at(GeoGeneralFlight *flight, double clock);
