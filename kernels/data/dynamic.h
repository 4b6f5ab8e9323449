/* What the kernels of the dynamic tracer are told. It follows light in metrics that need have no symmetry. */
#pragma once

#include "kernels/data/scalar.h"
#include "kernels/data/tape.h"

typedef struct {
  const GeoInstruction *tape;
  const void *constants; /* in the rays' precision */
  int length;
  int spherical;      /* whether the formulas are singular on the axis */
  const char *source; /* the tape in C, in the host's memory, for a back end that can compile it */
  GeoScalar epoch;    /* the t that the kernels' times count from */
} GeoFormulasPlan;

/* The binary near a reference time, which is the epoch or, if that is later, the merger. */
typedef struct {
  GeoScalar masses[2], spins[2][3]; /* the spins are chi */
  GeoScalar final_mass, final_spin;
  GeoScalar separation, phase, angular_velocity; /* Peters's P, and Phi with its rate */
  GeoScalar decay;                               /* the share of P^4 that is lost in 1 M; 0 on a circle */
  GeoScalar epoch, merger;                       /* after the reference time */
} GeoBinaryPlan;

/* Each hole's mini-disk, and then the circumbinary disk. */
enum { GEO_CIRCUMBINARY = 2, GEO_BINARY_DISKS };

typedef struct {
  float inner[2];          /* M */
  float outer_share[2];    /* of the separation */
  float cavity[2];         /* the circumbinary disk's inner radius^4, and what each unit of P^4 adds */
  float outer, least_span; /* its outer radius is the greater of the first, and the second times its inner */
  float beaming;           /* for pictures */
  float pace[GEO_BINARY_DISKS], lead[GEO_BINARY_DISKS]; /* each pattern's time is lead + pace t */
} GeoBinaryDisks;

typedef struct {
  union {
    GeoFormulasPlan formulas;
    GeoBinaryPlan binary;
  };
  GeoBinaryDisks disks;
  int stationary;
  float screen_distance; /* where rays from the screen at infinity start; 0 for any other camera */
  float least_share;     /* of the tolerance, for rays that come in from far away */
  float energy_weight;   /* of the error in a photon's energy, against the others */
  float log_relaxed;     /* of the blueshift past which the tolerance is eased */
  float log_captured;    /* of the blueshift at which a ray is captured */
  float throat_radius;   /* within which it is captured too */
  float escape_radius;   /* a ray ends on the sky beyond this, */
  float escape_bend;     /* once about this many radians of bending are left */
} GeoDynamicPlan;
