/* One ray for each pixel through a plasma: a map's planes of light, or a share of a picture's I, Q and U. */
#pragma once

#include "kernels/camera/lattice.h"
#include "kernels/film/light_image.h"
#include "kernels/film/passes.h"
#include "kernels/stages/counters.h"
#include "kernels/transfer/through_plasma.h"

/* From the shadow's edge. */
#define RING_PIXELS 1.25f

GEO_FN void store_stokes_map(const GeoFrame *frame, const PlasmaLight *light, Complex linear, vint column,
                             vint row, mask inside) {
  const float janskys = frame->photometry.janskys;
  RayResult result = {light->status};
  result.intensity = light->stokes.intensity * janskys;
  result.polarisation = vec3_scale(vec3(linear.re, linear.im, light->stokes.polarisation.z), janskys);
  result.optical_depth = light->optical_depth, result.faraday_depth = light->faraday_depth;
  store_result(frame, &result, GEO_FLUX_PLANES, column, row, inside);
}

/* `share` is the ray's, of its pixel. One NaN would spoil the whole picture, through its beam and its white.
 */
GEO_FN void store_stokes_picture(const GeoFrame *frame, const PlasmaLight *light, Complex linear, real share,
                                 vint column, vint row, mask inside) {
  const GeoLightImage *image = &frame->plasma.picture.stokes;
  const real shadow = vselect(light->status == GEO_HIT_HORIZON, stokes_transmittance(&light->stokes), 0.0f);
  const real parts[GEO_STOKES_IMAGE_PLANES] = {light->stokes.intensity, linear.re, linear.im, shadow};
  UNROLLED
  for (int i = 0; i < GEO_STOKES_IMAGE_PLANES; i++)
    scatter(plane_of(image, i), row * image->pitch + column,
            vselect(vabs(parts[i]) < NEVER, share * parts[i], 0.0f), inside);
}

/* Whether a pixel is on the edge of the shadow, where the photon rings are thinner than any pixel. */
GEO_FN mask is_on_photon_ring(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  real here = splat(0.0f), slope2 = splat(0.0f);
  ROLLED
  for (int i = 0; i < 3; i++) {
    const Photon photon = photon_at(frame, features, viewpoint_at(frame, features, false, 0),
                                    to_real(column + (i == 1)) + 0.5f, to_real(row + (i == 2)) + 0.5f);
    const RadialMotion motion = radial_start(kerr, &photon);
    const real height = radial_barrier(kerr, &motion).height;
    here = i ? here : height;
    slope2 += square(height - here);
  }
  return (square(here) < RING_PIXELS * RING_PIXELS * slope2) & (vabs(here) < 0.7f);
}

/* Of the frame's ray in hand, in a pixel with 4^level. */
GEO_FN void place_ray(const GeoFrame *frame, int level, float offset[2]) {
  int cell[2];
  offset[0] = offset[1] = 0.5f;
  if (level == 0)
    return;
  lattice_cell(level, frame->plasma.picture.ray / 4, cell);
  lattice_offset(level, cell, frame->plasma.picture.ray % 4, offset);
}

/* Where the frame's ray in hand goes. Gives its share of the pixel, which is 0 if that has all of its rays.
 */
GEO_FN real place_stokes_ray(const GeoFrame *frame, GeoFeatures features, vint column, vint row, real *across,
                             real *down) {
  const GeoStokesPicture *picture = &frame->plasma.picture;
  const int level = frame->sampling.min_level, rays = 1 << 2 * level;
  float usual[2], finer[2];
  place_ray(frame, level, usual);
  place_ray(frame, picture->ring_level, finer);
  const mask on_ring =
      picture->ring_level > level ? is_on_photon_ring(frame, features, column, row) : MASK_NONE;
  *across = to_real(column) + vselect(on_ring, finer[0], usual[0]);
  *down = to_real(row) + vselect(on_ring, finer[1], usual[1]);
  return vselect(on_ring, 1 / (float)(1 << 2 * picture->ring_level),
                 picture->ray < rays ? 1 / (float)rays : 0);
}

/* What Q + i U is multiplied by to count it from the frame's "up". */
GEO_FN Complex turn_to_frame(const GeoFrame *frame, GeoFeatures features, const Viewpoint *view,
                             const Photon *photon, real across, real down) {
  if (view->inverse_radius == 0)
    return turn_to_screen(frame, view, photon);
  /* The photon that arrives a little higher differs from this one by a vector that points up. */
  const Photon higher = photon_at(frame, features, view, across, down - 0.25f);
  return complex_conjugate(stokes_axis_at(OPTICS(frame)->kerr.spin, photon, &higher));
}

GEO_FN void stokes_pixel(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  const GeoSampling *sampling = &frame->sampling;
  const bool is_map = frame->pixels.layout == GEO_LAYOUT_RAY_MAP,
             ingoing = frame_uses(frame, features, INGOING_CHART);
  const mask inside = (column < frame->width) & (row < frame->height);
  real across, down;
  const real share = place_stokes_ray(frame, features, column, row, &across, &down);
  const mask traced = inside & (share > 0.0f);
  PlasmaLight light = {stokes_start()};
  Complex linear = complex_of(splat(0.0f), splat(0.0f));
  if (any_lane(traced)) {
    const int instant = sampling->first_instant[sampling->min_level] + 1 + frame->plasma.picture.ray / 4;
    const Viewpoint *view = viewpoint_at(frame, features, sampling->blurred, sampling->blurred ? instant : 0);
    Photon photon =
        clear_of_principal_ray(OPTICS(frame)->kerr.spin, photon_at(frame, features, view, across, down));
    photon.in_view &= traced;
    const Complex turn = turn_to_frame(frame, features, view, &photon, across, down);
    Ray ray;
    ray_start(&ray, frame, ingoing, photon);
    const scalar time = frame->plasma.time + (frame->plasma.slow_light || sampling->blurred ? view->time : 0);
    light = transfer_through_plasma(frame, ingoing, &ray, time,
                                    is_map && geo_pixels_have(&frame->pixels, GEO_DEPTH_PLANES));
    linear = complex_mul(turn, complex_of(light.stokes.polarisation.x, light.stokes.polarisation.y));
  }
  if (is_map)
    store_stokes_map(frame, &light, linear, column, row, inside);
  else
    store_stokes_picture(frame, &light, linear, share, column, row, inside);
  count_rays(frame, light.status, light.nodes, traced);
}

/* Adds the images that follow the first to it, in order. `row` goes on from each plane to the next. */
GEO_FN void add_rays(const GeoRaysPass *pass, vint column, int row) {
  const GeoLightImage *image = &pass->first;
  const mask inside = column < image->width;
  const vint at = vselect_int(inside, column, 0);
  float *sums = image->values + (ptrdiff_t)row * image->pitch;
  real sum = gather(sums, at);
  for (int i = 1; i < pass->images; i++)
    sum += gather(sums + (ptrdiff_t)i * GEO_STOKES_IMAGE_PLANES * image->plane_pitch, at);
  scatter(sums, at, sum, inside);
}
