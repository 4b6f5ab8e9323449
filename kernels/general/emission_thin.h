/* The thin disk's INTENSITY: a smooth, opaque blackbody with its whole shift, whatever the look. */
#pragma once

#include "kernels/shading/disk.h"

/* Jy a pixel. `time` is that of emission. */
GEO_FN real thin_disk_intensity(const GeoFrame *frame, const DiskHit *hit, real time) {
  const GeoDisk *disk = &frame->disk;
  real log2_heat = disk->cooling * profile_at(disk, log2_of(hit->radius));
  if (disk->spot_brightness > 0)
    log2_heat = 0.25f * log2_of(exp2_of(4.0f * log2_heat) + spot_flux(disk, hit, time));
  const real x =
      exp2_of(frame->gas.log2_photon_temperature - disk->log2_peak - log2_heat) * recip(hit->redshift);
  const real series = x * (1.0f + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24))));
  return pick(x < 85.0f, frame->gas.janskys * recip(pick(x < 0.1f, series, exp_of(x) - 1.0f)), 0.0f);
}
