/* Every spacetime, and every parameter of one besides spin and charge. doc/extending.md says how to add one.
 */
#pragma once

#include "kernels/api/geodesic-camera.h"

/* What callers may ask of a spacetime, in place of its name. */
enum {
  GEO_TRAIT_HORIZON = 1 << 0, /* a unit mass with circular orbits, and Kerr-Newman's horizons */
  GEO_TRAIT_SPIN = 1 << 1,
  GEO_TRAIT_CHARGE = 1 << 2,
  GEO_TRAIT_SEPARABLE = 1 << 3,       /* its geodesics obey Kerr-Newman's separated equations */
  GEO_TRAIT_INGOING_CHART = 1 << 4,   /* so cameras may cross the horizon */
  GEO_TRAIT_TWO_SIDED = 1 << 5,       /* r is a signed length l, through a throat of radius 1 */
  GEO_TRAIT_ULTRASTATIC = 1 << 6,     /* and spherical, so that one table of deflections holds every ray */
  GEO_TRAIT_LOG_AT_INFINITY = 1 << 7, /* its metric has a logarithm at u = 0, which needs shorter steps */
  GEO_TRAIT_GENERAL = 1 << 8,         /* it need have no symmetry, and has no Hamiltonian: see general.h */
  GEO_TRAIT_TWO_HOLES = 1 << 9,
};

// clang-format off
/* X(metric, name, traits, hooks, blurb). Its Hamiltonian is <name>_hamiltonian(), in metrics/<name>.h. The
 * hooks are a GeoSpacetimeHooks (class.h). */
#define GEO_SPACETIMES(X) \
  X(GEO_METRIC_KERR, kerr, \
    GEO_TRAIT_HORIZON | GEO_TRAIT_SPIN | GEO_TRAIT_CHARGE | GEO_TRAIT_SEPARABLE | GEO_TRAIT_INGOING_CHART, \
    geo_kerr_hooks, "Kerr-Newman: a black hole with spin and charge") \
  X(GEO_METRIC_JOHANNSEN, johannsen, GEO_TRAIT_HORIZON | GEO_TRAIT_SPIN, \
    geo_johannsen_hooks, "Johannsen's deviations from Kerr") \
  X(GEO_METRIC_ELLIS, ellis, GEO_TRAIT_TWO_SIDED | GEO_TRAIT_ULTRASTATIC, \
    geo_no_hooks, "The Ellis wormhole; lengths are in throat radii") \
  X(GEO_METRIC_WORMHOLE, wormhole, GEO_TRAIT_TWO_SIDED | GEO_TRAIT_ULTRASTATIC | GEO_TRAIT_LOG_AT_INFINITY, \
    geo_no_hooks, "A wormhole with a throat-length and a lensing-width; lengths are in throat radii")

/* Those without a Hamiltonian follow. */
#define GEO_ALL_SPACETIMES(X) GEO_SPACETIMES(X) \
  X(GEO_METRIC_FILE, file, GEO_TRAIT_GENERAL, geo_file_hooks, "Any metric, from the formulas in metric-location") \
  X(GEO_METRIC_BINARY, binary, GEO_TRAIT_GENERAL | GEO_TRAIT_TWO_HOLES, \
    geo_binary_hooks, "Two black holes in orbit, approximately")

/* X(metric, index in metric_parameters, property, FITS keyword, default, unit, minimum, maximum, blurb) */
#define GEO_SPACETIME_PARAMETERS(X) \
  X(GEO_METRIC_JOHANNSEN, GEO_ALPHA13, "alpha13", "ALPHA13", 0, "M^3", -100, 100, \
    "Deviation of metric=johannsen in A1, which sets the size of the shadow") \
  X(GEO_METRIC_JOHANNSEN, GEO_ALPHA22, "alpha22", "ALPHA22", 0, "M^2", -100, 100, \
    "Deviation of metric=johannsen in A2, which sets frame dragging") \
  X(GEO_METRIC_JOHANNSEN, GEO_ALPHA52, "alpha52", "ALPHA52", 0, "M^2", -100, 100, \
    "Deviation of metric=johannsen in A5, which sets radial lengths") \
  X(GEO_METRIC_JOHANNSEN, GEO_EPSILON3, "epsilon3", "EPSILON3", 0, "M^3", -100, 100, \
    "Deviation of metric=johannsen in Sigma, which moves orbits but not rays") \
  X(GEO_METRIC_WORMHOLE, GEO_THROAT_LENGTH, "throat-length", "THROATLN", 0.5, "throat radii", 0, 1000, \
    "Length 2a of the cylinder between the mouths of metric=wormhole") \
  X(GEO_METRIC_WORMHOLE, GEO_LENSING_WIDTH, "lensing-width", "LENSWID", 0.25, "throat radii", 0.001, 100, \
    "Width W over which each mouth of metric=wormhole flares out")
// clang-format on
