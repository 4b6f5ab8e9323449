/* From linear light to non-linear RGB in [0, 1]. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

/* The curve acts on the largest component. It has a short toe, passes mid-grey about unchanged, and
 * approaches `peak`. Highlights are mixed with white in square roots, which keeps their hue to the eye: in
 * linear light an orange would turn pink. */
GEO_FN Triple filmic(Triple light, float peak) {
  const real largest = clamp_to(greater(light.x, greater(light.y, light.z)), 1e-20f, 1e9f);
  const real lifted = 1.35f * largest * (largest + 0.008f);
  const real share = lifted * recip(lifted + peak * (largest + 0.02f)),
             bleach = square(square(share)) * square(share);
  const real keep = (1.0f - bleach) * inverse_root(largest);
  const Triple roots =
      triple(root(lesser(light.x, 1e9f)) * keep + bleach, root(lesser(light.y, 1e9f)) * keep + bleach,
             root(lesser(light.z, 1e9f)) * keep + bleach);
  return scaled(times(roots, roots), share * peak);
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

GEO_FN real decode(real code, int transfer) {
  if (transfer == GEO_TRANSFER_SRGB)
    return pick(code < 0.04045f, code * (1 / 12.92f), power((code + 0.055f) * (1 / 1.055f), 2.4f));
  if (transfer == GEO_TRANSFER_BT709)
    return pick(code < 0.081f, code * (1 / 4.5f), power((code + 0.099f) * (1 / 1.099f), 1 / 0.45f));
  if (transfer == GEO_TRANSFER_HLG)
    return pick(code < 0.5f, code * code * (1.0f / 3),
                (exp_of((code - 0.55991073f) * (1 / 0.17883277f)) + 0.28466892f) * (1.0f / 12));
  const real p = power(code, 1 / 78.84375f);
  return power(greater(p - 0.8359375f, 0.0f) * recip(18.8515625f - 18.6875f * p), 1 / 0.1593017578f) *
         (10000 / GEO_REFERENCE_WHITE);
}

GEO_FN real bt2020_luminance(Triple light) {
  return dot(light, triple(0.2627f, 0.6780f, 0.0593f)) + 1e-12f;
}

/* HLG carries scene light, which a display of 1000 cd/m2 raises to the power 1.2. */
GEO_FN Triple hlg_scene_light(Triple light) {
  const Triple display = scaled(light, GEO_REFERENCE_WHITE / 1000);
  const Triple scene = scaled(display, power(bt2020_luminance(display), -1.0f / 6));
  return triple(lesser(scene.x, 1.0f), lesser(scene.y, 1.0f), lesser(scene.z, 1.0f));
}

GEO_FN Triple hlg_display_light(Triple scene) {
  return scaled(scene, power(bt2020_luminance(scene), 0.2f) * (1000 / GEO_REFERENCE_WHITE));
}

GEO_FN Triple expose_film(const GeoFilm *film, Triple light) {
  light = scaled(light, film->exposure);
  if (film->filmic)
    light = filmic(light, film->peak);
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
