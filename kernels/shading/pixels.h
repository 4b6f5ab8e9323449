/* Writing a quad of developed pixels in the output's format. */
#pragma once

#include "kernels/lanes/quad.h"
#include "kernels/shading/film.h"

/* Roberts' R2 sequence, in (-1/2, 1/2): an even pattern with little low-frequency noise. */
GEO_FN real dither_at(whole column, whole row) {
  return to_real((whole)((bits)column * 0xc13fa9a9u + (bits)row * 0x91e10da5u)) * (1.0f / 4294967296.0f);
}

/* The offsets hold the half that rounds. */
GEO_FN bits quantise(const GeoFilm *film, int component, Triple colour, real dither) {
  const float *row = film->code[component];
  return (bits)to_whole(lesser(row[0] * colour.x + row[1] * colour.y + row[2] * colour.z +
                                   film->code_offset[component] + dither * film->dither,
                               film->largest_code));
}

GEO_FN void store_sample(const GeoPixels *pixels, int component, whole place, whole row, bits code,
                         mask which) {
  if (pixels->sample_bytes == 1)
    scatter_bytes(pixels->planes[component], row * pixels->strides[component] + place, code, which);
  else
    scatter_shorts((uint16_t *)pixels->planes[component], row * (pixels->strides[component] >> 1) + place,
                   code << pixels->shift, which);
}

GEO_FN void store_packed(const GeoPixels *pixels, whole column, whole row, const bits code[3], mask which) {
  uint32_t *words = (uint32_t *)pixels->planes[0];
  const whole start = row * (pixels->strides[0] >> 2);
  if (pixels->sample_bytes == 1) {
    scatter_bits(words, start + column, code[0] | code[1] << 8 | code[2] << 16 | 0xff000000u, which);
  } else {
    scatter_bits(words, start + 2 * column, code[0] | code[1] << 16, which);
    scatter_bits(words, start + 2 * column + 1, code[2] | 0xffff0000u, which);
  }
}

/* `left` and `top` are the quad's first column and row. */
GEO_LARGE_FN void store_quad(const GeoFrame *frame, whole left, whole top, const Triple light[QUAD_PARTS]) {
  const GeoFilm *film = &frame->film;
  const GeoPixels *pixels = &frame->pixels;
  real red[QUAD_PARTS], green[QUAD_PARTS], blue[QUAD_PARTS];
  FOR_EACH_PART (part) {
    const whole column = left + (quad_corner(part) & 1), row = top + (quad_corner(part) >> 1);
    const mask inside = (column < frame->width) & (row < frame->height);
    const Triple colour = expose_film(film, light[part]);
    const real dither = dither_at(column, row);
    if (pixels->layout == GEO_LAYOUT_YUV420) {
      const float weight =
          (quad_corner(part) & QUAD_ACROSS ? pixels->chroma_right : 1 - pixels->chroma_right) *
          (quad_corner(part) & QUAD_DOWN ? pixels->chroma_below : 1 - pixels->chroma_below);
      red[part] = weight * colour.x, green[part] = weight * colour.y, blue[part] = weight * colour.z;
      store_sample(pixels, 0, column, row, quantise(film, 0, colour, dither), inside);
      continue;
    }
    const bits code[3] = {quantise(film, 0, colour, dither), quantise(film, 1, colour, dither),
                          quantise(film, 2, colour, dither)};
    if (pixels->layout == GEO_LAYOUT_PACKED) {
      store_packed(pixels, column, row, code, inside);
    } else {
      UNROLLED
      for (int component = 0; component < 3; component++)
        store_sample(pixels, component, column, row, code[component], inside);
    }
  }
  if (pixels->layout != GEO_LAYOUT_YUV420)
    return;

  const Triple mean = triple(quad_sum(red), quad_sum(green), quad_sum(blue));
  const real dither = dither_at(left >> 1, top >> 1);
  const mask writes = (left < frame->width) & (top < frame->height) & (spread_whole(quad_corner(0)) == 0);
  UNROLLED
  for (int component = 1; component < 3; component++)
    store_sample(pixels, component, (left >> 1) * pixels->chroma_step, top >> 1,
                 quantise(film, component, mean, dither), writes);
}
