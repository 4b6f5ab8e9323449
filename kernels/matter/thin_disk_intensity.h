/* The thin disk's INTENSITY: a smooth, opaque blackbody with its whole shift, whatever the look. */
#pragma once

#include "kernels/matter/thin_disk.h"

/* These two are fits to table XXIV of Chandrasekhar (1960), for light that leaves a deep layer of electrons
 * at this cosine to its normal. They are within 1e-4 of it. The darkening leaves the flux as it is. */
GEO_FN real scattered_intensity(real cosine) {
  const real x = vsqrt(saturate(cosine));
  return 0.414404f + x * (0.064587f + x * (1.027775f + x * (-0.571617f + x * (0.483475f - 0.149298f * x))));
}

GEO_FN real scattered_polarisation(real cosine) {
  const real x = vsqrt(saturate(cosine));
  return (1.0f - x * x) *
         (0.117131f +
          x * (-0.048565f + x * (-0.386101f + x * (0.816681f + x * (-0.689461f + 0.220367f * x)))));
}

/* Jy a pixel. `time` is that of emission. */
GEO_FN real thin_disk_intensity(const GeoFrame *frame, const DiskHit *hit, real time) {
  const GeoDisk *disk = &frame->disk;
  /* A chosen crossing may lie anywhere in the plane. Plunging gas is dark. */
  const mask is_dark = !frame_chooses_crossing(frame)
                           ? MASK_NONE
                           : (hit->radius < disk->inner) | (hit->radius > disk->outer) |
                                 (hit->radius * (scalar)frame->crossing.isco_u < 1.0f);
  real log2_heat = disk->cooling * profile_at(disk, vlog2(hit->radius));
  if (disk->spot_brightness > 0)
    log2_heat = 0.25f * vlog2(vexp2(4.0f * log2_heat) + spot_flux(disk, hit->radius, hit->azimuth, time));
  const real x = vselect(is_dark, NEVER,
                         vexp2(frame->photometry.log2_photon_temperature - disk->log2_peak - log2_heat) *
                             recip(hit->redshift));
  const real series = x * (1.0f + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24))));
  const real limb =
      frame->photometry.limb_darkening ? scattered_intensity(hit->cos_emission_angle) : splat(1.0f);
  return vselect(x < 85.0f,
                 limb * frame->photometry.janskys * recip(vselect(x < 0.1f, series, vexp(x) - 1.0f)), 0.0f);
}
