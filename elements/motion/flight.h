/* A geodesic, integrated once so that any point of it costs the same to reach.
 *
 * In Mino time the radial and the polar motion are independent, and the times, the azimuth and a gyroscope's
 * angle are each a sum of one integral over either. An orbit therefore needs just one period of each. */
#pragma once

#include "elements/motion/geodesic.h"

typedef struct GeoFlight GeoFlight;

typedef struct {
  GeoPosition position;
  double time, azimuth; /* in the geodesic's coordinates, counted from the start */
  double proper_time;   /* since the start */
  double du_dtau;       /* u' */
  double east, north;   /* L / sin(theta) and -p_theta */
  double precession;    /* Marck's angle */
  double momentum[3];   /* gamma v past the reference observer, where the motion is not separable */
} GeoFlightPoint;

GeoFlight *geo_flight_new(const GeoInitialConditions *initial, GError **error);
void geo_flight_free(GeoFlight *flight);

const GeoGeodesic *geo_flight_geodesic(const GeoFlight *flight);
/* The flight's clock is its proper time in M, stretched by `slowdown`. An orbit's length is infinite. */
double geo_flight_length(const GeoFlight *flight);
/* A flyby or plunge stands still before its start and after its end. */
GeoFlightPoint geo_flight_at(const GeoFlight *flight, double clock);
