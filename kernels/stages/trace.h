/* A picture's first pass: one ray a pixel into linear light, and into the edge buffer. */
#pragma once

#include "kernels/film/exposure.h"
#include "kernels/film/layers.h"
#include "kernels/stages/edges.h"
#include "kernels/stages/sample.h"

GEO_FN vuint edge_word(const GeoFrame *frame, const Sample *sample) {
  const Vec3 light = vec3_scale(vec3_add(sample->disk, sample->sky), whole_exposure(frame));
  const real distance = sample->edge_distance;
  vint requested_level =
      vselect_int(distance < 1.5f, 3, vselect_int(distance < 5.0f, 2, vselect_int(distance < 12.0f, 1, 0)));
  /* A quad's one-sided differences would make a star that is barely a pixel wide twinkle. */
  if (frame->sky.star_variance < 1)
    requested_level =
        vselect_int((requested_level == 0) & ((sample->stars.x + sample->stars.z) * whole_exposure(frame) >
                                              vselect(distance < 40.0f, 0.0004f, 0.01f)),
                    1, requested_level);
  requested_level = vselect_int(sample->peak, PEAK_LEVEL | REQUEST_SPREADS, requested_level);
  return edge_component(light.x) | edge_component(light.y) << 8 | edge_component(light.z) << 16 |
         (vuint)sample->hit_id << HIT_ID_SHIFT | (vuint)requested_level << REQUESTED_LEVEL_SHIFT;
}

/* `record` is the number of the first ray, if rays are recorded. */
GEO_FN void trace_centres(const GeoFrame *frame, GeoFeatures features, vint left, vint top, vint record) {
  Sample sample[QUAD_PARTS];
  sample_pixel_centres(frame, features, left, top, record, true, sample);
  FOR_EACH_PART (part) {
    const vint column = left + (quad_corner(part) & 1), row = top + (quad_corner(part) >> 1);
    const mask inside = (column < frame->width) & (row < frame->height);
    store_layers(frame, column, row, sample[part].disk, vec3_add(sample[part].sky, sample[part].stars),
                 sample[part].shadow, inside);
    scatter_uint(frame->edge_buffer, row * frame->light.pitch + column, edge_word(frame, &sample[part]),
                 inside);
  }
}

GEO_FN void trace_quad(const GeoFrame *frame, GeoFeatures features, vint left, vint top) {
  trace_centres(frame, features, left, top, splat_int(0));
}
