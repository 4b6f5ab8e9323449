/* The light of the sky. */
#pragma once

#include "kernels/maths/pattern.h"
#include "kernels/sky/stars.h"

typedef struct {
  Vec3 diffuse;
  Vec3 stars; /* apart, because they need no antialiasing */
  mask peak;  /* see picture_has_peak(); found only on request */
} SkyLight;

/* A diagram, so it is not shifted. The quadrants meet behind the hole for a camera at azimuth 0. */
GEO_FN Vec3 grid_light(const SkyPatch *patch) {
  const float periods = 18 / PI, thickness = 0.035f;
  const real inverse_sin = recip(vmax(patch->sin_theta, 0.05f));
  const Ellipse filter = filter_of(patch);
  const real tall = vsqrt(filter.south), wide = vsqrt(filter.east) * inverse_sin;
  const real parallel = line_coverage(patch->theta * periods, tall * periods, splat(thickness));
  const real meridian = line_coverage(patch->phi * periods, wide * periods, thickness * inverse_sin);
  const real north = saturate(0.5f + patch->direction.z * recip(tall + 1e-7f));
  const real right = saturate(0.5f + patch->direction.y * inverse_sin * recip(wide + 1e-7f));

  const Vec3 upper = vec3_lerp(vec3(0.012f, 0.045f, 0.150f), vec3(0.010f, 0.105f, 0.085f), right);
  const Vec3 lower = vec3_lerp(vec3(0.075f, 0.020f, 0.115f), vec3(0.150f, 0.025f, 0.030f), right);
  return vec3_lerp(vec3_lerp(lower, upper, north), vec3(0.55f, 0.58f, 0.62f),
                   parallel + meridian - parallel * meridian);
}

/* How the samples of a quad filter the sky. */
typedef struct {
  float star_variance; /* in steps between samples */
  bool dense;          /* there are so many in a pixel that they can afford to overlap */
  bool finds_peaks;
  const GeoCellStar *stars; /* all that may shine on the samples, unless their count is GEO_UNLISTED_STARS */
  int star_count;
} SkyFilter;

GEO_FN SkyLight sky_light(const GeoFrame *frame, const GeoSkyView *sky, int kind, const SkyPatch *patch,
                          SkyFilter filter, real shift, mask active) {
  SkyLight light = {vec3(0.0f, 0.0f, 0.0f), vec3(0.0f, 0.0f, 0.0f), MASK_NONE};
  if (kind == GEO_SKY_GRID) {
    light.diffuse = grid_light(patch);
    return light;
  }
  const real log2_shift = vlog2(vmax(shift, 1e-9f));
  if (sky->lods > 0)
    light.stars = star_light(frame, sky, patch, filter.star_variance, filter.stars, filter.star_count,
                             log2_shift, active, &light.diffuse);
  if (sky->mips > 0) {
    const Vec3 picture = picture_light(
        sky, patch, filter.dense && sky->high_dynamic_range ? MIP_OVERSAMPLING : MIP_SHARPNESS, active);
    light.diffuse = vec3_add(light.diffuse, vec3_scale(picture, sky->picture_brightness));
    if (filter.finds_peaks && sky->high_dynamic_range)
      light.peak = picture_has_peak(sky, patch, picture, active);
  }
  light.diffuse = vec3_mul(light.diffuse, shift_tint(frame, log2_shift));
  return light;
}
