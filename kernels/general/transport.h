/* Radiative transfer along a ray that is traced back from the camera, so front to back.
 *
 * An integrator cuts each of its steps into pieces no longer than transport_stride(), and calls
 * transport_gather() at each piece's two nodes, for half of the piece each. */
#pragma once

#include "kernels/general/emission_radio.h"
#include "kernels/general/emission_visible.h"

#define PIECE_NODES 2
/* Bounds the work in a step, whatever the stride. */
#define MOST_PIECES 2048

typedef struct {
  Triple light;
  real transmitted; /* the share of the light from further on that reaches the camera */
  real stagger;     /* 0 to 1: where in its half of a piece each node in clouds lies */
} Transport;

/* How a ray's passage through the gas ended. */
typedef struct {
  Transport transport;
  mask hidden;     /* by gas that it met on its way in */
  mask unresolved; /* it ran out of steps */
} Passage;

/* A ray at a place in a stationary spacetime with an axis. The camera sees unit energy. */
typedef struct {
  GasPlace place;
  real energy, angular_momentum;
  real lapse_squared, dragging; /* of the ZAMO */
  real girth_squared;           /* g_phiphi */
} GasPoint;

/* Clouds have detail finer than a piece, which nodes in step with those of the next ray would turn into
 * bands. Roberts's sequence spreads neighbours evenly, and folding it leaves no jump for rounding to move. */
GEO_FN real stagger_at(real column, real row) {
  const real turns = 0.7548777f * column + 0.5698403f * row;
  return magnitude(2.0f * (turns - round_down(turns)) - 1.0f);
}

/* As a share of the piece. Smooth gas has Gauss's nodes. */
GEO_FN real piece_node(int kind, const Transport *transport, int i) {
  return kind == GEO_GAS_VISIBLE ? 0.5f * (transport->stagger + (float)i)
                                 : spread(i == 0 ? 0.211324865f : 0.788675135f);
}

GEO_FN Transport transport_start(real stagger) {
  const Transport transport = {triple(0.0f, 0.0f, 0.0f), spread(1.0f), stagger};
  return transport;
}

GEO_FN mask transport_meets_gas(const GeoGas *gas, real u, real cos_theta) {
  return (u > gas->outer_u) & (u < gas->inner_u) & (magnitude(cos_theta) < gas->highest * gas_taper(gas, u));
}

/* In the integrator's own parameter, in which the rates are given: of u = 1/r, of z = cos theta, and of the
 * direction from the hole. Far from the gas it reaches no further than the gas. */
GEO_FN real transport_stride(const GeoGas *gas, real u, real u_rate, real z, real z_rate, real turn_rate) {
  const real within = greater(u, gas->outer_u), taper = gas_taper(gas, u);
  const real pace = inverse_root(square(u_rate) + square(within * turn_rate) + 1e-30f);
  const real climb = magnitude(z_rate) + (magnitude(z) + gas->piece_climb) * turn_rate + 1e-30f;
  const real fine = lesser(within * lesser(gas->piece_share, gas->piece_length * within) * pace,
                           gas->piece_climb * root(taper) * recip(climb));
  const real swelling = 2.0f * gas->highest * (1.0f - taper) * recip(within * pace);
  const real clear = greater(greater(gas->outer_u - u, u - gas->inner_u) * pace,
                             (magnitude(z) - gas->highest * taper) * recip(climb + swelling));
  return greater(fine, 0.9f * clear);
}

/* Emitted over observed frequency, for gas with u_mu along (-1, 0, 0, `rotation`). NaN if that outruns light.
 */
GEO_FN real emitted_energy(const GasPoint *point, real rotation) {
  const real lag = 1.0f - point->dragging * rotation;
  const real swing = rotation * point->lapse_squared * recip(point->girth_squared);
  return (lag * (point->energy - point->dragging * point->angular_momentum) -
          swing * point->angular_momentum) *
         inverse_root(point->lapse_squared * (lag * lag - swing * rotation));
}

/* Adds `length` of affine parameter, through which the gas is taken to be even. */
GEO_FN void transport_gather(const GeoFrame *frame, int kind, Transport *transport, const GasPoint *point,
                             real length, mask wanted) {
  const bool radio = kind == GEO_GAS_RADIO;
  const real energy = emitted_energy(point, radio ? radio_rotation(&frame->gas, &point->place)
                                                  : visible_rotation(frame, &point->place));
  wanted &= (energy > 0.0f) & (transport->transmitted > 0.0f);
  const real log2_shift = -log2_of(pick(wanted, energy, 1.0f));
  const GasLight gas = radio ? radio_light(&frame->gas, &point->place, log2_shift)
                             : visible_light(frame, &point->place, log2_shift, wanted);

  const real depth = gas.absorption * length, through = exp_of(-depth);
  const real escaping = pick(depth < 0.03f, 1.0f - depth * (0.5f - depth * (1.0f / 6 - depth * (1.0f / 24))),
                             (1.0f - through) * recip(depth));
  const real before = transport->transmitted, after = before * through;
  transport->light = pick_triple(
      wanted, plus(transport->light, scaled(gas.emission, before * escaping * length)), transport->light);
  transport->transmitted = pick(wanted, pick(after < frame->gas.opaque, 0.0f, after), before);
}

/* What a ray's light is in a picture. */
GEO_FN Triple transport_picture(const GeoGas *gas, const Transport *transport) {
  return scaled(transport->light, gas->white);
}
