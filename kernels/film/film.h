/* From linear light to non-linear RGB in [0, 1]. */
#pragma once

#include "kernels/api/look.h"
#include "kernels/data/frame.h"
#include "kernels/lanes/lanes.h"

/* The curve acts on the largest component. It has a short toe, passes mid-grey about unchanged, and
 * approaches `peak`. Highlights are mixed with white in square roots, which keeps their hue to the eye: in
 * linear light an orange would turn pink. */
GEO_FN Vec3 filmic(Vec3 light, float peak) {
  const real largest = vclamp(vmax(light.x, vmax(light.y, light.z)), 1e-20f, 1e9f);
  const real lifted = 1.35f * largest * (largest + 0.008f);
  const real share = lifted * recip(lifted + peak * (largest + 0.02f)),
             bleach = square(square(share)) * square(share);
  const real keep = (1.0f - bleach) * vrsqrt(largest);
  const Vec3 roots =
      vec3(vsqrt(vmin(light.x, 1e9f)) * keep + bleach, vsqrt(vmin(light.y, 1e9f)) * keep + bleach,
           vsqrt(vmin(light.z, 1e9f)) * keep + bleach);
  return vec3_scale(vec3_mul(roots, roots), share * peak);
}

GEO_FN real fire_shoulder(real light, float peak) {
  const real share = light * (1 / peak);
  return light * vrsqrt(1.0f + share * (0.2f + share));
}

/* Each component has its own shoulder, as each layer of a colour film has. So red is full first, then green,
 * and warm light runs through orange and yellow to white. Greys and pale colours keep their hue. */
GEO_FN Vec3 fire(Vec3 light, float peak) {
  light = vec3(vmin(light.x, 1e9f), vmin(light.y, 1e9f), vmin(light.z, 1e9f));
  const real largest = vmax(vmax(light.x, light.y), vmax(light.z, 1e-20f));
  const Vec3 shares = vec3_scale(light, recip(largest));
  const real warmth = shares.x - shares.z, inverse = recip((largest + 0.35f) * (largest + 0.025f));
  /* Dim orange would look brown and blue lavender, so they are turned towards red and azure. */
  const real turn = vselect(warmth > 0.0f, 0.5f * (largest + 0.025f) * inverse - 0.45f, 2.2f);
  light.y *= 1.0f - turn * warmth * vabs(warmth) * (1.0f - shares.y);
  /* A short toe, and deeper colours than a blackbody's. The leak lets even a pure colour end as white. */
  const real gain = 1.15f * (largest + 0.008f) * (largest + 0.35f) * inverse;
  const real deep = gain * vmin(1.8f * square(warmth), 0.95f), plain = gain - deep;
  const real leak = 0.01f * vmax(largest - peak, 0.0f);
  return vec3(fire_shoulder(light.x * (plain + deep * shares.x) + leak, peak),
              fire_shoulder(light.y * (plain + deep * shares.y) + leak * (2.0f + warmth), peak),
              fire_shoulder(light.z * (plain + deep * shares.z) + leak, peak));
}

GEO_FN real encode(real light, int transfer) {
  if (transfer == GEO_TRANSFER_SRGB)
    return vselect(light < 0.0031308f, 12.92f * light, 1.055f * vpow(light, 1 / 2.4f) - 0.055f);
  if (transfer == GEO_TRANSFER_BT709)
    return vselect(light < 0.018f, 4.5f * light, 1.099f * vpow(light, 0.45f) - 0.099f);
  if (transfer == GEO_TRANSFER_HLG)
    return vselect(light < 1.0f / 12, vsqrt(3.0f * light),
                   0.17883277f * vlog(12.0f * light - 0.28466892f) + 0.55991073f);
  const real p = vpow(light * (GEO_REFERENCE_WHITE / 10000), 0.1593017578f);
  return vpow((0.8359375f + 18.8515625f * p) * recip(1.0f + 18.6875f * p), 78.84375f);
}

/* For light up to 1 and eight bits. The CPU has no quick power, and this quartic in the fourth root is within
 * 0.02 of a code. */
GEO_FN real encode_srgb_byte(real light) {
#ifdef __CUDACC__
  return encode(light, GEO_TRANSFER_SRGB);
#else
  const real t = vsqrt(vsqrt(light));
  return vselect(light < 0.0031308f, 12.92f * light,
                 -0.06508131f + t * (0.19995362f + t * (1.11208961f + t * (-0.32343168f + t * 0.07649250f))));
#endif
}

GEO_FN real decode(real code, int transfer) {
  if (transfer == GEO_TRANSFER_SRGB)
    return vselect(code < 0.04045f, code * (1 / 12.92f), vpow((code + 0.055f) * (1 / 1.055f), 2.4f));
  if (transfer == GEO_TRANSFER_BT709)
    return vselect(code < 0.081f, code * (1 / 4.5f), vpow((code + 0.099f) * (1 / 1.099f), 1 / 0.45f));
  if (transfer == GEO_TRANSFER_HLG)
    return vselect(code < 0.5f, code * code * (1.0f / 3),
                   (vexp((code - 0.55991073f) * (1 / 0.17883277f)) + 0.28466892f) * (1.0f / 12));
  const real p = vpow(code, 1 / 78.84375f);
  return vpow(vmax(p - 0.8359375f, 0.0f) * recip(18.8515625f - 18.6875f * p), 1 / 0.1593017578f) *
         (10000 / GEO_REFERENCE_WHITE);
}

GEO_FN real bt2020_luminance(Vec3 light) {
  return dot(light, vec3(0.2627f, 0.6780f, 0.0593f)) + 1e-12f;
}

/* HLG carries scene light, which a display of 1000 cd/m2 raises to the power 1.2. */
GEO_FN Vec3 hlg_scene_light(Vec3 light) {
  const Vec3 display = vec3_scale(light, GEO_REFERENCE_WHITE / 1000);
  const Vec3 scene = vec3_scale(display, vpow(bt2020_luminance(display), -1.0f / 6));
  return vec3(vmin(scene.x, 1.0f), vmin(scene.y, 1.0f), vmin(scene.z, 1.0f));
}

GEO_FN Vec3 hlg_display_light(Vec3 scene) {
  return vec3_scale(scene, vpow(bt2020_luminance(scene), 0.2f) * (1000 / GEO_REFERENCE_WHITE));
}

/* A `plain` film is known to be fire and sRGB. */
GEO_FN Vec3 expose_film(const GeoFilm *film, bool plain, Vec3 light) {
  light = vec3_scale(light, film->exposure);
  if (plain || film->tone_map == GEO_TONE_FIRE)
    light = fire(light, plain ? 1 : film->peak);
  else if (film->tone_map == GEO_TONE_FILMIC)
    light = filmic(light, film->peak);
  if (!plain && film->wide_gamut)
    light = mat3_apply(film->gamut, light);
  if (!plain && (film->tone_map == GEO_TONE_NONE || film->wide_gamut))
    light = vec3(vclamp(light.x, 0.0f, film->peak), vclamp(light.y, 0.0f, film->peak),
                 vclamp(light.z, 0.0f, film->peak));
  if (plain)
    return vec3(encode_srgb_byte(light.x), encode_srgb_byte(light.y), encode_srgb_byte(light.z));
  if (film->transfer == GEO_TRANSFER_SRGB) /* the usual case, ahead of the others' tests */
    return vec3(encode(light.x, GEO_TRANSFER_SRGB), encode(light.y, GEO_TRANSFER_SRGB),
                encode(light.z, GEO_TRANSFER_SRGB));
  if (film->transfer == GEO_TRANSFER_HLG)
    light = hlg_scene_light(light);
  return vec3(encode(light.x, film->transfer), encode(light.y, film->transfer),
              encode(light.z, film->transfer));
}
