/* The lens of a picture: where its rays end, as a smooth function of the place in the frame.
 *
 * Rays are traced at the nodes of a coarse grid. A cell is 3 by 3 nodes, with polynomials fitted to them. Its
 * pixels are shaded from those if the fit is good, and otherwise they are traced. */
#pragma once

#include <stdint.h>

#define GEO_CELL_SIDE (2 * GEO_NODE_SPACING)
#define GEO_NODE_SPACING 4
#define GEO_CELL_LAYERS 3

/* The terms 1, x, y, x^2, xy, y^2, x^2 y and x y^2, where x and y run from -1 to 1 over the cell. */
#define GEO_PATCH_TERMS 8

typedef struct __attribute__((aligned(16))) {
  float of[GEO_PATCH_TERMS];
} GeoPatch;

/* One image of the thin disk. */
typedef struct {
  GeoPatch log2_radius, azimuth, redshift, angular_velocity, cos_emission_angle, delay;
} GeoCellLayer;

typedef struct __attribute__((aligned(16))) {
  float direction[3], last_lod;
  float light[3]; /* its flux in red, green and blue, as the camera sees it */
} GeoCellStar;

#define GEO_UNLISTED_STARS (-1)

typedef struct __attribute__((aligned(16))) {
  int32_t status; /* of its rays, which is RAY_ABSORBED behind an opaque disk */
  int32_t order;  /* their equatorial crossings */
  /* A byte for each layer, from the front: 128, plus twice its order, plus 1 if it is seen from above. */
  uint32_t layers;
  int32_t stars;      /* GEO_UNLISTED_STARS if there are too many, and each pixel must search for its own */
  int32_t padding[4]; /* keeps each patch within one sector of a GPU's cache */
} GeoCellHeader;

typedef struct {
  GeoCellHeader header;
  GeoPatch sky[3], sky_shift;
  GeoPatch trail[3]; /* the change in `sky` since the instant before */
  GeoCellLayer layers[GEO_CELL_LAYERS];
} GeoCell;

/* A frame is taken in bands of cells, and with an open shutter in a pass for each instant. */
typedef struct {
  uint32_t *traced; /* for each cell of the frame, 0 unless its pixels need rays; NULL if there is no lens */
  GeoCell *cells;   /* of the band */
  GeoCellStar *stars; /* a list for each of them */
  int star_capacity;
  int across;
  int may_refine; /* the sky or the disk has sharp edges, so that pixels of any cell may ask for more rays */
  int first_row, rows; /* of the band */
  int pass, passes;
  const float *earlier_records; /* the nodes at the instant before */
} GeoLens;

static inline int geo_cells_in(int pixels) {
  return (pixels + GEO_CELL_SIDE - 1) / GEO_CELL_SIDE;
}
