/* One ray for each pixel through a plasma: a map's planes of light, or a share of a picture's I, Q and U. */
#pragma once

#include "kernels/camera/lattice.h"
#include "kernels/film/light_image.h"
#include "kernels/film/passes.h"
#include "kernels/stages/counters.h"
#include "kernels/transfer/through_plasma.h"

GEO_FN void store_stokes_map(const GeoFrame *frame, const PlasmaLight *light, Complex linear, vint column,
                             vint row, mask inside) {
  const float janskys = frame->photometry.janskys;
  RayResult result = {light->status};
  result.intensity = light->stokes.intensity * janskys;
  result.polarisation = vec3_scale(vec3(linear.re, linear.im, light->stokes.polarisation.z), janskys);
  result.optical_depth = light->optical_depth, result.faraday_depth = light->faraday_depth;
  store_result(frame, &result, GEO_FLUX_PLANES, column, row, inside);
}

GEO_FN void add_to_stokes_picture(const GeoFrame *frame, const PlasmaLight *light, Complex linear,
                                  vint column, vint row, mask inside) {
  const GeoStokesPicture *picture = &frame->plasma.picture;
  const float share = 1 / (float)(1 << 2 * frame->sampling.min_level);
  const real shadow = vselect(light->status == GEO_HIT_HORIZON, stokes_transmittance(&light->stokes), 0.0f);
  const real parts[GEO_STOKES_IMAGE_PLANES] = {light->stokes.intensity, linear.re, linear.im, shadow};
  const vint at = vselect_int(inside, row * picture->stokes.pitch + column, 0);
  UNROLLED
  for (int i = 0; i < GEO_STOKES_IMAGE_PLANES; i++) {
    float *plane = plane_of(&picture->stokes, i);
    scatter(plane, at, share * parts[i] + (picture->ray > 0 ? gather(plane, at) : splat(0.0f)), inside);
  }
}

/* Where in its pixel the frame's ray in hand goes, and from where. */
GEO_FN const Viewpoint *place_stokes_ray(const GeoFrame *frame, GeoFeatures features, float offset[2]) {
  const GeoSampling *sampling = &frame->sampling;
  const int level = sampling->min_level, ray = frame->plasma.picture.ray;
  int cell[2];
  offset[0] = offset[1] = 0.5f;
  if (level > 0) {
    lattice_cell(level, ray / 4, cell);
    lattice_offset(level, cell, ray % 4, offset);
  }
  return viewpoint_at(frame, features, sampling->blurred,
                      sampling->blurred ? sampling->first_instant[level] + 1 + ray / 4 : 0);
}

GEO_FN void stokes_pixel(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  const bool is_map = frame->pixels.layout == GEO_LAYOUT_RAY_MAP,
             ingoing = frame_uses(frame, features, INGOING_CHART);
  const scalar spin = OPTICS(frame)->kerr.spin;
  const mask inside = (column < frame->width) & (row < frame->height);
  float offset[2];
  const Viewpoint *view = place_stokes_ray(frame, features, offset);
  const real across = to_real(column) + offset[0], down = to_real(row) + offset[1];
  Photon photon = clear_of_principal_ray(spin, photon_at(frame, features, view, across, down));
  photon.in_view &= inside;
  Complex turn = turn_to_screen(frame, view, &photon);
  if (view->inverse_radius > 0) {
    /* The photon that arrives a little higher in the frame differs from this one by a vector that points up.
     */
    const Photon higher = photon_at(frame, features, view, across, down - 0.25f);
    turn = complex_conjugate(stokes_axis_at(spin, &photon, &higher));
  }

  Ray ray;
  ray_start(&ray, frame, ingoing, photon);
  const scalar time =
      frame->plasma.time + (frame->plasma.slow_light || frame->sampling.blurred ? view->time : 0);
  const PlasmaLight light = transfer_through_plasma(
      frame, ingoing, &ray, time, is_map && geo_pixels_have(&frame->pixels, GEO_DEPTH_PLANES));
  const Complex linear =
      complex_mul(turn, complex_of(light.stokes.polarisation.x, light.stokes.polarisation.y));
  if (is_map)
    store_stokes_map(frame, &light, linear, column, row, inside);
  else
    add_to_stokes_picture(frame, &light, linear, column, row, inside);
  count_rays(frame, light.status, light.nodes, inside);
}
