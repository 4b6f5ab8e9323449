/* Two boosted Kerr-Schild terms, g = eta + f1 k1 k1 + f2 k2 k2, after Combi & Ressler (2024). It is not a
 * solution of Einstein's equations. */
#pragma once

#include "kernels/spacetime/binary/orbit.h"

/* Below this -det g, a ray is beside a singularity, where the signature is about to fail. */
#define LEAST_DETERMINANT 0.01f

/* One hole's term at a place. */
typedef struct {
  real f, k_t;
  Vec3 k;
  real gamma, boost; /* gamma^2 / (gamma + 1) */
  /* In the hole's rest frame. r^2 is w + root. */
  Vec3 at, l;
  real along_spin, w, r, inverse_r, inverse_root, inverse_ring;
} KerrSchild;

GEO_FN Vec3 vec3_cross(Vec3 a, Vec3 b) {
  return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

GEO_FN real along_velocity(const Hole *hole, Vec3 vector) {
  return hole->vx * vector.x + hole->vy * vector.y;
}

GEO_FN Vec3 plus_velocity(const Hole *hole, Vec3 vector, real factor) {
  return vec3(vector.x + factor * hole->vx, vector.y + factor * hole->vy, vector.z);
}

GEO_FN KerrSchild kerr_schild_term(const Hole *hole, Vec3 x) {
  KerrSchild term;
  const Vec3 a = hole->spin, offset = vec3(x.x - hole->x, x.y - hole->y, x.z);
  term.gamma = vrsqrt(1.0f - square(hole->vx) - square(hole->vy));
  term.boost = square(term.gamma) * recip(term.gamma + 1.0f);
  term.at = plus_velocity(hole, offset, term.boost * along_velocity(hole, offset));
  term.along_spin = dot(a, term.at);
  term.w = 0.5f * (dot(term.at, term.at) - dot(a, a));
  const real root2 = square(term.w) + square(term.along_spin);
  term.inverse_root = vrsqrt(root2);
  const real r2 = term.w + root2 * term.inverse_root;
  term.inverse_r = vrsqrt(r2), term.r = r2 * term.inverse_r;
  term.inverse_ring = recip(r2 + dot(a, a));
  term.f = hole->mass * term.r * term.inverse_root;
  term.l = vec3_scale(vec3_add(vec3_add(vec3_cross(term.at, a), vec3_scale(term.at, term.r)),
                               vec3_scale(a, term.along_spin * term.inverse_r)),
                      term.inverse_ring);
  const real speed = along_velocity(hole, term.l);
  term.k_t = term.gamma * (1.0f - speed);
  term.k = plus_velocity(hole, term.l, term.boost * speed - term.gamma);
  return term;
}

/* The gradient of f (k . u)^2 / 2 with u held fixed, where `k_u` is k . u. */
GEO_FN Vec3 kerr_schild_force(const Hole *hole, const KerrSchild *term, real u_t, Vec3 u, real k_u) {
  const Vec3 a = hole->spin,
             rest = plus_velocity(hole, u, term->boost * along_velocity(hole, u) - term->gamma * u_t);
  const real spin_part = dot(a, rest) * term->inverse_r, half = 0.5f * k_u;
  const real by_r =
      half * term->inverse_r +
      term->inverse_ring * (dot(term->at, rest) - term->along_spin * spin_part * term->inverse_r -
                            2.0f * term->r * dot(term->l, rest));
  const real by_r2 = 0.5f * by_r * term->inverse_root, by_root = half * square(term->inverse_root);
  Vec3 slope = vec3_scale(vec3_add(vec3_cross(a, rest), vec3_scale(rest, term->r)), term->inverse_ring);
  slope = vec3_add(slope, vec3_scale(term->at, by_r2 * term->r - by_root * term->w));
  slope = vec3_add(slope, vec3_scale(a, term->along_spin * (by_r2 * term->inverse_r - by_root) +
                                            term->inverse_ring * spin_part));
  return vec3_scale(plus_velocity(hole, slope, term->boost * along_velocity(hole, slope)), term->f * k_u);
}

/* Hamilton's equations. Woodbury's identity inverts g: its inverse is eta less k_i M_ij k_j, where M is a
 * matrix of two rows. */
GEO_FN void binary_flow_of(const Hole holes[2], const KerrSchild terms[2], Vec3 p, real mass_squared,
                           real flow[GEO_FLOW_OUTPUTS]) {
  const KerrSchild *one = &terms[0], *two = &terms[1];
  const real overlap = dot(one->k, two->k) - one->k_t * two->k_t, mixed = one->f * two->f * overlap;
  const real determinant = 1.0f - mixed * overlap, inverse = recip(determinant);
  const real m11 = one->f * inverse, m22 = two->f * inverse, m12 = -mixed * inverse;
  const real p1 = dot(one->k, p), p2 = dot(two->k, p);
  const real mt1 = m11 * one->k_t + m12 * two->k_t, mt2 = m12 * one->k_t + m22 * two->k_t;
  const real mp1 = m11 * p1 + m12 * p2, mp2 = m12 * p1 + m22 * p2;

  /* The mass shell is a quadratic in the energy, whose first coefficient is -g^tt. */
  const real first = 1.0f + mt1 * one->k_t + mt2 * two->k_t, middle = mt1 * p1 + mt2 * p2;
  const real u_t2 = square(middle) + first * (dot(p, p) + mass_squared - mp1 * p1 - mp2 * p2);
  const real inverse_u_t = vrsqrt(u_t2), u_t = u_t2 * inverse_u_t, lapse = vrsqrt(first);
  const real energy = (u_t - middle) * square(lapse), c1 = mp1 + mt1 * energy, c2 = mp2 + mt2 * energy;
  const Vec3 u = vec3_sub(vec3_sub(p, vec3_scale(one->k, c1)), vec3_scale(two->k, c2));
  const Vec3 force =
      vec3_add(kerr_schild_force(&holes[0], one, u_t, u, p1 + one->k_t * energy - overlap * c2),
               kerr_schild_force(&holes[1], two, u_t, u, p2 + two->k_t * energy - overlap * c1));

  const real rates[GEO_FLOW_ENERGY] = {u.x, u.y, u.z, force.x, force.y, force.z};
  UNROLLED
  for (int i = 0; i < GEO_FLOW_ENERGY; i++)
    flow[i] = rates[i] * inverse_u_t;
  flow[GEO_FLOW_ENERGY] = energy;
  flow[GEO_FLOW_LOCAL_ENERGY] = vselect(determinant < LEAST_DETERMINANT, NEVER, u_t * lapse);
  flow[GEO_FLOW_MARGIN] = vmin(determinant, first);
  flow[GEO_FLOW_APPROACH] = splat(0.0f);
}

/* The binary at an event. */
typedef struct {
  BinaryOrbit orbit;
  Hole holes[2];
  KerrSchild terms[2];
} BinaryField;

GEO_FN void binary_field(const GeoBinaryPlan *plan, real time, Vec3 x, BinaryField *field) {
  field->orbit = binary_orbit(plan, time);
  binary_holes(plan, &field->orbit, field->holes);
  UNROLLED
  for (int i = 0; i < 2; i++)
    field->terms[i] = kerr_schild_term(&field->holes[i], x);
}
