/* Adaptive antialiasing: which pixels get more rays, and where those rays go.
 *
 * The first pass leaves a guide word for each pixel: its colour but for the stars, 8 bits a component, then 5
 * bits of signature and 3 of the level that it asks for itself. A pixel's level depends on those words alone.
 */
#pragma once

#include "kernels/shading/lattice.h"
#include "kernels/shading/light_image.h"
#include "kernels/shading/sample.h"

#define SIGNATURE_SHIFT 24
#define DEMAND_SHIFT 29
#define SMALL_FRAME_WIDTH 1000

GEO_FN bits guide_component(real light) {
  return (bits)to_whole(255.0f * root(saturate(light * recip(light + 0.8f))));
}

GEO_FN bits guide_of(const GeoFrame *frame, const Sample *sample) {
  const Triple light = scaled(plus(sample->disk, sample->sky), frame->film.exposure);
  const real distance = sample->edge_distance;
  whole demand =
      pick_whole(distance < 1.5f, 3, pick_whole(distance < 5.0f, 2, pick_whole(distance < 12.0f, 1, 0)));
  /* A quad's one-sided differences would make a star that is barely a pixel wide twinkle. */
  if (frame->sky.star_variance < 1)
    demand = pick_whole((demand == 0) & ((sample->stars.x + sample->stars.z) * frame->film.exposure >
                                         pick(distance < 40.0f, 0.0004f, 0.01f)),
                        1, demand);
  return guide_component(light.x) | guide_component(light.y) << 8 | guide_component(light.z) << 16 |
         (bits)sample->signature << SIGNATURE_SHIFT | (bits)demand << DEMAND_SHIFT;
}

/* The largest second difference of the three components: a slope alone needs no more rays. */
GEO_FN whole guide_curvature(bits before, bits here, bits after, whole largest) {
  UNROLLED
  for (int shift = 0; shift < 24; shift += 8) {
    const whole bend =
        (whole)(((before >> shift) & 255u) + ((after >> shift) & 255u) - 2u * ((here >> shift) & 255u));
    const whole size = pick_whole(bend < 0, -bend, bend);
    largest = pick_whole(size > largest, size, largest);
  }
  return largest;
}

/* 0 outside the frame. */
GEO_FN whole pixel_level(const GeoFrame *frame, whole column, whole row) {
  const GeoSampling *sampling = &frame->sampling;
  const mask inside = (column < frame->width) & (row < frame->height);
  if (sampling->min_level == sampling->max_level)
    return pick_whole(inside, sampling->min_level, 0);

  const int pitch = frame->light.pitch;
  const whole at = pick_whole(inside, row * pitch + column, 0);
  const bits here = fetch_bits(frame->guide, at);
  const bits left = fetch_bits(frame->guide, pick_whole(inside & (column > 0), at - 1, at));
  const bits right = fetch_bits(frame->guide, pick_whole(inside & (column < frame->width - 1), at + 1, at));
  const bits above = fetch_bits(frame->guide, pick_whole(inside & (row > 0), at - pitch, at));
  const bits below = fetch_bits(frame->guide, pick_whole(inside & (row < frame->height - 1), at + pitch, at));

  const whole bend = guide_curvature(above, here, below, guide_curvature(left, here, right, spread_whole(0)));
  const mask on_edge =
      ((((left ^ here) | (right ^ here) | (above ^ here) | (below ^ here)) >> SIGNATURE_SHIFT) & 31u) != 0u;
  const whole demand = (whole)(here >> DEMAND_SHIFT);
  /* In a small frame far more of the picture is detail on the scale of a pixel. */
  const int slight = frame->width < SMALL_FRAME_WIDTH ? 9 : 16, sharp = 3 * slight;
  whole level = pick_whole(on_edge & (bend > sharp), 3,
                           pick_whole(on_edge | (bend > sharp), 2, pick_whole(bend > slight, 1, 0)));
  level = pick_whole(demand > level, demand, level) + sampling->boost;
  level = pick_whole(level < sampling->min_level, sampling->min_level, level);
  return pick_whole(inside, pick_whole(level > sampling->max_level, sampling->max_level, level), 0);
}

/* Lays out quad number `index` of a pixel. `cell` holds that of the quad before. */
GEO_FN void place_quad(Quad *quad, whole column, whole row, int level, int index, int cell[2]) {
  const int before[2] = {cell[0], cell[1]};
  lattice_cell(level, index, cell);
  quad->moved_across = (float)(2 * (cell[0] - before[0])),
  quad->moved_down = (float)(2 * (cell[1] - before[1]));
  FOR_EACH_PART (part) {
    float offset[2];
    lattice_offset(level, cell, quad_corner(part), offset);
    quad->column[part] = to_real(column) + offset[0], quad->row[part] = to_real(row) + offset[1];
  }
}
