/* A simulation's grid and snapshots, as the kernels read them. A grid is `rings` of cells in r, each with
 * rows in theta, each with columns in phi. Vectors have components along x1 = ln r, the grid's own x2, and
 * phi. */
#pragma once

/* Floats of a cell, which is read four at a time. All are in the simulation's units. */
enum {
  GEO_CELL_DENSITY,
  GEO_CELL_TEMPERATURE, /* of the electrons, over their rest energy */
  GEO_CELL_FIELD,       /* in the gas's frame */
  GEO_CELL_MAGNETISATION,
  GEO_CELL_VELOCITY,
  GEO_CELL_DIRECTION = GEO_CELL_VELOCITY + 3, /* B, as the snapshot has it */
  GEO_CELL_FLOATS = 12,
};

/* Floats of a place in the meridian plane. The grid's chart has one for each of some even steps in ln r and
 * theta; there the first two count rings and rows. Each row of cells has one too, where they are r and theta.
 */
enum { GEO_PLACE_RADIAL, GEO_PLACE_POLAR, GEO_PLACE_DTHETA_DX1, GEO_PLACE_DTHETA_DX2, GEO_PLACE_FLOATS };

/* A ring has one more row past each pole, and a row repeats its first column, so that no index need wrap. */
typedef struct {
  const float *cells;
  float time; /* after that of the frame's first */
} GeoGridInstant;

typedef struct {
  const float *chart;
  int radii, angles; /* of the chart, from edge to edge */
  float log2_inner, radii_per_octave;
  int rings, rows, columns;                /* without the extra ones */
  float first_azimuth, periods_per_radian; /* of column 0's centre; a period is a whole row */
  const GeoGridInstant *instants;
  int instant_count;
  float instants_per_time;          /* on average */
  float earliest_time, latest_time; /* outside which the gas stands still */
  float sigma_cut;
} GeoSampledGrid;

/* Makes a snapshot's cells from its primitives. */
typedef struct {
  const float *primitives, *centres;
  float *cells;
  int rows, columns;
  int half_turn;    /* in columns */
  int along_radius; /* whether the primitives' first components are along r, not x1 */
  float spin, adiabatic_index, r_low, r_high;
} GeoCellPass;
