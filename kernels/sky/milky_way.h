/* The Milky Way: a disk and a bulge behind seeded dust, with the best-known clouds where they are in the real
 * sky. Places are galactic. */
#pragma once

#include "kernels/sky/clouds.h"

static const Landmark star_clouds[] = {
    {2, -4.5f, 4, 2.5f, 1.3f},          /* Sagittarius */
    {27, -2.8f, 3, 2, 0.9f},            /* Scutum */
    {70, 2, 9, 3, 0.55f},               /* Cygnus */
    {-30, -2.5f, 5, 2, 0.6f},           /* Norma */
    {-71, -1, 7, 2.2f, 0.9f},           /* Carina */
    {-79.5f, -32.9f, 2.6f, 1.7f, 1},    /* the Large Magellanic Cloud */
    {-57.2f, -44.3f, 1.6f, 1, 0.7f},    /* the Small */
    {121.2f, -21.6f, 0.5f, 0.8f, 0.7f}, /* Andromeda */
};

static const Landmark dark_clouds[] = {
    {0, 0.4f, 9, 1.1f, 2.5f},    /* the lane across the centre */
    {27, 4, 13, 3.5f, 1.7f},     /* the Aquila Rift */
    {60, 0, 18, 1.8f, 1.1f},     /* the rest of the Great Rift */
    {1, 5, 4, 2, 0.9f},          /* the Pipe */
    {-5, 15, 5, 4, 0.9f},        /* Ophiuchus */
    {-58.5f, -1, 2.2f, 2, 1.8f}, /* the Coalsack */
    {93, 3, 4, 3, 1.2f},         /* northern Cygnus */
    {170, -14, 7, 5, 1},         /* Taurus */
};

static const Landmark red_nebulae[] = {
    {6, -1.2f, 0.5f, 0.4f, 5},          /* the Lagoon */
    {16, 0, 1, 0.8f, 2},                /* the Eagle and Omega */
    {-8, 0.8f, 1.2f, 0.5f, 2},          /* the Cat's Paw */
    {6, 23.6f, 2.5f, 2.5f, 0.12f},      /* round Zeta Ophiuchi */
    {-72.4f, -0.6f, 0.9f, 0.8f, 4},     /* Eta Carinae */
    {-98, -4, 8, 7, 0.10f},             /* the Gum Nebula */
    {78, 2, 2.5f, 2, 0.6f},             /* round Sadr */
    {85, -1, 1.3f, 1.2f, 1.4f},         /* North America */
    {136, 1, 1.6f, 0.8f, 0.7f},         /* the Heart and Soul */
    {160, -12.3f, 1.2f, 0.5f, 0.6f},    /* California */
    {-153.7f, -2.1f, 0.6f, 0.6f, 1},    /* the Rosette */
    {-151, -19.4f, 0.45f, 0.45f, 3},    /* Orion */
    {-153, -17, 4, 4, 0.10f},           /* Barnard's Loop */
    {-80.5f, -31.7f, 0.4f, 0.4f, 1.5f}, /* the Tarantula */
};

static const Landmark blue_nebulae[] = {
    {-6.3f, 17.7f, 1.2f, 1.2f, 0.5f},   /* Rho Ophiuchi */
    {-5.4f, 22.7f, 1.2f, 0.8f, 0.2f},   /* the Blue Horsehead */
    {166.6f, -23.5f, 0.6f, 0.6f, 0.6f}, /* the Pleiades */
};

GEO_FN Clouds milky_way_at(real longitude, float latitude) {
  const float rough = roughness_at(latitude);
  Clouds clouds;
  clouds.east = (0.75f * rough) * sky_noise(1, longitude, splat(latitude), 4, 7, 0.55f).billows;
  clouds.north = (0.45f * rough) * sky_noise(2, longitude, splat(latitude), 4, 7, 0.55f).billows;
  const real l = longitude + clouds.east, b = latitude + clouds.north;
  /* Clouds lie along the plane, and lean. */
  const Noise clumps = sky_noise(3, l, 1.3f * b, 4, BROAD_BITS - 1, 0.75f);
  const Noise wisps = sky_noise(4, l + 0.5f * b, 1.5f * b, 4, BROAD_BITS - 1, 0.85f);

  const real round_sky = square(wrap_angle(l * (PI / 180)) * (180 / PI)), height = vsqrt(b * b + 1.5f);
  const real inner = vexp(round_sky * (-0.5f / (52 * 52)));
  const float off_poles = cosf(latitude * (PI / 180));
  const real thick = off_poles * vexp(height * (-1 / 14.0f));
  const real disk = (0.5f + 1.2f * inner) * (vexp(height * (-1 / 3.4f)) + 0.045f * thick);
  const real bulge = 7.0f * off_poles * vexp(-vsqrt(round_sky * (1 / 18.0f) + b * b * (1 / 7.0f) + 0.3f));
  const real crowds = LANDMARKS(star_clouds, lerp(longitude, l, 0.4f), lerp(latitude, b, 0.4f), latitude);
  Vec3 stars = vec3_scale(vec3_lerp(vec3(0.46f, 0.72f, 1.65f), vec3(0.60f, 0.80f, 1.58f), inner),
                          disk * vexp(-0.5f * bulge) + 0.7f * crowds);
  stars = vec3_scale(add_colour(stars, 1.42f, 0.98f, 0.58f, bulge), vexp(0.24f * rough * clumps.billows));
  /* Faint stars everywhere, which are what outlines a bare shadow. */
  clouds.stars = add_colour(stars, 0.40f, 0.62f, 1.6f, splat(0.02f));

  const real lane = (0.45f + 1.3f * inner) * vexp(square(b - 0.3f) * (-0.5f / 3.5f)) + 0.42f * thick;
  const real tangle = vexp(rough * (0.62f * wisps.billows + 0.55f * wisps.ridges) - 0.5f);
  clouds.depth =
      (lane + LANDMARKS(dark_clouds, l, b, latitude)) * tangle + 0.35f * inner * thick * vsqrt(tangle);

  const real hydrogen = LANDMARKS(red_nebulae, lerp(longitude, l, 0.5f), lerp(latitude, b, 0.5f), latitude) *
                            0.6f * vexp(0.8f * clumps.ridges) +
                        0.035f * vexp(height * (-1 / 3.0f) - 1.0f * rough * clumps.billows);
  /* Far from the plane, dust shines by the galaxy's light. */
  const real cirrus = 0.006f * rough * vmin(tangle, 5.0f);
  const Vec3 gas = add_colour(vec3_scale(vec3(1.1f, 0.22f, 0.40f), hydrogen), 0.4f, 0.65f, 1.5f,
                              LANDMARKS(blue_nebulae, l, b, latitude));
  clouds.gas = add_colour(gas, 0.9f, 0.85f, 1.1f, cirrus);
  return dimmed(clouds, 0.05f);
}
