/* What a map of rays adds up to. */
#pragma once

#include "elements/writers/map_frame.h"
#include "kernels/api/sums.h"

/* All but the last are NaN without the INTENSITY plane, and leave out its unresolved rays. */
typedef struct {
  double stokes[GEO_STOKES_PARAMETERS]; /* I, Q, U and V in Jy; each is NaN without its plane */
  double centroid[2];                   /* Bardeen's alpha and beta, M; NaN for a dark frame */
  double edge;       /* the brightest pixel on the frame's border, over the brightest of all */
  gint64 unresolved; /* -1 if nothing in the map tells */
} GeoPhotometry;

/* The GeoRayPlane of each Stokes parameter. */
extern const int geo_stokes_planes[GEO_STOKES_PARAMETERS];

GeoSums geo_map_sums(const GeoMapFrame *frame);
/* This needs none of the frame's pixels. */
GeoPhotometry geo_map_photometry(const GeoMapFrame *frame, const GeoSums *sums);
