/* The thin disk's INTENSITY: a smooth, opaque blackbody with its whole shift, whatever the look. */
#pragma once

#include "kernels/matter/thin_disk.h"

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
  return vselect(x < 85.0f, frame->photometry.janskys * recip(vselect(x < 0.1f, series, vexp(x) - 1.0f)),
                 0.0f);
}
