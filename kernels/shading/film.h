/* From linear light to non-linear RGB in [0, 1]. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

/* The curve acts on the largest component and all three are scaled alike, and then mixed with white, so hue
 * is kept. It has a short toe, passes mid-grey about unchanged, and approaches `peak`. */
GEO_FN Triple filmic(Triple light, float peak) {
  const real largest = greater(greater(light.x, light.y), greater(light.z, 1e-20f));
  const real lifted = 1.25f * largest * (largest + 0.006f) * recip(largest + 0.012f);
  const real share = lifted * recip(lifted + peak), top = share * peak;
  const real bleach = square(square(share)) * share;
  return blend_triple(scaled(light, top * recip(largest)), triple(top, top, top), bleach);
}

GEO_FN real encode(real light, int transfer) {
  if (transfer == GEO_TRANSFER_SRGB)
    return pick(light < 0.0031308f, 12.92f * light, 1.055f * power(light, 1 / 2.4f) - 0.055f);
  if (transfer == GEO_TRANSFER_BT709)
    return pick(light < 0.018f, 4.5f * light, 1.099f * power(light, 0.45f) - 0.099f);
  if (transfer == GEO_TRANSFER_HLG)
    return pick(light < 1.0f / 12, root(3.0f * light),
                0.17883277f * log_of(12.0f * light - 0.28466892f) + 0.55991073f);
  const real p = power(light * (GEO_REFERENCE_WHITE / 10000), 0.1593017578f);
  return power((0.8359375f + 18.8515625f * p) * recip(1.0f + 18.6875f * p), 78.84375f);
}

/* HLG carries scene light, which a display of 1000 cd/m2 raises to the power 1.2. */
GEO_FN Triple hlg_scene_light(Triple light) {
  const Triple display = scaled(light, GEO_REFERENCE_WHITE / 1000);
  const Triple scene =
      scaled(display, power(dot(display, triple(0.2627f, 0.6780f, 0.0593f)) + 1e-12f, -1.0f / 6));
  return triple(lesser(scene.x, 1.0f), lesser(scene.y, 1.0f), lesser(scene.z, 1.0f));
}

GEO_FN Triple expose_film(const GeoFilm *film, Triple light) {
  light = scaled(light, film->exposure);
  if (film->filmic)
    light = filmic(triple(lesser(light.x, 1e9f), lesser(light.y, 1e9f), lesser(light.z, 1e9f)), film->peak);
  if (film->wide_gamut)
    light = transformed(film->gamut, light);
  if (!film->filmic || film->wide_gamut)
    light = triple(clamp_to(light.x, 0.0f, film->peak), clamp_to(light.y, 0.0f, film->peak),
                   clamp_to(light.z, 0.0f, film->peak));
  if (film->transfer == GEO_TRANSFER_SRGB) /* the usual case, ahead of the others' tests */
    return triple(encode(light.x, GEO_TRANSFER_SRGB), encode(light.y, GEO_TRANSFER_SRGB),
                  encode(light.z, GEO_TRANSFER_SRGB));
  if (film->transfer == GEO_TRANSFER_HLG)
    light = hlg_scene_light(light);
  return triple(encode(light.x, film->transfer), encode(light.y, film->transfer),
                encode(light.z, film->transfer));
}
