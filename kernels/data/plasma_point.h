/* What a ray and a plasma tell each other, in Kerr-Schild coordinates. */
#pragma once

#include "kernels/lanes/lanes.h"

typedef struct {
  real radius, cos_theta, sin_theta, azimuth;
  real time; /* the plasma's */
} PlasmaPlace;

typedef struct {
  real density, field; /* in the units of GeoPlasma */
  real temperature;    /* of the electrons, over their rest energy */
  /* Contravariant, along r, theta and phi: gamma v past the normal observer, and the field's direction for
   * it. */
  Vec3 velocity, direction;
  /* There is gas only where both are positive. Each passes smoothly through zero; the second is about the
   * distance to an edge, as a share of the radius. */
  real cut, edge;
  Vec3 cells; /* how many of its finest details a unit of ln r, of theta and of phi sin(theta) holds */
} Plasma;
