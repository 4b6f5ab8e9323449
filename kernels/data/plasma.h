/* What the kernels know of a hot plasma, worked out on the host by plan/plasma.c. Its light is in units of
 * the Rayleigh-Jeans intensity at the electron's rest energy, 2 m_e nu^2. */
#pragma once

#include "kernels/data/film.h"
#include "kernels/data/grid.h"

/* Densities and temperatures are those at r = 1. */
typedef struct {
  float density_index, temperature, temperature_index;
  float thickness;
  float rotation, infall, isco;
  float toroidal, vertical; /* the field's direction */
  float flare_density, flare_temperature, flare_size;
  float flare_orbit, flare_azimuth, flare_rate; /* in Kerr-Schild coordinates, at the plasma's time 0 */
} GeoRiaf;

/* I, Q, U, and the share of each pixel through which the horizon is seen. */
#define GEO_STOKES_IMAGE_PLANES 4

/* Stokes I, Q and U of a picture, and how they become its colours. */
typedef struct {
  GeoLightImage stokes, blurred; /* the second has only I, Q and U */
  int ray;                       /* which of each pixel's rays is being traced */
  int ring_level;                /* pixels on the photon ring have 4^this rays */
  float white;                   /* the light that is shown as white, unless it is metered */
  const float *metered_white;
  float exposure;     /* before the colour scale; 0 for grey light */
  float tick_spacing; /* in pixels; 0 for none */
} GeoStokesPicture;

/* Each of a pixel's rays is traced into an image of its own. */
typedef struct {
  GeoLightImage first;
  int images;
} GeoRaysPass;

/* Finds a picture's white in two passes: the sums of each column, and then of those. */
typedef struct {
  GeoLightImage image;
  double *sums; /* two for each column */
  float *white; /* NULL in the first pass */
} GeoWhitePass;

typedef struct {
  int kind;           /* its value of `disk`, or 0 */
  float inner, outer; /* radii between which there is gas */

  /* For a unit of the gas's density and field, at the observed frequency nu: n e^2 M / (m_e c nu), and the
   * cyclotron frequency over nu. */
  float plasma_depth, cyclotron_ratio;
  float photon_temperature; /* h nu, over the electron's rest energy */

  int slow_light;
  float time; /* the plasma's, at the epoch in slow light and otherwise at the frame's own time */

  /* A step's most cells, its least and most length as a share of the radius, and the depth that shortens it.
   */
  float step_cells, least_step, longest_step, step_depth;

  GeoRiaf riaf;
  GeoSampledGrid grid;
  GeoStokesPicture picture;
} GeoPlasma;
