/* A ray of the Hamiltonian integrator: all that it takes from one step, or one launch, to the next. */
#pragma once

#include "kernels/camera/photon.h"
#include "kernels/data/ray_result.h"
#include "kernels/geodesic/hamiltonian/runge_kutta.h"
#include "kernels/geodesic/orbit_table.h"
#include "kernels/geodesic/winding.h"

/* Stands for infinity at the start of a ray, where rates are 0 / 0. */
#define LEAST_U 1e-15f
#define FIRST_STEP BY_PRECISION(0.12f, 0.04f)

typedef struct {
  Variables y, rate;
  Conserved conserved;
  real step;      /* the length to try next */
  real mino_time; /* Mino time so far */
  real drift;     /* the largest so far */
  real side;      /* of the equator: 1 or -1 */
  vint order, steps, status;
  mask beyond; /* on a wormhole's side of negative l */
  mask fresh;  /* `rate` is not known yet */
} HamiltonianRay;

GEO_FN void hamiltonian_cross_plane(HamiltonianRay *ray, mask crossing, vint times) {
  ray->order = vselect_int(crossing, ray->order + times, ray->order);
  ray->side = vselect(crossing & ((times & 1) != 0), -ray->side, ray->side);
}

/* A throat is a cylinder of radius 1, round which light winds evenly. The far side mirrors the near one. */
GEO_FN void hamiltonian_cross_throat(HamiltonianRay *ray, real length, mask entering) {
  real *at = ray->y.of;
  const real p_phi = ray->conserved.p_phi, speed = vmax(at[AT_P_R], 1e-30f);
  const Vec3 n = vec3(at[AT_X], at[AT_Y], at[AT_Z]);
  const Vec3 velocity =
      vec3(p_phi * n.y - at[AT_JY] * n.z, at[AT_JX] * n.z - p_phi * n.x, at[AT_JY] * n.x - at[AT_JX] * n.y);
  const real turn_rate = vsqrt(square(at[AT_JX]) + square(at[AT_JY]) + square(p_phi) + 1e-30f);
  const real time = length * recip(speed), angle = vmin(turn_rate * time, MAX_WINDING);
  const Vec3 ahead = vec3_scale(velocity, recip(turn_rate));
  real sine, cosine;
  vsincos(wrap_angle(angle), &sine, &cosine);
  const Vec3 after = vec3_select(entering, vec3_add(vec3_scale(n, cosine), vec3_scale(ahead, sine)), n);

  const real half_turns = (vatan2(vabs(n.z), ahead.z * ray->side) + angle) * (1 / PI);
  hamiltonian_cross_plane(ray, entering & ((n.z != 0.0f) | (ahead.z != 0.0f)), to_int(vfloor(half_turns)));
  at[AT_X] = after.x, at[AT_Y] = after.y, at[AT_Z] = after.z;
  at[AT_DELAY] = vselect(
      entering, at[AT_DELAY] + time * ray->conserved.energy - 2.0f * speed * recip(ray->conserved.energy),
      at[AT_DELAY]);
  at[AT_U] = vselect(entering, 1.0f, at[AT_U]), at[AT_P_R] = vselect(entering, -speed, at[AT_P_R]);
  ray->mino_time = vselect(entering, ray->mino_time + time, ray->mino_time);
  ray->beyond ^= entering, ray->fresh |= entering;
  ray->status = vselect_int(entering & (angle >= MAX_WINDING), GEO_HIT_UNRESOLVED, ray->status);
}

/* In a wormhole a photon's inverse_radius is l, and its du_dtau is towards negative l. Gives how much of the
 * throat lies before a ray that starts in it, as if it had just come in; negative for the others. */
GEO_FN real place_in_wormhole(HamiltonianRay *ray, const GeoHamiltonianPlan *plan, Photon *photon) {
  const real depth = 0.5f * NUMBER(plan->throat) - vabs(photon->inverse_radius);
  const mask within = depth >= 0.0f;
  ray->beyond = (within & (photon->du_dtau < 0.0f)) | (mask_not(within) & (photon->inverse_radius < 0.0f));
  const real ahead =
      0.5f * NUMBER(plan->throat) + vselect(ray->beyond, -photon->inverse_radius, photon->inverse_radius);
  photon->du_dtau = vselect(ray->beyond, -photon->du_dtau, photon->du_dtau);
  photon->inverse_radius = recip(1.0f - vmin(depth, 0.0f));
  return vselect(within, ahead, -1.0f);
}

/* The p_r that gives this rate of u. In the ingoing chart that is Delta p_r - P, which says nothing of p_r on
 * the horizon, so a ray on its way out takes it from H = 0. */
GEO_FN real radial_momentum(HamiltonianRay *ray, const GeoMetricPlan *metric, real du_dtau) {
  PhaseSpacePoint x = ray_phase_space_point(&ray->conserved, &ray->y);
  if (metric->chart != GEO_CHART_KERR_INGOING) {
    x.p_r.value = splat(1.0f);
    return 2.0f * du_dtau * recip(metric_hamiltonian(metric, x).numerator.partial[BY_P_R]);
  }
  const KerrTerms kerr = kerr_terms(metric, x);
  const real p = kerr.p.value;
  /* Inside the horizon some light comes from the other exterior, not from ours. */
  const scalar horizon_u = 1 / NUMBER(metric->numbers[GEO_OUTER_HORIZON]);
  const mask inside = x.u.value >= horizon_u;
  x.u.value = splat(horizon_u);
  ray->status = vselect_int(inside & (kerr_terms(metric, x).p.value <= 0.0f), GEO_HIT_HORIZON, ray->status);
  return vselect(p * du_dtau > 0.0f, (p + du_dtau) * recip(kerr.delta.value),
                 kerr.k.value * recip(p - du_dtau));
}

/* The delay starts from minus the camera's share, which is r + 2 M ln r but in the ingoing chart. */
GEO_FN real first_delay(const HamiltonianRay *ray, const GeoHamiltonianPlan *plan, const Photon *photon) {
  const real u = ray->y.of[AT_U], r = recip(u);
  if (plan->plain_delay)
    return plan->metric.chart == GEO_CHART_KERR_INGOING ? splat(0.0f) : -r - 2 * mass_of(plan) * vlog(r);
  const real inverse = recip(photon->energy), slope = ray->y.of[AT_P_R] * inverse;
  const real impact2 = square(photon->l_over_sin_theta * inverse) + square(photon->p_theta * inverse);
  /* The second form cancels far away. */
  return vselect((u < BY_PRECISION(3e-4f, 1e-8f)) & (slope > 0.0f),
                 2 * mass_of(plan) - u * impact2 * recip(1.0f + slope), r * (slope - 1.0f));
}

GEO_LARGE_FN void hamiltonian_start(HamiltonianRay *ray, const GeoHamiltonianPlan *plan, Photon photon) {
  ray->beyond = MASK_NONE, ray->fresh = MASK_ALL;
  ray->order = ray->steps = splat_int(0);
  ray->status = vselect_int(photon.in_view, RAY_FLYING, RAY_ABSORBED);
  ray->step = splat(FIRST_STEP), ray->mino_time = ray->drift = splat(0.0f);
  const real throat_ahead = plan->two_sided ? place_in_wormhole(ray, plan, &photon) : splat(-1.0f);

  const Conserved conserved = {photon.energy, photon.l_over_sin_theta * photon.sin_theta,
                               photon.observed_energy};
  const Variables y = {{vmax(photon.inverse_radius, LEAST_U), splat(0.0f), photon.sin_theta, splat(0.0f),
                        photon.cos_theta, -photon.l_over_sin_theta * photon.cos_theta, photon.p_theta,
                        photon.azimuth, splat(0.0f)}};
  ray->conserved = conserved, ray->y = ray->rate = y;
  ray->side = vselect(photon_starts_above(&photon), 1.0f, -1.0f);
  ray->y.of[AT_P_R] = radial_momentum(ray, &plan->metric, photon.du_dtau);
  ray->y.of[AT_DELAY] = first_delay(ray, plan, &photon);
  if (any_lane(throat_ahead >= 0.0f))
    hamiltonian_cross_throat(ray, throat_ahead, (throat_ahead >= 0.0f) & photon.in_view);
}

GEO_FN Vec3 hamiltonian_direction(const Variables *y) {
  const Vec3 n = vec3(y->of[AT_X], y->of[AT_Y], y->of[AT_Z]);
  real sine, cosine;
  vsincos(wrap_angle(y->of[AT_CHI]), &sine, &cosine);
  return vec3_scale(vec3(n.x * cosine - n.y * sine, n.x * sine + n.y * cosine, n.z), vrsqrt(dot(n, n)));
}

GEO_FN real hamiltonian_azimuth(const Variables *y, const real orbit[GEO_ORBIT_COLUMNS]) {
  return vatan2(y->of[AT_Y], y->of[AT_X]) + y->of[AT_CHI] + orbit[GEO_ORBIT_AZIMUTH];
}

GEO_FN real hamiltonian_delay(const GeoHamiltonianPlan *plan, const Conserved *conserved, const Variables *y,
                              const real orbit[GEO_ORBIT_COLUMNS]) {
  const real delay = y->of[AT_DELAY] + orbit[GEO_ORBIT_DELAY];
  return plan->plain_delay ? delay : delay - y->of[AT_P_R] * recip(y->of[AT_U] * conserved->energy);
}

/* `y` is on the disk in the `active` lanes. */
GEO_LARGE_FN DiskHit hamiltonian_disk_hit(const GeoHamiltonianPlan *plan, const Conserved *conserved,
                                          const Variables *y, mask active) {
  const real r = recip(vselect(active, y->of[AT_U], NUMBER(plan->inner_u)));
  real orbit[GEO_ORBIT_COLUMNS];
  orbit_table_at(plan, r, orbit);
  DiskHit hit;
  hit.radius = r * orbit[GEO_ORBIT_SCALED_RADIUS];
  hit.azimuth = hamiltonian_azimuth(y, orbit);
  hit.angular_velocity = orbit[GEO_ORBIT_ANGULAR_VELOCITY];
  const real inverse_emitted = vsqrt(vmax(orbit[GEO_ORBIT_INVERSE_UT_SQUARED], 0.0f)) *
                               recip(conserved->energy - hit.angular_velocity * conserved->p_phi);
  hit.redshift = conserved->observed_energy * inverse_emitted;
  hit.cos_emission_angle = vsqrt(square(y->of[AT_JX]) + square(y->of[AT_JY])) * inverse_emitted *
                           recip(hit.radius) * orbit[GEO_ORBIT_POLAR_SCALE];
  hit.delay = hamiltonian_delay(plan, conserved, y, orbit);
  hit.polar_delay = splat(0.0f);
  return hit;
}
