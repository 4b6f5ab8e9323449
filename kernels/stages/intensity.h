/* The planes of light of a Kerr-Newman map, for all but a plasma. */
#pragma once

#include "kernels/camera/lattice.h"
#include "kernels/film/passes.h"
#include "kernels/geodesic/kerr/crossing.h"
#include "kernels/geodesic/kerr/walker_penrose.h"
#include "kernels/matter/thin_disk_intensity.h"
#include "kernels/stages/counters.h"
#include "kernels/transfer/along_ray.h"

/* Q, U and V over I. Scattering leaves the electric vector across the disk's normal, as the gas sees that. */
GEO_LARGE_FN Vec3 thin_disk_polarisation(const GeoFrame *frame, const Ray *ray, const DiskHit *hit) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const real southwards = vselect(ray_comes_from_above(ray, frame), -1.0f, 1.0f);
  Photon leaving = ray->photon;
  leaving.inverse_radius = ray->u, leaving.sin_theta = splat(1.0f), leaving.cos_theta = splat(0.0f);
  leaving.l_over_sin_theta = ray->radial.angular_momentum, leaving.du_dtau = ray->du_dtau;
  leaving.p_theta = southwards * vsqrt(ray->polar.carter);

  /* The unit vector along theta, with so much of the gas's four-velocity that it lies across the ray. */
  const KerrOrbit orbit = kerr_orbit(kerr->spin, kerr->charge_squared, hit->radius, ray->u);
  const real added = southwards * hit->cos_emission_angle * vrsqrt(orbit.margin);
  Photon normal = leaving;
  normal.energy = added * orbit.scaled_energy,
  normal.l_over_sin_theta = added * orbit.scaled_angular_momentum;
  normal.p_theta = hit->radius, normal.du_dtau = splat(0.0f);

  const Complex axis = complex_mul(stokes_axis_at(kerr->spin, &leaving, &normal),
                                   turn_to_screen(frame, &OPTICS(frame)->viewpoint, &ray->photon));
  return vec3_scale(vec3(axis.re, axis.im, 0.0f), -scattered_polarisation(hit->cos_emission_angle));
}

/* Only the plane projection has it, so the camera is far and has one viewpoint. */
GEO_FN void intensity_pixel(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  const Viewpoint *view = &OPTICS(frame)->viewpoint;
  Ray ray;
  ray_start(&ray, frame, false,
            photon_at(frame, features & ~GEO_FEATURE_STEREO_PANORAMA, view, to_real(column) + 0.5f,
                      to_real(row) + 0.5f));
  RayResult result = {ray.status};
  if (frame_uses(frame, features, MEDIUM)) {
    const TransferResult through = transfer_along_ray(frame, GEO_MATTER_FLUX, false, &ray, view->time,
                                                      jitter_at(to_real(column) + 0.5f, to_real(row) + 0.5f));
    result.intensity = through.transfer.light.x * frame->photometry.janskys;
    result.status = vselect_int(through.unresolved, GEO_HIT_UNRESOLVED, ray.status);
  } else if (frame->disk.tables) {
    ray_advance_to_crossing(&ray, frame, false);
    const mask on_disk = ray.status == GEO_HIT_DISK;
    const DiskHit hit = ray_disk_hit(&ray, frame, false, on_disk);
    result.intensity = vselect(on_disk, thin_disk_intensity(frame, &hit, view->time - hit.delay), 0.0f);
    if (frame->photometry.limb_darkening && geo_pixels_have(&frame->pixels, GEO_STOKES_PLANES))
      result.polarisation = vec3_select(
          result.intensity > 0.0f, vec3_scale(thin_disk_polarisation(frame, &ray, &hit), result.intensity),
          result.polarisation);
    result.status = ray.status;
  }
  const mask inside = (column < frame->width) & (row < frame->height);
  store_result(frame, &result, GEO_FLUX_PLANES, column, row, inside);
  count_rays(frame, result.status, ray.steps, inside);
}
