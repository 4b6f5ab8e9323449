/* Transfer through the thick disk, along a piece of a path. */
#pragma once

#include "kernels/matter/clouds.h"
#include "kernels/transfer/piece.h"
#include "kernels/transfer/scalar.h"
#include "kernels/transfer/veil.h"

typedef struct {
  Parabola log2_radius, cos_theta, turns, clock, log2_shift;
  Parabola column; /* the gas's own length of path over the radius, for each unit of the parameter */
} CloudPiece;

/* What a ray takes from one piece to the next. */
typedef struct {
  real wait;
  Recent x, y, veil, body;
} CloudMarch;

/* A turn about the axis counts as this much of ln r, in the spacing of samples. */
#define TURN_LENGTH 1.3f
/* A veil's own thickness in units of its field, and that field's usual gradient in ln r. */
#define VEIL_WIDTH 0.05f
#define VEIL_GRADIENT 45.0f
/* Fibres lie nearly along their orbits. This share of their motion between instants would show as ghosts. */
#define FIBRE_SLANT 0.35f

/* As bounded_step_limit(). A piece that reaches the gas stays well outside the horizon, where no gas can
 * circle. */
GEO_FN real cloud_step_limit(const GeoFrame *frame, PathHeading at, mask *near) {
  const real gap =
      vmax(vabs(OPTICS(frame)->kerr.horizon_u - at.u), OPTICS(frame)->kerr.horizon_u - frame->medium.inner_u);
  return vmin(bounded_step_limit(&frame->medium, at, near), 0.4f * gap * recip(vabs(at.u_rate) + 1e-30f));
}

/* `azimuth` is unwrapped along the piece, and `length` is affine, for each unit of its parameter. */
GEO_FN void cloud_piece_fit(CloudPiece *piece, const GeoFrame *frame, int knot, const PathPoint *point,
                            real azimuth, real clock, real length) {
  const real frequency = clouds_frequency(frame, point);
  parabola_fit(&piece->log2_radius, knot, vlog2(point->radius));
  parabola_fit(&piece->cos_theta, knot, point->cos_theta);
  parabola_fit(&piece->turns, knot, azimuth * (0.5f / PI));
  parabola_fit(&piece->clock, knot, clock);
  parabola_fit(&piece->log2_shift, knot, -vlog2(frequency));
  parabola_fit(&piece->column, knot, length * frequency * recip(point->radius));
}

GEO_FN Stretch stretch_in_clouds(const GeoMedium *medium, const CloudPiece *piece) {
  const real first_u = vexp2(-piece->log2_radius.start), last_u = vexp2(-parabola_end(&piece->log2_radius));
  Stretch stretch = {splat(0.0f), splat(1.0f)};
  stretch_clip(&stretch, medium->outer_u - first_u, medium->outer_u - last_u);
  stretch_clip(&stretch, first_u - medium->inner_u, last_u - medium->inner_u);
  const real first_top = medium->max_cos_theta * medium_taper(medium, first_u),
             last_top = medium->max_cos_theta * medium_taper(medium, last_u);
  stretch_clip(&stretch, piece->cos_theta.start - first_top, parabola_end(&piece->cos_theta) - last_top);
  stretch_clip(&stretch, -piece->cos_theta.start - first_top, -parabola_end(&piece->cos_theta) - last_top);
  return stretch;
}

/* The next samples will not follow on from the last. Those are put far above the disk, where there is no
 * veil. */
GEO_FN void cloud_march_leave(CloudMarch *march, mask leaving) {
  recent_push(&march->y, splat(1e4f), leaving), recent_push(&march->y, splat(1e4f), leaving);
}

/* Even gas of this optical depth: (28) of doc/physics.md, with Kirchhoff's law. */
GEO_FN void transfer_through_layer(Transfer *transfer, Vec3 glow, real depth, mask active) {
  const real hidden = transfer->transmittance * (1.0f - vexp(-depth));
  transfer->light = vec3_select(active, vec3_add(transfer->light, vec3_scale(glow, hidden)), transfer->light);
  transfer->transmittance -= vselect(active, hidden, 0.0f);
}

GEO_FN real veil_width(real blur) {
  return VEIL_WIDTH + VEIL_GRADIENT * blur;
}

/* The step that ends half a step before the sample `newest`. */
GEO_FN void transfer_through_veil(Transfer *transfer, const CloudMarch *march, const GeoFrame *frame,
                                  GeoFeatures features, const CloudPiece *piece, const Sampler *sampler,
                                  const CoarseCascade *newest, real depth, real away, real blur,
                                  mask active) {
  const GeoGas *gas = &frame->gas;
  const VeilCrossing crossing = veil_crossing(&march->veil, newest->veil, veil_width(blur),
                                              splat(0.27f * VEIL_GRADIENT * gas->clouds.step));
  const real t = sampler->t, back = STEPS_BACK(crossing.t) * sampler->step;
  const CascadePlace place = {parabola_before(&piece->log2_radius, t, back),
                              parabola_before(&piece->turns, t, back),
                              parabola_before(&piece->clock, t, back)};
  const Point2 point = {recent_at(&march->x, newest->point.x, crossing.t),
                        recent_at(&march->y, newest->point.y, crossing.t)};
  const real body = recent_at(&march->body, newest->body, crossing.t);
  const CloudOutline outline =
      cloud_outline(frame, place.log2_radius, parabola_before(&piece->cos_theta, t, back), point.y);
  active &= veil_cover(&outline, body, away) > -1.8f * VEIL_TEARING;
  if (!any_lane(active))
    return;
  /* A footprint is longer on a veil that it grazes, and the place of the crossing is less sure. */
  const real grazing = (VEIL_GRADIENT * gas->clouds.step) * crossing.steps;
  blur = blur * (0.9f + 0.5f * grazing) + (0.025f * gas->clouds.step) * square(grazing);
  const CloudMatter veil = cloud_veil(&gas->clouds, &outline, body,
                                      fine_cascade(gas, &place, point, vselect(active, blur, 1.0f)), away);
  transfer_through_layer(transfer,
                         cloud_glow(frame, features, &place, veil.warmth, parabola_at(&piece->log2_shift, t)),
                         depth * crossing.steps * veil.density, active);
}

GEO_FN void transfer_through_clouds(Transfer *transfer, CloudMarch *march, const GeoFrame *frame,
                                    GeoFeatures features, const CloudPiece *piece, const Beam *beam,
                                    mask active) {
  const GeoGas *gas = &frame->gas;
  const GeoClouds *clouds = &gas->clouds;
  const real travel = vsqrt(square(0.693147f * parabola_travel(&piece->log2_radius)) +
                            square(clouds->stretch * parabola_travel(&piece->cos_theta)) +
                            square(TURN_LENGTH * parabola_travel(&piece->turns)));
  Sampler sampler = sampler_start(stretch_in_clouds(&frame->medium, piece), travel * (1 / clouds->step),
                                  march->wait, active);
  ROLLED
  for (mask due;
       any_lane(due = sampler_is_due(&sampler) & (transfer->transmittance > frame->medium.opaque));) {
    const real t = sampler.t, cos_theta = parabola_at(&piece->cos_theta, t);
    const CascadePlace place = {parabola_at(&piece->log2_radius, t), parabola_at(&piece->turns, t),
                                parabola_at(&piece->clock, t)};
    const CoarseCascade coarse = coarse_cascade(gas, &place, cos_theta);
    const CloudOutline outline = cloud_outline(frame, place.log2_radius, cos_theta, coarse.point.y);
    const real depth = clouds->absorption * parabola_at(&piece->column, t) * sampler.step;
    const real smear =
        FIBRE_SLANT * vabs(outline.u * vsqrt(outline.u) * gas->instant_time - gas->instant_orbit);
    const real away = beam->distance + t * beam->length,
               blur = (beam->width + t * beam->widening) * outline.u + smear;

    const real in_veil = depth * veil_share(&march->veil, coarse.veil, veil_width(blur));
    const mask veiled = due & (in_veil * clouds->veiled > 0.0f);
    if (any_lane(veiled))
      transfer_through_veil(transfer, march, frame, features, piece, &sampler, &coarse, in_veil, away, blur,
                            veiled);

    const CloudMatter haze = cloud_haze(clouds, &outline, coarse.body, away);
    const mask hazy = due & (haze.density > 0.0f);
    if (any_lane(hazy))
      transfer_through_layer(
          transfer, cloud_glow(frame, features, &place, haze.warmth, parabola_at(&piece->log2_shift, t)),
          depth * haze.density, hazy);

    recent_push(&march->x, coarse.point.x, due), recent_push(&march->y, coarse.point.y, due);
    recent_push(&march->veil, coarse.veil, due), recent_push(&march->body, coarse.body, due);
    sampler_advance(&sampler, due);
  }
  sampler_finish(&sampler, &march->wait);
  cloud_march_leave(march, active & (sampler.to < 1.0f));
}
