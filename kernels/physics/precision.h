/* The frame's optics in the precision that is being compiled. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

#ifdef GEO_DOUBLE
typedef GeoWideViewpoint Viewpoint;
typedef GeoWideSpacetime Spacetime;
#define OPTICS(frame) (&(frame)->wide_optics)
#else
typedef GeoViewpoint Viewpoint;
typedef GeoSpacetime Spacetime;
#define OPTICS(frame) (&(frame)->optics)
#endif

/* Viewpoint number `index` of a frame that has several. */
GEO_FN const Viewpoint *viewpoint_at(const GeoFrame *frame, int index) {
  return (const Viewpoint *)frame->viewpoints + index;
}
