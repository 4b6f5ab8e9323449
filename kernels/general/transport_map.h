/* The INTENSITY plane of a Kerr-Newman map. */
#pragma once

#include "kernels/general/emission_thin.h"
#include "kernels/general/transport_kerr.h"

/* Only the plane projection has it, so the camera is far and has one viewpoint. */
GEO_FN void intensity_pixel(const GeoFrame *frame, whole column, whole row) {
  const Viewpoint *view = &OPTICS(frame)->viewpoint;
  Ray ray;
  ray_start(&ray, frame, false, photon_at(frame, view, to_real(column) + 0.5f, to_real(row) + 0.5f, false));
  real intensity = spread(0.0f);
  if (frame->gas.kind == GEO_GAS_RADIO) {
    const Passage passage = pass_through_gas(frame, GEO_GAS_RADIO, false, &ray, view->time, spread(0.0f));
    intensity = passage.transport.light.x * frame->gas.janskys;
    ray.fate = pick_whole(passage.unresolved, GEO_HIT_UNRESOLVED, ray.fate);
  } else if (frame->disk.tables) {
    ray_advance(&ray, frame, false);
    const mask on_disk = ray.fate == GEO_HIT_DISK;
    const DiskHit hit = ray_disk_hit(&ray, frame, false, on_disk);
    intensity = pick(on_disk, thin_disk_intensity(frame, &hit, view->time - hit.delay), 0.0f);
  }
  intensity = pick(ray.fate == GEO_HIT_UNRESOLVED, NAN, intensity);

  const mask inside = (column < frame->width) & (row < frame->height);
  store_plane(frame, GEO_PLANE_INTENSITY, column, row, intensity, inside);
  count_ending(frame, ray.fate, ray.steps, inside);
}
