/* The thick disk's turbulence: a cascade of waves, each of which shears the places that finer ones see.
 *
 * They lie in the plane of ln r and height, and vary slowly with azimuth, so what they draw is long in the
 * direction of the orbits. A wave turns rigidly within a band of radii, at about the band's Keplerian rate,
 * and fades to nothing at its edges. Two staggered sets of bands take turns. So the pattern shears and renews
 * itself but never winds up, and it repeats exactly in the gas's period. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/maths/waves.h"

// clang-format off
/* X(set of bands, wavelength in ln r, cosine and sine of its normal, arms in a sector, weight). Normals are about
 * a golden angle apart, and the arms and signs are arbitrary. The weights give sums of about unit variance. */
#define COARSE_WAVES(X) \
  X(0, 0.7f, -0.98f, 0.19f, -1, -1.10f) \
  X(1, 0.525f, -0.47f, -0.88f, 1, -0.93f) \
  X(0, 0.394f, 0.60f, -0.80f, -1, -0.78f) \
  X(1, 0.296f, 0.96f, 0.29f, 1, 0.66f) \
  X(0, 0.222f, -0.02f, 1.00f, 2, 0.55f) \
  X(1, 0.167f, -0.88f, 0.47f, 3, -0.46f) \
  X(0, 0.125f, -0.67f, -0.74f, -5, -0.39f)

#define FINE_WAVES(X) \
  X(1, 0.1f, 0.41f, -0.91f, -2, -0.88f) \
  X(0, 0.0704f, 1.00f, 0.01f, -5, 0.80f) \
  X(1, 0.0495f, 0.26f, 0.97f, 3, -0.73f) \
  X(0, 0.0348f, -0.72f, 0.69f, -10, -0.67f) \
  X(1, 0.0245f, -0.89f, -0.46f, -9, -0.62f) \
  X(0, 0.0172f, 0.14f, -0.99f, 20, -0.56f) \
  X(1, 0.0121f, 0.99f, -0.15f, 17, -0.52f) \
  X(0, 0.00853f, 0.50f, 0.86f, 41, 0.47f) \
  X(1, 0.006f, -0.57f, 0.82f, -41, -0.43f)
// clang-format on

/* Trailing, in turns for each octave of radius. */
#define CASCADE_SPIRAL 0.25f
#define COARSE_STRAIN 0.85f
#define FINE_STRAIN 1.0f
/* How much each fine wave's crests add to the threads. */
#define THREAD_CONTRAST 0.33f

/* Where and when, before any wave. */
typedef struct {
  real log2_radius, turns; /* the azimuth, in turns */
  real clock;
} CascadePlace;

typedef struct {
  real weight;
  real angle; /* round one of its sectors, turning with it */
} Band;

/* Bands are half an octave wide, and repeat in 2 or 3 sectors. Their rates ignore the spin, so that keying it
 * does not set the gas racing, and have few bits, so that every back end rounds them alike. */
GEO_FN Band band_at(const GeoGas *gas, const CascadePlace *place, int set) {
  const real across = 2.0f * place->log2_radius + 0.5f * (float)set, number = nearest_whole(across);
  const real kepler =
      as_real((as_uint(vexp2(0.375f * (float)set - 0.75f * number)) + 0x10000u) & 0xfffe0000u);
  const real turns = place->turns + CASCADE_SPIRAL * place->log2_radius + gas->seed[0];
  const float sectors = (float)(2 + set);
  const Band band = {
      1.0f - 4.0f * square(across - number),
      angle_of_turns(sectors * turns -
                     nearest_whole(sectors * gas->clouds.revolutions * kepler) * place->clock)};
  return band;
}

/* Both fields have about unit variance. */
typedef struct {
  Point2 point; /* ln r and the height, as the waves have moved them */
  real veil;    /* passes through 0 on the veils */
  real body;    /* is high where gas is dense and cool */
} CoarseCascade;

GEO_FN CoarseCascade coarse_cascade(const GeoGas *gas, const CascadePlace *place, real cos_theta) {
  const Band bands[2] = {band_at(gas, place, 0), band_at(gas, place, 1)};
  CoarseCascade sum = {{0.693147f * place->log2_radius + gas->seed[1], gas->clouds.stretch * cos_theta},
                       splat(-0.0f),
                       splat(-0.0f)};
#define STIR(set, length, cosine, sine, arms, share)                                                         \
  {                                                                                                          \
    const Wave wave = {length, cosine, sine};                                                                \
    const real value = bands[set].weight * wave_at(wave, sum.point, (arms)*bands[set].angle);                \
    shear(&sum.point, wave, COARSE_STRAIN, value);                                                           \
    sum.veil += 0.73f * value, sum.body += (share)*value;                                                    \
  }
  COARSE_WAVES(STIR)
#undef STIR
  /* So one veil always lies near the equator, however it is folded. */
  sum.veil += 0.7f * gas->clouds.stirred_heights * sum.point.y;
  return sum;
}

typedef struct {
  real fibre;   /* has about unit variance, less what is too fine to see */
  real threads; /* has a mean of 1 at any blur */
} FineCascade;

/* Goes on from the coarse waves' `point`. Leaves out what a footprint of `blur`, in ln r, would hide. */
GEO_FN FineCascade fine_cascade(const GeoGas *gas, const CascadePlace *place, Point2 point, real blur) {
  const Band bands[2] = {band_at(gas, place, 0), band_at(gas, place, 1)};
  FineCascade sum = {splat(-0.0f), splat(1.0f)};
#define STIR(set, length, cosine, sine, arms, share)                                                         \
  {                                                                                                          \
    const Wave wave = {length, cosine, sine};                                                                \
    const real weight = bands[set].weight * saturate(1.4f - (1.6f / (length)) * blur);                       \
    const real value = wave_at(wave, point, (arms)*bands[set].angle);                                        \
    shear(&point, wave, FINE_STRAIN, weight *value);                                                         \
    sum.fibre += (share) * (weight * value);                                                                 \
    sum.threads += sum.threads * (weight * (THREAD_CONTRAST * crest(value)));                                \
  }
  FINE_WAVES(STIR)
#undef STIR
  return sum;
}
