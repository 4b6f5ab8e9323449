/* From linear light and its glow to the output. */
#pragma once

#include "kernels/camera/projection.h"
#include "kernels/film/exposure.h"
#include "kernels/film/false_colour.h"
#include "kernels/film/light_image.h"
#include "kernels/film/pixels.h"

GEO_FN void store_light_map(const GeoFrame *frame, vint column, vint row, Vec3 picture, mask active) {
  const vint from = vselect_int(active, row * frame->light.pitch + column, 0),
             to = row * (frame->pixels.strides[0] / 4) + column;
  UNROLLED
  for (int plane = 0; plane < GEO_LIGHT_PLANES; plane++) {
    real value = plane == 0   ? picture.x
                 : plane == 1 ? picture.y
                 : plane == 2 ? picture.z
                              : gather(plane_of(&frame->light, plane), from);
    if (plane != GEO_PLANE_SHADOW)
      value = vmin(value * frame->film.exposure, 3e38f);
    scatter((float *)frame->pixels.planes[plane], to, value, active);
  }
}

/* All lanes have the same `top`. */
GEO_FN void develop_quad(const GeoFrame *frame, GeoFeatures features, vint left, vint top) {
  Vec3 light[QUAD_PARTS];
  FOR_EACH_PART (part) {
    const vint column = left + (quad_corner(part) & 1), row = top + (quad_corner(part) >> 1);
    const vint x = vselect_int(column < frame->width, column, frame->width - 1),
               y = vselect_int(row < frame->height, row, frame->height - 1);
    const Run columns = run_at(x);
    light[part] = load_light_run(&frame->light, &columns, LANE(y, 0));
    if (frame->film.bloom > 0) {
      const Vec3 glow = enlarged_light(&frame->glow, frame->projection == GEO_PROJECTION_EQUIRECTANGULAR,
                                       (to_real(x) + 0.5f) * frame->film.glow_scale[0],
                                       ((float)LANE(y, 0) + 0.5f) * frame->film.glow_scale[1]);
      const Vec3 glowing = vec3_add(vec3_scale(light[part], frame->film.unscattered), glow);
      /* A dome master is black outside its circle. */
      mask in_view = MASK_ALL;
      if (frame->projection == GEO_PROJECTION_FISHEYE)
        look_direction(frame, features, 0, to_real(x) + 0.5f, to_real(y) + 0.5f, &in_view);
      light[part] = vec3_select(in_view, glowing, light[part]);
    }
    if (frame->pixels.layout == GEO_LAYOUT_LIGHT_MAP)
      store_light_map(frame, x, y, light[part], (x == column) & (y == row));
    else if (frame->film.false_colour > 0)
      light[part] = false_colour(light[part].x * frame->film.false_colour);
    else
      light[part] = vec3_scale(light[part], metered_gain(frame));
  }
  if (frame->pixels.layout != GEO_LAYOUT_LIGHT_MAP)
    store_quad(frame, features, left, top, light);
}
