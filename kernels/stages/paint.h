/* From a plasma's I, Q and U to the light that the film develops. */
#pragma once

#include "kernels/camera/projection.h"
#include "kernels/film/false_colour.h"
#include "kernels/film/layers.h"
#include "kernels/film/ticks.h"

/* White is this many times the mean of I weighted by I^4. That is near the peak of a ring or a blurred spot,
 * but unlike the peak it does not jump as a thin ring passes from pixel to pixel. */
#define WHITE_OVER_MEAN 1.3

/* The sums are in doubles for their range, and in a fixed order. */
GEO_FN void find_white(const GeoWhitePass *pass, vint column, int row) {
  (void)row;
  const GeoLightImage *image = &pass->image;
  FOR_EACH_LANE (lane) {
    const ptrdiff_t x = LANE(column, lane);
    double weight = 0, moment = 0;
    if (pass->white && x == 0) {
      for (ptrdiff_t i = 0; i < image->width; i++)
        weight += pass->sums[2 * i], moment += pass->sums[2 * i + 1];
      *pass->white = weight > 0 ? (float)fmax(WHITE_OVER_MEAN * moment / weight, 1e-30) : 1;
    } else if (!pass->white && x < image->width) {
      for (ptrdiff_t y = 0; y < image->height; y++) {
        const double light = image->values[y * image->pitch + x], power = light * light * light * light;
        weight += power, moment += power * light;
      }
      pass->sums[2 * x] = weight, pass->sums[2 * x + 1] = moment;
    }
  }
}

GEO_FN void paint_pixel(const GeoFrame *frame, vint column, int row) {
  const GeoStokesPicture *picture = &frame->plasma.picture;
  const mask inside = column < frame->width;
  column = vselect_int(inside, column, frame->width - 1);
  const vint at = row * picture->stokes.pitch + column;
  const real across = to_real(column) + 0.5f;
  const float down = (float)row + 0.5f, *glow_scale = frame->film.glow_scale;
  const real intensity =
      enlarged_light(&picture->blurred, frame->projection == GEO_PROJECTION_EQUIRECTANGULAR,
                     across * glow_scale[0], down * glow_scale[1])
          .x;
  const float scale = 1 / (picture->metered_white ? *picture->metered_white : picture->white);
  Vec3 colour = vec3_scale(vec3(intensity, intensity, intensity), scale);
  if (picture->exposure > 0)
    colour = false_colour(colour.x * picture->exposure);
  if (picture->tick_spacing > 0)
    colour = draw_tick(frame, scale * picture->exposure, colour, across, splat(down));
  /* A dome master is black outside its circle. */
  mask in_view;
  look_direction(frame, GEO_ALL_FEATURES, 0, across, splat(down), &in_view);
  const Vec3 black = vec3(0.0f, 0.0f, 0.0f);
  store_layers(frame, column, splat_int(row), vec3_select(in_view, colour, black), black,
               gather(plane_of(&picture->stokes, GEO_STOKES_IMAGE_PLANES - 1), at), inside);
}
