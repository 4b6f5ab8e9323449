/* Where the two holes are at a time: on a circle, or on Peters's (1964) inspiral, which then blends into
 * the remnant. doc/binary.md has the equations. */
#pragma once

#include "kernels/data/dynamic.h"
#include "kernels/lanes/lanes.h"

/* P^4 where the plunge starts, and where it ends. */
#define GEO_PLUNGE_START 625
#define GEO_PLUNGE_END 16

/* It moves in the plane z = 0. */
typedef struct {
  real mass;
  Vec3 spin; /* a, which is the mass times chi */
  real x, y, vx, vy;
} Hole;

typedef struct {
  real peters4; /* P^4 */
  real separation, closing_speed;
  real phase, angular_velocity;
  real merged; /* the remnant's share of the masses and spins */
} BinaryOrbit;

/* `time` is after the epoch. */
GEO_FN BinaryOrbit binary_orbit(const GeoBinaryPlan *plan, real time) {
  const scalar first = NUMBER(plan->separation), decay = NUMBER(plan->decay),
               first4 = first * first * first * first, rate = NUMBER(plan->angular_velocity);
  BinaryOrbit orbit = {splat(first4), splat(first), splat(0.0f), NUMBER(plan->phase) + rate * time,
                       splat(rate),   splat(0.0f)};
  if (decay == 0)
    return orbit;
  time = vmin(time + NUMBER(plan->epoch), NUMBER(plan->merger));
  /* q^8 is P^4 over its first value. The phase needs 1 - q^5, here in a form that does not cancel. */
  const real q8 = vmax(1.0f - decay * time, GEO_PLUNGE_END / first4), q4 = vsqrt(q8), q2 = vsqrt(q4),
             q = vsqrt(q2);
  const real near = (1.0f + q) * (1.0f + q2), inverse3 = recip(q * q2), peters = first * q2;
  orbit.phase = NUMBER(plan->phase) + (scalar)1.6 * rate * time * (near + q4) * recip(near * (1.0f + q4));
  orbit.angular_velocity = rate * inverse3;
  orbit.peters4 = first4 * q8;

  const scalar inverse_span = (scalar)1 / (GEO_PLUNGE_START - GEO_PLUNGE_END);
  const real u = saturate(((scalar)GEO_PLUNGE_START - orbit.peters4) * inverse_span);
  const real blend = u * u * u * (10.0f + u * (6.0f * u - 15.0f));
  orbit.separation = (1.0f - blend) * peters;
  orbit.closing_speed = decay * ((1.0f - blend) * (0.25f * first) * square(inverse3) +
                                 30 * inverse_span * first4 * square(u - u * u) * peters);
  orbit.merged = square(square(blend));
  return orbit;
}

GEO_FN void binary_holes(const GeoBinaryPlan *plan, const BinaryOrbit *orbit, Hole holes[2]) {
  real sine, cosine;
  vsincos(wrap_angle(orbit->phase), &sine, &cosine);
  const real around = orbit->separation * orbit->angular_velocity, left = 1.0f - orbit->merged;
  const real vx = -orbit->closing_speed * cosine - around * sine,
             vy = around * cosine - orbit->closing_speed * sine;
  UNROLLED
  for (int i = 0; i < 2; i++) {
    Hole *hole = &holes[i];
    const scalar lever = i == 0 ? NUMBER(plan->masses[1]) : -NUMBER(plan->masses[0]);
    hole->x = lever * orbit->separation * cosine, hole->y = lever * orbit->separation * sine;
    hole->vx = lever * vx, hole->vy = lever * vy;
    hole->mass = left * NUMBER(plan->masses[i]);
    if (i == 0)
      hole->mass += orbit->merged * NUMBER(plan->final_mass);
    hole->spin =
        vec3_scale(vec3(NUMBER(plan->spins[i][0]), NUMBER(plan->spins[i][1]), NUMBER(plan->spins[i][2])),
                   left * hole->mass);
    hole->spin.z += orbit->merged * NUMBER(plan->final_spin) * hole->mass;
  }
}
