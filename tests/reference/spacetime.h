/* Kerr-Newman in ingoing Kerr coordinates (v, r, theta, phi), which cross the horizon. The reference tracer
 * shares no code with the plugin, so that a fault in one cannot hide in the other. */
#pragma once

enum { V, R, THETA, PHI };

typedef struct {
  double a, q;
} Hole;

typedef struct {
  double at[4];
} Vector;

double outer_horizon(Hole hole);
double delta_at(Hole hole, double r);
Vector lower_index(Hole hole, Vector position, Vector vector);
double inner_product(Hole hole, Vector position, Vector first, Vector second);
/* Outside the horizon: ingoing minus Boyer-Lindquist coordinates. */
Vector ingoing_shift(Hole hole, double r);
/* The four-velocity of the equatorial circular orbit towards +phi; NaN where there is none. */
Vector circular_orbit(Hole hole, double r);
double innermost_stable_orbit(Hole hole);
