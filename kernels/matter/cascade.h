/* The thick disk's turbulence: a cascade of waves, each of which shears the places that finer ones see.
 *
 * They lie in the plane of ln r and height, and vary slowly with azimuth, so what they draw is long in the
 * direction of the orbits. A wave turns rigidly within a band of radii, at about the band's Keplerian rate,
 * and fades to nothing at its edges. Two staggered sets of bands take turns. So the pattern shears and renews
 * itself but never winds up, and each wave repeats exactly in the gas's period. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/maths/waves.h"

// clang-format off
/* X(set of bands, wavelength in ln r, cosine and sine of its normal, arms, weight). Normals are a golden angle
 * apart, and the arms and signs are arbitrary. The weights give sums of about unit variance. */
#define COARSE_EDDIES(X) \
  X(0, 0.7f, -0.98f, 0.19f, -1, -1.07f) \
  X(1, 0.525f, -0.47f, -0.88f, 1, -0.90f) \
  X(0, 0.394f, 0.60f, -0.80f, -2, -0.76f) \
  X(1, 0.296f, 0.96f, 0.29f, 4, 0.64f) \
  X(0, 0.222f, -0.02f, 1.00f, 5, 0.54f) \
  X(1, 0.167f, -0.88f, 0.47f, 8, -0.45f) \
  X(0, 0.125f, -0.67f, -0.74f, -10, -0.38f)

/* Their arms are counted in each of FINE_SECTORS. */
#define FINE_EDDIES(X) \
  X(1, 0.095f, 0.41f, -0.91f, -2, -0.76f) \
  X(0, 0.0712f, 1.00f, 0.01f, -2, 0.71f) \
  X(1, 0.0534f, 0.26f, 0.97f, 2, -0.66f) \
  X(0, 0.04f, -0.72f, 0.69f, -4, -0.61f) \
  X(1, 0.03f, -0.89f, -0.46f, -5, -0.57f) \
  X(0, 0.0225f, 0.14f, -0.99f, 7, -0.53f) \
  X(1, 0.0169f, 0.99f, -0.15f, 8, -0.49f) \
  X(0, 0.0127f, 0.50f, 0.86f, 13, 0.46f) \
  X(1, 0.00949f, -0.57f, 0.82f, -18, -0.43f) \
  X(0, 0.00712f, -0.99f, -0.13f, -17, 0.40f) \
  X(1, 0.00533f, -0.19f, -0.98f, 16, 0.37f) \
  X(0, 0.004f, 0.84f, -0.54f, 37, 0.35f)
// clang-format on

#define FINE_SECTORS 4
/* Trailing, in turns for each octave of radius. */
#define EDDY_SPIRAL 0.25f
/* The steepest slope of a wave's shear. */
#define EDDY_STRAIN 0.95f
/* From a band's weight times a wave to a peak of 1. */
#define EDDY_GAIN (4 * WAVE_GAIN)

/* Where and when, before any eddy. */
typedef struct {
  real log2_radius, turns; /* the azimuth, in turns */
  real clock;
} EddyPlace;

typedef struct {
  real weight;      /* up to 1/4 */
  real revolutions; /* in a period */
} Band;

/* Bands are half an octave wide. Their rates ignore the spin, so that keying it does not set the gas racing.
 * They have few bits, so that every back end rounds their multiples alike. */
GEO_FN Band band_at(const GeoGas *gas, real log2_radius, int set) {
  const real place = 2.0f * log2_radius + 0.5f * (float)set, number = nearest_whole(place);
  const real kepler = vexp2(0.375f * (float)set - 0.75f * number);
  const Band band = {0.25f - square(place - number),
                     gas->clouds.revolutions * as_real((as_uint(kepler) + 0x10000u) & 0xfffe0000u)};
  return band;
}

GEO_FN real spiral_turns(const GeoGas *gas, const EddyPlace *place) {
  return place->turns + EDDY_SPIRAL * place->log2_radius + gas->seed[0];
}

GEO_FN real eddy_phase(Point2 point, float wavelength, float cosine, float sine, real around) {
  return around + (cosine / wavelength) * point.x + (sine / wavelength) * point.y;
}

/* Both fields have about unit variance. */
typedef struct {
  Point2 point; /* ln r and the height, as the eddies have moved them */
  real veil;    /* passes through 0 on the veils */
  real body;    /* is high where gas is dense and cool */
} CoarseEddies;

GEO_FN CoarseEddies coarse_eddies(const GeoGas *gas, const EddyPlace *place, real cos_theta) {
  const Band bands[2] = {band_at(gas, place->log2_radius, 0), band_at(gas, place->log2_radius, 1)};
  const real turns = spiral_turns(gas, place);
  CoarseEddies eddies = {{0.693147f * place->log2_radius + gas->seed[1], gas->clouds.stretch * cos_theta},
                         splat(0.0f),
                         splat(0.0f)};
#define STIR(set, wavelength, cosine, sine, arms, share)                                                     \
  {                                                                                                          \
    const real around = (arms)*turns - nearest_whole((arms)*bands[set].revolutions) * place->clock;          \
    const real value = bands[set].weight * wave(eddy_phase(eddies.point, wavelength, cosine, sine, around)); \
    shear(&eddies.point, cosine, sine, EDDY_GAIN *EDDY_STRAIN *(wavelength) / (2 * PI), value);              \
    eddies.veil += (0.7f * EDDY_GAIN) * value, eddies.body += (EDDY_GAIN * (share)) * value;                 \
  }
  COARSE_EDDIES(STIR)
#undef STIR
  return eddies;
}

typedef struct {
  real fibre;   /* has about unit variance, less what is too fine to see */
  real threads; /* has a mean of 1 at any blur */
} FineEddies;

/* How much each wave's crests add to the threads. */
#define THREAD_CONTRAST 0.3f

/* Goes on from the coarse eddies' `point`. Leaves out what a footprint of `blur`, in ln r, would hide. */
GEO_FN FineEddies fine_eddies(const GeoGas *gas, const EddyPlace *place, Point2 point, real blur) {
  real weights[2], sectors[2];
  UNROLLED
  for (int set = 0; set < 2; set++) {
    const Band band = band_at(gas, place->log2_radius, set);
    weights[set] = band.weight;
    sectors[set] = FINE_SECTORS * spiral_turns(gas, place) -
                   nearest_whole(FINE_SECTORS * band.revolutions) * place->clock;
  }
  FineEddies eddies = {splat(0.0f), splat(1.0f)};
#define STIR(set, wavelength, cosine, sine, arms, share)                                                     \
  if (any_lane(blur < (wavelength))) {                                                                       \
    const real weight = weights[set] * saturate(1.5f - (1.5f / (wavelength)) * blur);                        \
    const real phase = eddy_phase(point, wavelength, cosine, sine, (arms)*sectors[set]),                     \
               value = weight * wave(phase);                                                                 \
    shear(&point, cosine, sine, EDDY_GAIN *EDDY_STRAIN *(wavelength) / (2 * PI), value);                     \
    eddies.fibre += (EDDY_GAIN * (share)) * value;                                                           \
    eddies.threads += eddies.threads * (weight * ((4 * THREAD_CONTRAST) * crest(phase)));                    \
  }
  FINE_EDDIES(STIR)
#undef STIR
  return eddies;
}
