/* Takes a Kerr-Newman ray to the crossing of the equatorial plane that a map describes. */
#pragma once

#include "kernels/geodesic/kerr/ray.h"

/* As ray_advance(), but through the crossings that are not wanted. */
GEO_FN void ray_advance_to_crossing(Ray *ray, const GeoFrame *frame, bool ingoing) {
  mask passing;
  ROLLED
  do {
    ray_advance(ray, frame, ingoing);
    if (!frame_chooses_crossing(frame))
      return;
    passing = (ray->status == GEO_HIT_DISK) & (ray->order != frame->crossing.number);
    ray_pass_disk(ray, passing);
  } while (any_lane(passing));
}

/* -p.u for gas that falls in the plane with the ISCO's E and L (Cunningham 1975). With P = r^2 p and R = r^4
 * u'^2 for each of the two, and x = L - a E, it is [(P P' +- sqrt(R R')) / Delta - x x'] / r^2. */
GEO_FN real plunging_gas_energy(const Ray *ray, const GeoFrame *frame) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const scalar energy = (scalar)frame->crossing.isco_energy,
               x = (scalar)frame->crossing.isco_momentum - kerr->spin * energy;
  const real u2 = square(ray->u), delta = scaled_delta(kerr, ray->u), p = energy - kerr->spin * x * u2;
  const real inflow = vsqrt(vmax(p * p - delta * (1.0f + x * x * u2), 0.0f));
  return (radial_p(&ray->radial, ray->u) * p + ray->du_dtau * inflow) * recip(delta) -
         u2 * x * (ray->radial.angular_momentum - kerr->spin * ray->radial.energy);
}

/* As ray_disk_hit(), at any radius. */
GEO_FN DiskHit ray_crossing_hit(const Ray *ray, const GeoFrame *frame, bool ingoing, mask active) {
  DiskHit hit = ray_disk_hit(ray, frame, ingoing, active);
  if (frame_chooses_crossing(frame)) {
    const mask plunges = ray->u > (scalar)frame->crossing.isco_u;
    const real inverse_emitted = recip(plunging_gas_energy(ray, frame));
    hit.redshift = vselect(plunges, ray->photon.observed_energy * inverse_emitted, hit.redshift);
    hit.cos_emission_angle =
        vselect(plunges, vsqrt(ray->polar.carter) * ray->u * inverse_emitted, hit.cos_emission_angle);
  }
  return hit;
}
