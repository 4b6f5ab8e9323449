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
  return nearest_whole(splat(gas->period * (1 / duration) + 0.01f)) * place->clock + place->side;
}

GEO_FN real jet_wave(const GeoGas *gas, const JetPlace *place, float duration, real phase) {
  return WAVE_GAIN * wave(jet_phase(gas, place, duration) + phase);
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
  point.x += reach * jet_wave(gas, place, 113, splat(0.0f)),
      point.y += reach * jet_wave(gas, place, 89, splat(0.25f));
  return point;
}

GEO_FN void jet_shear(Point2 *point, const GeoGas *gas, const JetPlace *place, float duration,
                      float wavelength, float cosine, float sine, real strain) {
  shear(point, cosine, sine, wavelength / (2 * PI),
        strain * jet_wave(gas, place, duration,
                          (cosine / wavelength) * point->x + (sine / wavelength) * point->y));
}

GEO_FN Point2 jet_stir(const GeoGas *gas, const JetPlace *place, Point2 point) {
  const real strain = 0.65f * jet_unrest(&gas->jets, place->radius);
  jet_shear(&point, gas, place, 101, 1.3f, 0.87f, 0.5f, strain);
  jet_shear(&point, gas, place, 71, 0.85f, -0.5f, 0.87f, strain);
  jet_shear(&point, gas, place, 53, 0.55f, -0.8f, -0.6f, strain);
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
  const real lag = -1.2f * off_axis2, drift = 0.25f * jet_wave(gas, place, 131, splat(0.0f));
  const real pulse =
      0.5f + 0.3f * jet_wave(gas, place, 41, drift + lag) + 0.2f * jet_wave(gas, place, 17, lag - drift);
  return lerp(1.0f, 0.25f + 5.0f * square(square(pulse)) * pulse, jet_unrest(&gas->jets, place->radius));
}

/* Emission at a bent point. A `blur`, in radii of the jet, widens the spine and keeps its light. */
GEO_FN real jet_spine(const GeoGas *gas, const JetPlace *place, Point2 point, real blur) {
  const real off_axis2 = radius_squared(point), sharpness = recip(0.012f + 0.4f * square(blur));
  const real core = 0.3f * sharpness * vexp2(-sharpness * off_axis2),
             halo = 1.6f * square(square(saturate(1.0f - 1.4f * off_axis2)));
  return (core + halo) * jet_knots(gas, place, off_axis2);
}

/* X(duration in M, wavelength, cosine and sine of its normal) */
#define JET_STRANDS(X)                                                                                       \
  X(157, 0.5f, 0.17f, -0.98f)                                                                                \
  X(127, 0.31f, 0.98f, -0.2f)                                                                                \
  X(79, 0.19f, 0.54f, 0.84f)                                                                                 \
  X(61, 0.12f, -0.59f, 0.81f) X(47, 0.07f, -0.97f, -0.26f) X(37, 0.04f, -0.1f, -0.99f)

/* Emission for each unit of the veils' field, at a stirred point. Strands wind round the axis. */
GEO_FN real jet_veil(const GeoGas *gas, const JetPlace *place, Point2 point, real blur) {
  const real turns = jet_phase(gas, place, 149), cosine = WAVE_GAIN * wave(turns + 0.25f),
             sine = WAVE_GAIN * wave(turns);
  const real off_axis2 = radius_squared(point);
  Point2 twisted = {cosine * point.x - sine * point.y, sine * point.x + cosine * point.y};
  real strands = splat(1.0f);
#define ADD_STRANDS(duration, wavelength, cosine, sine)                                                      \
  {                                                                                                          \
    const real phase = jet_phase(gas, place, duration) + ((cosine) / (wavelength)) * twisted.x +             \
                       ((sine) / (wavelength)) * twisted.y;                                                  \
    const real clarity = gas->jets.turbulence * saturate(1.5f - (3.0f / (wavelength)) * blur);               \
    strands *= 1.0f + 0.55f * clarity * crest(phase);                                                        \
    shear(&twisted, cosine, sine, WAVE_GAIN *(wavelength) / (2 * PI), 0.6f * clarity * wave(phase));         \
  }
  JET_STRANDS(ADD_STRANDS)
#undef ADD_STRANDS
  return (0.2f - 0.25f * off_axis2) * strands * (0.6f + 0.4f * jet_knots(gas, place, off_axis2));
}
