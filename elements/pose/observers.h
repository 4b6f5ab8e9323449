/* The standard observers, and how coordinates look to them. */
#pragma once

#include "elements/pose/lorentz.h"
#include "kernels/spacetime/general.h"

typedef struct {
  GeoSpacetime spacetime;
  double r, theta;
  double phi, time; /* which only a general spacetime depends on */
} GeoPosition;

GeoPosition geo_kerr_position(GeoKerrNewman hole, double r, double theta);

/* In such a spacetime, the normal observer stands in for the ZAMO. */
bool geo_position_is_general(GeoPosition position);
gboolean geo_position_normal_frame(GeoPosition position, GeoNormalFrame *frame, GError **error);
/* A radius outside which that observer exists in every direction at t = 0, found roughly. */
double geo_general_hovering_limit(const GeoSpacetime *spacetime);

/* -INFINITY in a wormhole, as is the static limit. */
double geo_position_horizon(GeoPosition position);

bool geo_position_is_outside(GeoPosition position);
/* The outer edge of the ergosphere at this position's theta. */
double geo_position_static_limit(GeoPosition position);

/* On the ZAMO's axes. They exist outside the horizon, and outside the ergosphere. */
GeoLorentz geo_position_free_faller(GeoPosition position);
GeoLorentz geo_position_static_observer(GeoPosition position);

/* From a vector's (t, r, theta, phi) components to (time, forward, right, up): the ZAMO's for Boyer-Lindquist
 * coordinates, and the free-faller's for Kerr-Newman's ingoing ones. */
void geo_position_measure(GeoPosition position, GeoCoordinates coordinates, const double vector[4],
                          double local[4]);

/* The axes of a camera that may cross the horizon, given and returned on the free-faller's. Boosting the
 * ZAMO's axes and boosting the free-faller's differ by a Wigner rotation, which stays finite at the horizon.
 * The result is the first beyond the radius `handover`, and eases into the second by the horizon. */
GeoLorentz geo_position_crossing_axes(GeoPosition position, GeoLorentz motion, double handover);
/* The usual `handover`. */
double geo_kerr_handover_radius(GeoKerrNewman hole);
