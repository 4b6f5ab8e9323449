/* The light of the sky. */
#pragma once

#include "kernels/shading/pattern.h"
#include "kernels/shading/stars.h"

typedef struct {
  Triple diffuse;
  Triple stars; /* apart, because they need no antialiasing */
} SkyLight;

/* A diagram, so it is not shifted. The quadrants meet behind the hole for a camera at azimuth 0. */
GEO_FN Triple grid_light(const SkyPatch *patch) {
  const float periods = 18 / PI, thickness = 0.035f;
  const real inverse_sin = recip(greater(patch->sin_theta, 0.05f));
  const Ellipse filter = filter_of(patch);
  const real tall = root(filter.south), wide = root(filter.east) * inverse_sin;
  const real parallel = line_coverage(patch->theta * periods, tall * periods, spread(thickness));
  const real meridian = line_coverage(patch->phi * periods, wide * periods, thickness * inverse_sin);
  const real north = saturate(0.5f + patch->direction.z * recip(tall + 1e-7f));
  const real right = saturate(0.5f + patch->direction.y * inverse_sin * recip(wide + 1e-7f));

  const Triple upper = blend_triple(triple(0.012f, 0.045f, 0.150f), triple(0.010f, 0.105f, 0.085f), right);
  const Triple lower = blend_triple(triple(0.075f, 0.020f, 0.115f), triple(0.150f, 0.025f, 0.030f), right);
  return blend_triple(blend_triple(lower, upper, north), triple(0.55f, 0.58f, 0.62f),
                      parallel + meridian - parallel * meridian);
}

GEO_FN SkyLight sky_light(const GeoFrame *frame, const GeoSkyView *sky, int kind, const SkyPatch *patch,
                          float star_variance, real shift, mask wanted) {
  SkyLight light = {triple(0.0f, 0.0f, 0.0f), triple(0.0f, 0.0f, 0.0f)};
  if (kind == GEO_SKY_GRID) {
    light.diffuse = grid_light(patch);
    return light;
  }
  const real log2_shift = log2_of(greater(shift, 1e-9f));
  if (sky->tiers > 0)
    light.stars = star_light(frame, sky, patch, star_variance, log2_shift, wanted, &light.diffuse);
  if (sky->mips > 0)
    light.diffuse = plus(light.diffuse, scaled(picture_light(sky, patch, wanted), sky->picture_brightness));
  light.diffuse = times(light.diffuse, shift_tint(frame, log2_shift));
  return light;
}
