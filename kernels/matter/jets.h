/* Two jets along the spin axis. Their gas streams radially outwards, shines with a power law, and absorbs
 * nothing. Each is a bright spine with knots, in two twisted veils. Their shape is a look, not a solution of
 * the equations of a plasma. */
#pragma once

#include "kernels/maths/waves.h"
#include "kernels/matter/medium.h"

/* sin theta of a jet's edge at u = 1/r. */
GEO_FN real jet_opening(const GeoJets *jets, real u) {
  return jets->slope + jets->base * u;
}

/* -k_a u^a for gas that passes the ZAMO radially. */
GEO_FN real jet_frequency(const GeoJets *jets, const PathPoint *point) {
  const LocalMetric *g = &point->metric;
  const real at_rest =
      -(point->k_cov[COORDINATE_T] + g->omega_zamo * point->k_cov[COORDINATE_PHI]) * vrsqrt(g->lapse_squared);
  return jets->gamma * (at_rest - jets->speed * point->k_cov[COORDINATE_R] * vrsqrt(g->g_rr));
}

/* The pattern depends only on when the gas left the hole, so it moves with the gas. */
typedef struct {
  real radius;
  real clock; /* when this gas left */
  real side;  /* a phase that tells the two jets apart */
} JetPlace;

/* Of a cycle that lasts about `duration` M, and fits the period a whole number of times. */
GEO_FN real jet_phase(const GeoGas *gas, const JetPlace *place, float duration) {
  return (2 * PI) * nearest_whole(splat(gas->period * (1 / duration) + 0.01f)) * place->clock + place->side;
}

/* Turbulence sets in some way from the hole. */
GEO_FN real jet_unrest(const GeoJets *jets, real radius) {
  return jets->turbulence * smoothstep(saturate(0.06f * (radius - (float)GEO_JET_CALM_RADIUS)));
}

GEO_FN real radius_squared(Point2 point) {
  return square(point.x) + square(point.y);
}

/* Points across a jet are in its own radius there. This one's wander, as the jet writhes. */
GEO_FN Point2 jet_bend(const GeoGas *gas, const JetPlace *place, Point2 point) {
  const real reach = 0.07f * jet_unrest(&gas->jets, place->radius);
  point.x += reach * vsin(jet_phase(gas, place, 113)),
      point.y += reach * vsin(jet_phase(gas, place, 89) + 0.5f * PI);
  return point;
}

// clang-format off
/* X(duration in M, wavelength, cosine and sine of its normal) */
#define JET_FOLDS(X) X(101, 1.3f, 0.87f, 0.5f) X(71, 0.85f, -0.5f, 0.87f) X(53, 0.55f, -0.8f, -0.6f)
#define JET_STRANDS(X) \
  X(157, 0.8f, 0.17f, -0.98f) X(127, 0.5f, 0.98f, -0.2f) X(79, 0.3f, 0.54f, 0.84f) X(61, 0.18f, -0.59f, 0.81f) \
  X(47, 0.11f, -0.97f, -0.26f) X(37, 0.06f, -0.1f, -0.99f)
// clang-format on

GEO_FN Point2 jet_stir(const GeoGas *gas, const JetPlace *place, Point2 point) {
  const real unrest = jet_unrest(&gas->jets, place->radius);
#define FOLD(duration, length, cosine, sine)                                                                 \
  {                                                                                                          \
    const Wave wave = {length, cosine, sine};                                                                \
    shear(&point, wave, 0.65f, unrest *wave_at(wave, point, jet_phase(gas, place, duration)));               \
  }
  JET_FOLDS(FOLD)
#undef FOLD
  return point;
}

/* The veils' field, at a stirred point. */
GEO_FN real jet_veil_field(Point2 point) {
  return vabs(vsqrt(radius_squared(point)) - 0.45f) - 0.17f;
}

/* What the light of both spine and veils does along the jet. */
GEO_FN real jet_fading(const GeoJets *jets, real r) {
  return square(saturate(1.0f - r * jets->outer_u)) *
         smoothstep(saturate(0.6f * (r * jets->inner_u - 1.0f))) *
         recip((jets->base + jets->slope * r) * (1.0f + 4.0f * jets->outer_u * r));
}

/* Knots are bow shocks: their flanks lag. */
GEO_FN real jet_knots(const GeoGas *gas, const JetPlace *place, real off_axis2) {
  const real lag = -7.5f * off_axis2, drift = 1.6f * vsin(jet_phase(gas, place, 131));
  const real pulse = 0.5f + 0.3f * vsin(jet_phase(gas, place, 41) + lag + drift) +
                     0.2f * vsin(jet_phase(gas, place, 17) + lag - drift);
  return lerp(1.0f, 0.25f + 5.0f * square(square(pulse)) * pulse, jet_unrest(&gas->jets, place->radius));
}

/* Emission at a bent point, which is fainter at the root so as not to outshine the disk. A `blur`, in radii
 * of the jet, widens the spine and keeps its light. */
GEO_FN real jet_spine(const GeoGas *gas, const JetPlace *place, Point2 point, real blur) {
  const real off_axis2 = radius_squared(point), sharpness = recip(0.012f + 0.4f * square(blur));
  const real core = 0.3f * sharpness * vexp2(-sharpness * off_axis2),
             halo = 1.6f * square(square(saturate(1.0f - 1.4f * off_axis2)));
  return (core + halo) * (0.4f + 0.6f * saturate(0.03f * place->radius)) * jet_knots(gas, place, off_axis2);
}

/* Emission for each unit of the veils' field, at a stirred point. Strands wind round the axis. */
GEO_FN real jet_veil(const GeoGas *gas, const JetPlace *place, Point2 point, real blur) {
  const real twist = jet_phase(gas, place, 149), along = vsin(twist + 0.5f * PI), across = vsin(twist);
  const real off_axis2 = radius_squared(point);
  Point2 twisted = {along * point.x - across * point.y, across * point.x + along * point.y};
  real strands = splat(1.0f);
#define ADD_STRANDS(duration, length, cosine, sine)                                                          \
  {                                                                                                          \
    const Wave wave = {length, cosine, sine};                                                                \
    const real value = wave_at(wave, twisted, jet_phase(gas, place, duration));                              \
    const real clarity = gas->jets.turbulence * saturate(1.5f - (5.0f / (length)) * blur);                   \
    strands *= 1.0f + 0.55f * clarity * crest(value);                                                        \
    shear(&twisted, wave, 0.6f, clarity *value);                                                             \
  }
  JET_STRANDS(ADD_STRANDS)
#undef ADD_STRANDS
  return (0.3f - 0.35f * off_axis2) * strands * (0.6f + 0.4f * jet_knots(gas, place, off_axis2));
}
