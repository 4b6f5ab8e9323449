/* What a map tells of a Hamiltonian ray's crossing of the equatorial plane, at any radius. */
#pragma once

#include "kernels/geodesic/hamiltonian/ray.h"
#include "kernels/spacetime/kerr_tortoise.h"

/* Boyer-Lindquist's, which is positive for light that moves away from the hole. */
GEO_FN real outward_momentum(const HamiltonianRay *ray, const GeoHamiltonianPlan *plan) {
  if (plan->metric.chart != GEO_CHART_KERR_INGOING)
    return ray->y.of[AT_P_R];
  const KerrTerms kerr = kerr_terms(&plan->metric, ray_phase_space_point(&ray->conserved, &ray->y));
  return ray->y.of[AT_P_R] - kerr.p.value * recip(kerr.delta.value);
}

/* g^ab p_a p_b, for a momentum within the plane. */
GEO_LARGE_FN Dual equatorial_norm(const GeoHamiltonianPlan *plan, real u, real energy, real p_r, real p_phi) {
  const Hamiltonian h =
      metric_hamiltonian(&plan->metric, phase_space_point(u, splat(0.0f), energy, p_r, p_phi, square(p_phi)));
  return dual_div(h.numerator, h.conformal_factor);
}

/* The gas has the ISCO's E and L, and the inward root of g^ab u_a u_b = -1 for its u_r. That norm is
 * quadratic, so its gradient at the photon's momentum, along the gas's, is 2 p.u. */
GEO_FN void hit_plunging_gas(DiskHit *hit, const HamiltonianRay *ray, const GeoFrame *frame,
                             const GeoHamiltonianPlan *plan, mask plunges) {
  const real u = ray->y.of[AT_U], p_phi = ray->conserved.p_phi;
  const real energy = splat((scalar)frame->crossing.isco_energy),
             momentum = splat((scalar)frame->crossing.isco_momentum);
  const real surplus = -1.0f - equatorial_norm(plan, u, energy, splat(0.0f), momentum).value;
  const real u_r = -vsqrt(vmax(surplus, 0.0f) *
                          recip(equatorial_norm(plan, u, splat(0.0f), splat(1.0f), splat(0.0f)).value));
  const Dual light = equatorial_norm(plan, u, ray->conserved.energy, outward_momentum(ray, plan), p_phi);
  const real inverse_emitted =
      -2.0f * recip(light.partial[BY_ENERGY] * energy + light.partial[BY_P_R] * u_r +
                    (light.partial[BY_P_PHI] + 2.0f * p_phi * light.partial[BY_L_SQUARED]) * momentum);
  const real rise =
      vsqrt((square(ray->y.of[AT_JX]) + square(ray->y.of[AT_JY])) * light.partial[BY_L_SQUARED]);
  hit->redshift = vselect(plunges, ray->conserved.observed_energy * inverse_emitted, hit->redshift);
  hit->cos_emission_angle = vselect(plunges, rise * inverse_emitted, hit->cos_emission_angle);

  /* The table of orbits ends at the ISCO. These are its columns as geo_tabulate_orbits() has them. */
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const bool ingoing = plan->metric.chart == GEO_CHART_KERR_INGOING;
  real orbit[GEO_ORBIT_COLUMNS];
  orbit[GEO_ORBIT_AZIMUTH] = ingoing ? -kerr->spin * inverse_delta_integral(kerr, hit->radius) : splat(0.0f);
  orbit[GEO_ORBIT_DELAY] = ingoing             ? tortoise_radius(kerr, hit->radius, u)
                           : plan->plain_delay ? splat(0.0f)
                                               : 2.0f * vlog(u);
  hit->azimuth = vselect(plunges, hamiltonian_azimuth(&ray->y, orbit), hit->azimuth);
  hit->delay = vselect(plunges, hamiltonian_delay(plan, &ray->conserved, &ray->y, orbit), hit->delay);
}

/* As hamiltonian_disk_hit(), where the ray is. */
GEO_FN DiskHit hamiltonian_crossing_hit(const HamiltonianRay *ray, const GeoFrame *frame,
                                        const GeoHamiltonianPlan *plan, mask active) {
  DiskHit hit = hamiltonian_disk_hit(plan, &ray->conserved, &ray->y, active);
  const mask plunges = active & (ray->y.of[AT_U] > (scalar)frame->crossing.isco_u);
  if (any_lane(plunges) && frame_chooses_crossing(frame))
    hit_plunging_gas(&hit, ray, frame, plan, plunges);
  return hit;
}
