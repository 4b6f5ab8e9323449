/* The sky beyond a wormhole, which is made up: a spiral galaxy, seen from among the nebulae of its companion.
 */
#pragma once

#include "kernels/sky/clouds.h"

/* The spiral's place and radius in degrees, and the cosine of its inclination. */
#define SPIRAL_LATITUDE 6.0f
#define SPIRAL_RADIUS 42.0f
#define SPIRAL_FLATTENING 0.47f
/* Radians that its arms turn for each e-fold of the radius. */
#define SPIRAL_WINDING 3.6f

static const Landmark nebulae[] = {
    {78, -6, 15, 13, 1.5f},   {112, 16, 17, 11, 0.9f},  {-84, -10, 12, 15, 1.2f}, {-118, 14, 15, 12, 0.8f},
    {172, -16, 19, 12, 1.3f}, {-22, -44, 24, 7, 0.55f}, {44, 47, 22, 7, 0.4f},    {-165, 42, 20, 8, 0.5f},
};

GEO_FN void add_spiral(Clouds *clouds, real longitude, real latitude) {
  const real x = longitude * (1 / SPIRAL_RADIUS), up = (latitude - SPIRAL_LATITUDE) * (1 / SPIRAL_RADIUS);
  const real y = up * (1 / SPIRAL_FLATTENING), radius = vsqrt(x * x + y * y + 1e-4f);
  if (!any_lane(radius < 1.6f))
    return;
  const real log_radius = vlog(radius + 0.04f), along = vatan2(y, x) - SPIRAL_WINDING * log_radius;
  const Noise spurs = sky_noise(7, along * (180 / PI), 34.0f * log_radius + 90.0f, 3, 7, 0.75f);
  const real knots = sky_noise(8, longitude, 1.5f * latitude, 7, BROAD_BITS, 0.9f).billows;
  real sine, cosine;
  vsincos(2.0f * along + 0.32f * spurs.billows, &sine, &cosine);
  const real arms = square(0.5f + 0.5f * cosine), lanes = square(square(0.5f + 0.4f * sine + 0.3f * cosine));
  const real rim = smoothstep(saturate((1.6f - radius) * (1 / 0.9f))),
             young = smoothstep(saturate(3.0f * radius - 0.2f));
  const real disk = rim * vexp(-2.6f * radius);
  const real bulge = vexp(-vsqrt(x * x + 2.4f * up * up + 3e-5f) * 19.0f);

  clouds->stars =
      add_colour(clouds->stars, 1.25f, 0.90f, 0.55f, 2.6f * bulge + 0.30f * disk * vexp(-3.0f * radius));
  clouds->stars =
      add_colour(clouds->stars, 0.42f, 0.70f, 1.60f,
                 0.55f * disk * young * (0.14f + arms * vexp(0.30f * knots - 0.2f * spurs.ridges)));
  clouds->gas = add_colour(clouds->gas, 1.3f, 0.18f, 0.45f,
                           0.22f * disk * young * arms * square(vmax(knots - 1.1f, 0.0f)));
  clouds->depth += rim * saturate(9.0f * radius - 0.4f) * vexp(-1.2f * radius + 1.0f * spurs.ridges) *
                   (0.42f + 1.5f * lanes);
}

GEO_FN Clouds far_galaxy_at(real longitude, float latitude) {
  const float rough = roughness_at(latitude);
  Clouds clouds;
  clouds.east = (1.9f * rough) * sky_noise(5, longitude, splat(latitude), 3, 7, 0.52f).billows;
  clouds.north = (1.9f * rough) * sky_noise(6, longitude, splat(latitude), 3, 7, 0.52f).billows;
  const real l = longitude + clouds.east, b = latitude + clouds.north;
  const Noise veils = sky_noise(9, l, b, 3, BROAD_BITS - 1, 0.68f),
              wisps = sky_noise(10, l, b, 3, BROAD_BITS - 1, 0.8f);
  const real tangle = vexp(rough * (0.5f * wisps.billows + 0.4f * wisps.ridges) - 0.3f);

  /* A nebula is a hollow in a dark cloud. Oxygen glows blue-green in its heart, and hydrogen gold and then
   * red on its walls. */
  const real cloud = LANDMARKS(nebulae, l, b, latitude), heat = cloud * vexp(rough * 0.36f * veils.billows);
  const real sheets = vexp(rough * 0.95f * veils.ridges - 0.2f), wall = vlog(heat + 1e-4f);
  const real heart = square(vmin(heat, 2.5f)) * vsqrt(sheets);
  clouds.gas = vec3_scale(vec3(0.26f, 0.72f, 1.25f), 0.045f * heart);
  clouds.gas =
      add_colour(clouds.gas, 1.25f, 0.60f, 0.17f, 0.060f * sheets * vexp(-3.5f * square(wall + 0.5f)));
  clouds.gas =
      add_colour(clouds.gas, 1.0f, 0.15f, 0.22f, 0.020f * sheets * vexp(-0.9f * square(wall + 1.4f)));
  clouds.gas = add_colour(clouds.gas, 0.40f, 0.32f, 1.3f, 0.007f * sheets * vsqrt(heat));
  clouds.stars = vec3_scale(vec3(0.6f, 0.6f, 1.45f), 0.0012f + 0.005f * cloud);
  clouds.depth = 2.6f * vsqrt(cloud) * square(tangle) * recip(1.0f + 0.5f * heat);
  add_spiral(&clouds, longitude + 0.15f * clouds.east, latitude + 0.15f * clouds.north);
  return dimmed(clouds, 0.7f);
}
