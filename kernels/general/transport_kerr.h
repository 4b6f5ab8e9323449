/* Transport along the Taylor series of a Kerr-Newman ray, which give any place within a step exactly. */
#pragma once

#include "kernels/general/transport.h"
#include "kernels/physics/ray.h"

/* Beyond r = 5 a ray on its way out never turns back. */
#define ESCAPE_U 0.2f

/* The integrals that give the azimuth and the delay, which only a patterned gas needs. */
typedef struct {
  Moments moments;
  real height; /* of z^2 */
  real time;   /* Mino's */
} Progress;

GEO_FN Progress progress_after(const Progress *progress, const Moments *rate, real z, real span) {
  const Progress after = {{progress->moments.first + span * rate->first,
                           progress->moments.second + span * rate->second,
                           progress->moments.third + span * rate->third},
                          progress->height + span * z * z,
                          progress->time + span};
  return after;
}

GEO_FN GasPoint kerr_gas_point(const Spacetime *spacetime, const Ray *ray, real u, real z) {
  const scalar a2 = spacetime->spin * spacetime->spin;
  const real r = recip(u), u2 = u * u, sin2 = greater(1.0f - z * z, 1e-7f);
  /* Sigma, Delta and A, over their powers of r */
  const real sigma = 1.0f + a2 * z * z * u2, delta = scaled_delta(spacetime, u);
  const real big_a = square(1.0f + a2 * u2) - a2 * sin2 * u2 * delta, inverse_a = recip(big_a);
  const real per_seen = recip(ray->photon.seen_energy);
  GasPoint point;
  point.place.radius = r, point.place.cos_theta = z, point.place.sin_theta = root(sin2);
  point.place.azimuth = point.place.time = spread(0.0f);
  point.energy = ray->radial.energy * per_seen;
  point.angular_momentum = ray->radial.angular_momentum * per_seen;
  point.lapse_squared = delta * sigma * inverse_a;
  point.dragging = spacetime->spin * u * u2 * (2.0f - spacetime->charge_squared * u) * inverse_a;
  point.girth_squared = r * r * sin2 * big_a * recip(sigma);
  return point;
}

/* One Taylor step of both motions. */
typedef struct {
  Series u;
  PolarSeries n;
} KerrStep;

/* A node, at `along` within the step, that stands for `span` of Mino time and lies `share` through it.
 */
GEO_FN void gather_node(const GeoFrame *frame, int kind, bool near, const Ray *ray, const KerrStep *step,
                        real along, real span, real share, scalar start_time, mask wanted, Progress *progress,
                        Transport *transport) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  real infall;
  const real u = series_value_and_rate(&step->u, along, &infall), z = series_value(&step->n.z, along);
  Progress here = *progress;
  if (kind == GEO_GAS_VISIBLE) {
    Moments rate = {spread(0.0f), spread(0.0f), spread(0.0f)};
    if (near) {
      rate.first = ingoing_rate(spacetime, &ray->radial, u, infall);
      rate.second = rate.first * u * u;
    } else {
      add_far_moments(&rate, spacetime, &ray->radial, u, spread(1.0f));
    }
    here = progress_after(progress, &rate, z, share * span);
    *progress = progress_after(progress, &rate, z, span);
  }
  wanted &= transport_meets_gas(&frame->gas, u, z);
  if (!any_lane(wanted))
    return;

  GasPoint point = kerr_gas_point(spacetime, ray, pick(wanted, u, frame->gas.outer_u), z);
  const real r = point.place.radius;
  if (kind == GEO_GAS_VISIBLE) {
    real azimuth = ray->photon.azimuth +
                   radial_turn(spacetime, &ray->radial, near, &here.moments, here.time) +
                   angle_of(series_value(&step->n.x, along), series_value(&step->n.y, along));
    if (near)
      azimuth -= spacetime->spin * inverse_delta_integral(spacetime, r);
    const real delay =
        spacetime->spin * spacetime->spin * ray->radial.energy * here.height - ray->radial.twist * here.time +
        radial_delay(spacetime, &ray->radial, near, &ray->photon, &here.moments, here.time, u, infall);
    point.place.azimuth = pick(wanted, azimuth, 0.0f);
    point.place.time = pick(wanted, start_time - delay, 0.0f);
  }
  const real sigma = r * r + square(spacetime->spin * z);
  transport_gather(frame, kind, transport, &point, sigma * span * ray->photon.seen_energy, wanted);
}

/* `ray` has just been started, at `start_time`. */
GEO_FN Passage pass_through_kind(const GeoFrame *frame, int kind, bool near, const Ray *ray,
                                 scalar start_time, real stagger) {
  const Spacetime *spacetime = &OPTICS(frame)->spacetime;
  const GeoGas *gas = &frame->gas;
  const real deepest = greater(ray->point_of_no_return, gas->inner_u);
  Passage passage = {transport_start(stagger), spread_whole(0) != 0, spread_whole(0) != 0};
  Progress progress = {{spread(0.0f), spread(0.0f), spread(0.0f)}, spread(0.0f), spread(0.0f)};
  real u = ray->u, infall = ray->infall;
  Triple direction = polar_start_direction(&ray->photon), velocity = polar_start_velocity(&ray->photon);
  /* Inside the horizon, only light from the other exterior is dark from the start. */
  mask flying = ray->photon.in_view & ((u < spacetime->horizon_u) | (ray->fate == RAY_FLYING));

  ROLLED
  for (int steps = 0; steps < MAX_STEPS; steps++) {
    flying &= ((infall >= 0.0f) & (u < deepest)) | ((infall < 0.0f) & (u > fminf(gas->outer_u, ESCAPE_U)));
    if (!any_lane(flying))
      break;
    KerrStep step;
    step.u = radial_series(&ray->radial, u, infall);
    const real polar_length =
        polar_series(&ray->polar, &ray->photon, OPTICS(frame)->log2_tolerance, direction, velocity, &step.n);
    const real length =
        pick(flying,
             lesser(radial_step(spacetime, &ray->radial, near, OPTICS(frame)->log2_tolerance, &step.u),
                    polar_length),
             0.0f);
    const real turn_rate = root(dot(velocity, velocity));

    real along = spread(0.0f), z = direction.z, z_rate = velocity.z;
    ROLLED
    for (mask going = flying; any_lane(going);) {
      const real stride =
          greater(transport_stride(gas, u, infall, z, z_rate, turn_rate), length * (1.0f / MOST_PIECES));
      const real piece = pick(going, lesser(stride, length - along), 0.0f);
      ROLLED
      for (int i = 0; i < PIECE_NODES; i++) {
        const real node = piece_node(kind, &passage.transport, i);
        gather_node(frame, kind, near, ray, &step, along + piece * node, 0.5f * piece, 2.0f * node - (float)i,
                    start_time, going, &progress, &passage.transport);
      }
      const mask stopped = going & (passage.transport.transmitted == 0.0f);
      passage.hidden |= stopped & (infall > 0.0f);
      flying &= negate(stopped);
      going &= flying & (stride < length - along);
      along += piece;
      u = series_value_and_rate(&step.u, along, &infall);
      z = series_value_and_rate(&step.n.z, along, &z_rate);
    }
    direction = polar_series_at(&step.n, along, &velocity);
    radial_project(spacetime, &ray->radial, &u, &infall);
  }
  passage.unresolved = flying;
  return passage;
}

GEO_LARGE_FN Passage pass_through_gas(const GeoFrame *frame, int kind, bool near, const Ray *ray,
                                      scalar start_time, real stagger) {
  return kind == GEO_GAS_RADIO ? pass_through_kind(frame, GEO_GAS_RADIO, near, ray, start_time, stagger)
                               : pass_through_kind(frame, GEO_GAS_VISIBLE, near, ray, start_time, stagger);
}
