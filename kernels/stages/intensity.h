/* The INTENSITY plane of a Kerr-Newman map. */
#pragma once

#include "kernels/camera/lattice.h"
#include "kernels/film/passes.h"
#include "kernels/geodesic/kerr/crossing.h"
#include "kernels/matter/thin_disk_intensity.h"
#include "kernels/stages/counters.h"
#include "kernels/transfer/along_ray.h"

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
    result.status = ray.status;
  }
  const mask inside = (column < frame->width) & (row < frame->height);
  store_result(frame, &result, GEO_FLUX_PLANES, column, row, inside);
  count_rays(frame, result.status, ray.steps, inside);
}
