/* A picture's first pass: one ray a pixel into linear light, and into the edge buffer. */
#pragma once

#include "kernels/film/exposure.h"
#include "kernels/film/layers.h"
#include "kernels/stages/edges.h"
#include "kernels/stages/sample.h"

GEO_FN vint requested_level_of(const GeoFrame *frame, const Sample *sample) {
  const real distance = sample->edge_distance - frame->sampling.ring_sweep;
  vint requested_level =
      vselect_int(distance < 1.0f, 3, vselect_int(distance < 3.0f, 2, vselect_int(distance < 6.0f, 1, 0)));
  /* A quad's one-sided differences would make a star that is barely a pixel wide twinkle. */
  if (frame->sky.star_variance < 1)
    requested_level =
        vselect_int((requested_level == 0) & ((sample->stars.x + sample->stars.z) * whole_exposure(frame) >
                                              vselect(distance < 40.0f, 0.0004f, 0.01f)),
                    1, requested_level);
  return requested_level;
}

/* `record` is the number of the first ray, if rays are recorded. */
GEO_FN void trace_centres(const GeoFrame *frame, GeoFeatures features, vint left, vint top, vint record,
                          mask active) {
  Sample sample[QUAD_PARTS];
  sample_pixel_centres(frame, features, left, top, record, active, true, sample);
  FOR_EACH_PART (part) {
    const vint column = left + (quad_corner(part) & 1), row = top + (quad_corner(part) >> 1);
    const mask inside = active & (column < frame->width) & (row < frame->height);
    store_layers(frame, column, row, sample[part].disk, vec3_add(sample[part].sky, sample[part].stars),
                 sample[part].shadow, inside);
    scatter_uint(frame->edge_buffer, row * frame->light.pitch + column,
                 edge_word(frame, &sample[part], requested_level_of(frame, &sample[part])), inside);
  }
}

GEO_FN void trace_quad(const GeoFrame *frame, GeoFeatures features, vint left, vint top) {
  const mask traced = is_traced(frame, clamp_index(left, splat_int(frame->width - 1)),
                                clamp_index(top, splat_int(frame->height - 1)));
  if (quad_any(traced))
    trace_centres(frame, features, left, top, splat_int(0), traced);
}
