/* Ticks along the electric vector of polarised light, as the Event Horizon Telescope's pictures have them. */
#pragma once

#include "kernels/film/light_image.h"

/* A tick has its whole length at this degree of polarisation, and otherwise goes as the degree's square root.
 */
#define LONGEST_TICK_DEGREE 0.5f
/* It fades in between these shares of white, so that none pops up in a film. */
#define FAINTEST_TICK 0.04f
#define SOLID_TICK 0.08f

/* The mean over the middle of a tick's square, whose side is `spacing` pixels across and `tall` down. */
GEO_FN Vec3 stokes_round(const GeoFrame *frame, real across, real down, float spacing, float tall) {
  const GeoLightImage *image = &frame->plasma.picture.blurred;
  Vec3 sum = vec3(0.0f, 0.0f, 0.0f);
  ROLLED
  for (int i = 0; i < 9; i++) {
    const int left = i % 3 - 1, above = i / 3 - 1;
    const vint column = to_int((across + 0.2f * spacing * (float)left) * frame->film.glow_scale[0]),
               row = to_int((down + 0.2f * tall * (float)above) * frame->film.glow_scale[1]);
    sum = vec3_add(sum, load_light(image, 0, clamp_index(column, splat_int(image->width - 1)),
                                   clamp_index(row, splat_int(image->height - 1))));
  }
  return vec3_scale(sum, 1.0f / 9);
}

/* `scale` takes the picture's I to shares of white. A dark rim keeps a tick visible on the brightest colours.
 */
GEO_FN Vec3 draw_tick(const GeoFrame *frame, float scale, Vec3 colour, real across, real down) {
  const float spacing = frame->plasma.picture.tick_spacing;
  const float tall = spacing * frame->optics.pixel_scale / frame->optics.row_scale;
  /* Whole squares span the width, and their rows are centred. */
  const float rows = floorf((float)frame->height / tall + 0.5f);
  const real x = across / spacing, y = (down - 0.5f * (float)frame->height) / tall + 0.5f * rows;
  const real left = vfloor(x) + 0.5f - x, up = vfloor(y) + 0.5f - y; /* from the tick's middle, in spacings */
  const Vec3 stokes = stokes_round(frame, across + left * spacing, down + up * tall, spacing, tall);
  const real q = stokes.y * recip(vmax(stokes.x, 1e-35f)), u = stokes.z * recip(vmax(stokes.x, 1e-35f));
  real sine, cosine;
  vsincos(0.5f * vatan2(u, q), &sine, &cosine);
  const real reach = 0.38f * vsqrt(vmin(vsqrt(q * q + u * u) * (1 / LONGEST_TICK_DEGREE), 1.0f));
  const real beyond = vmax(vabs(up * cosine + left * sine) - reach, 0.0f), aside = left * cosine - up * sine;
  const real pixels = spacing * vsqrt(beyond * beyond + aside * aside);
  const float core = fmaxf(0.035f * spacing, 0.6f), rim = 1.9f * core;
  const real solid = saturate((stokes.x * scale - FAINTEST_TICK) * (1 / (SOLID_TICK - FAINTEST_TICK)));
  colour = vec3_scale(colour, 1.0f - 0.8f * solid * saturate(rim + 0.5f - pixels));
  return vec3_lerp(colour, vec3(0.55f, 0.85f, 1.0f), solid * saturate(core + 0.5f - pixels));
}
