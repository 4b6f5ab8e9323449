/* Shades the records of one item of a chunk, with the stages that shade other tracers' rays. */
#pragma once

#include "kernels/stages/refine.h"
#include "kernels/stages/trace.h"

GEO_FN void shade_centres(const GeoFrame *frame, GeoFeatures features, vint number) {
  const WorkItem item = chunk_item(frame, number);
  trace_centres(frame, features, item.column, item.row, 4 * number, item.listed);
}

GEO_FN void shade_listed(const GeoFrame *frame, GeoFeatures features, vint number) {
  const WorkItem item = chunk_item(frame, number);
  const RefinedPixel pixel = {item.column, item.row, 4 * number, item.listed, frame->chunk.level, 1, 0};
  refine_pixel(frame, features, &pixel, frame->sampling.blurred);
}
