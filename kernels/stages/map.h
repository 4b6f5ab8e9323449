/* The planes of a map of rays. */
#pragma once

#include "kernels/film/passes.h"
#include "kernels/geodesic/kerr/crossing.h"
#include "kernels/geodesic/tracer.h"
#include "kernels/stages/counters.h"

/* One ray through the centre of the pixel in `column` and `row`. */
GEO_FN void map_pixel(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  const bool ingoing = frame_uses(frame, features, INGOING_CHART);
  const Viewpoint *view = viewpoint_at(frame, features, false, 0);
  Ray ray;
  Photon photon = photon_at(frame, features, view, to_real(column) + 0.5f, to_real(row) + 0.5f);
  photon.in_view = MASK_ALL; /* a map goes on past a fisheye's circle */
  ray_start(&ray, frame, ingoing, photon);
  ray_advance_to_crossing(&ray, frame, ingoing);

  RayResult result = {ray.status, ray.order, ray_sky_direction(&ray, frame, ingoing),
                      ray_sky_redshift(&ray, frame),
                      ray_crossing_hit(&ray, frame, ingoing, ray.status == GEO_HIT_DISK)};
  result.outwards = ray.du_dtau > 0.0f;
  result.lag = result.hit.delay + OPTICS(frame)->camera_lag;
  result.hit.delay = ray_whole_delay(&ray, frame, &result.hit);
  const mask inside = (column < frame->width) & (row < frame->height);
  store_result(frame, &result, ~(GEO_FLUX_PLANES | GEO_HAMILTONIAN_PLANES), column, row, inside);
  count_rays(frame, ray.status, ray.steps, inside);
}
