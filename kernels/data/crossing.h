/* Which crossing of the equatorial plane a map describes, where the disk is transparent. */
#pragma once

#include <limits.h>

#define GEO_OPAQUE_DISK (-1)
/* No ray has this one, so each goes on to its end. */
#define GEO_PAST_ALL_CROSSINGS INT_MAX

/* Rays are then traced in double precision, since a crossing may lie right beside the horizon. */
typedef struct {
  int number;                        /* from the camera, or GEO_OPAQUE_DISK */
  double isco_u;                     /* gas plunges inside this 1/r ... */
  double isco_energy, isco_momentum; /* ... with this E and L */
} GeoCrossing;

/* A constant false in single precision. */
#define frame_chooses_crossing(frame) (GEO_DOUBLE && (frame)->crossing.number != GEO_OPAQUE_DISK)
