/* sin theta at a node of the tracer that is being compiled. Beside the axis, a PathPoint's has lost its
 * digits, since it comes from cos theta. */
#pragma once

#include "kernels/geodesic/tracer.h"

GEO_FN real segment_off_axis(const Segment *segment, const SegmentNode *node) {
#if GEO_TRACER == GEO_TRACER_KERR
  const real x = series_value(&segment->n.x, node->along), y = series_value(&segment->n.y, node->along);
#else
  (void)segment;
  const real x = node->y.of[AT_X], y = node->y.of[AT_Y];
#endif
  return vsqrt(x * x + y * y);
}
