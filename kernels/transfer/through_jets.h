/* The light that the jets add along a piece of a path. */
#pragma once

#include "kernels/matter/jets.h"
#include "kernels/transfer/piece.h"
#include "kernels/transfer/veil.h"

typedef struct {
  Parabola radius, x, y, clock;
  Parabola weight; /* affine length for each unit of the parameter, times the beaming */
} JetPiece;

/* What a ray takes from one piece to the next. */
typedef struct {
  real wait;
  Recent x, y, veil;
} JetMarch;

/* This much time of departure, in M, counts as one radius of the jet in the spacing of samples. */
#define JET_RADIUS_TIME 40.0f
/* A slow, long jet has more knots than are worth resolving. */
#define MAX_JET_STEPS 96.0f

/* As bounded_step_limit(). A piece is short enough to be clipped to the jet by its ends. */
GEO_FN real jet_step_limit(const GeoJets *jets, PathHeading at, mask *near) {
  const real within = vmax(at.u, jets->outer_u), opening = jet_opening(jets, at.u);
  const real speed = vabs(at.u_rate) + within * at.turn_rate + 1e-30f;
  const real fine = vmin(0.2f * within * recip(speed), 0.7f * opening * recip(at.turn_rate + 1e-30f));
  const real beside = (vsqrt(path_sin_squared(at.z)) - opening) * recip(at.turn_rate + jets->base * speed);
  const real clear =
      CLEAR_SHARE * vmax(beside, vmax(jets->outer_u - at.u, at.u - jets->inner_u) * recip(speed));
  *near = clear < fine;
  return vmax(fine, clear);
}

/* `length` is affine, for each unit of the piece's parameter. */
GEO_FN void jet_piece_fit(JetPiece *piece, const GeoGas *gas, int knot, const PathPoint *point,
                          real sin_theta, real clock, real length) {
  const GeoJets *jets = &gas->jets;
  const real across = sin_theta * recip(jet_opening(jets, recip(point->radius)));
  const real frequency = jet_frequency(jets, point);
  real sine, cosine;
  vsincos(wrap_angle(point->azimuth), &sine, &cosine);
  parabola_fit(&piece->radius, knot, point->radius);
  parabola_fit(&piece->x, knot, across * cosine);
  parabola_fit(&piece->y, knot, across * sine);
  parabola_fit(&piece->clock, knot, clock - point->radius * (gas->inverse_period / jets->speed));
  parabola_fit(&piece->weight, knot,
               vselect(frequency > 0.0f, length * vpow(frequency, -jets->exponent), 0.0f));
}

GEO_FN Vec3 light_of_jets(JetMarch *march, const GeoGas *gas, const JetPiece *piece, const Beam *beam,
                          mask northern, mask active) {
  const GeoJets *jets = &gas->jets;
  const Point2 first = {piece->x.start, piece->y.start},
               last = {parabola_end(&piece->x), parabola_end(&piece->y)};
  Stretch stretch = {splat(0.0f), splat(1.0f)};
  stretch_clip(&stretch, vsqrt(radius_squared(first)) - 1.0f, vsqrt(radius_squared(last)) - 1.0f);
  const real first_u = recip(piece->radius.start), last_u = recip(parabola_end(&piece->radius));
  stretch_clip(&stretch, jets->outer_u - first_u, jets->outer_u - last_u);
  stretch_clip(&stretch, first_u - jets->inner_u, last_u - jets->inner_u);
  const real across = vsqrt(square(parabola_travel(&piece->x)) + square(parabola_travel(&piece->y)));
  const real travel =
      vsqrt(square(across) +
            square(parabola_travel(&piece->clock) * (jets->turbulence * gas->period / JET_RADIUS_TIME)) +
            square(parabola_travel(&piece->radius) * recip(piece->radius.start)));
  Sampler sampler =
      sampler_start(stretch, vmin(travel * (1 / jets->step), MAX_JET_STEPS), march->wait, active);
  const real side = 2 * PI * gas->seed[0] + vselect(northern, 0.0f, 2.3f);
  real spine = splat(0.0f), veils = splat(0.0f);
  ROLLED
  for (mask due; any_lane(due = sampler_is_due(&sampler));) {
    const real t = sampler.t;
    const JetPlace place = {parabola_at(&piece->radius, t), parabola_at(&piece->clock, t), side};
    const Point2 point = {parabola_at(&piece->x, t), parabola_at(&piece->y, t)};
    const Point2 bent = jet_bend(gas, &place, point), stirred = jet_stir(gas, &place, bent);
    const real per_radius = recip(jets->base + jets->slope * place.radius),
               blur = (beam->width + t * beam->widening) * per_radius;
    const real weight =
        vmax(parabola_at(&piece->weight, t), 0.0f) * sampler.step * jet_fading(jets, place.radius);
    spine += vselect(due, weight * jet_spine(gas, &place, bent, vmin(blur, 0.6f)), 0.0f);

    const real field = jet_veil_field(stirred), width = 0.03f + vmin(1.5f * blur, 0.25f);
    const real share = veil_share(&march->veil, field, width);
    const mask crossed = due & (share > 0.0f);
    if (any_lane(crossed)) {
      const VeilCrossing crossing =
          veil_crossing(&march->veil, field, width, 0.3f * across * sampler.step + 0.02f * jets->step);
      const real back = STEPS_BACK(crossing.t) * sampler.step;
      const JetPlace there = {parabola_before(&piece->radius, t, back),
                              parabola_before(&piece->clock, t, back), side};
      const Point2 on_veil = {recent_at(&march->x, stirred.x, crossing.t),
                              recent_at(&march->y, stirred.y, crossing.t)};
      /* A veil that touched the camera would be a flash. */
      const real whole = saturate(2.5f * (beam->distance + t * beam->length) * per_radius - 0.6f);
      veils += vselect(crossed,
                       whole * weight * share * crossing.steps *
                           jet_veil(gas, &there, on_veil, blur * (0.5f + 0.5f * jets->step * crossing.steps)),
                       0.0f);
    }
    recent_push(&march->x, stirred.x, due), recent_push(&march->y, stirred.y, due),
        recent_push(&march->veil, field, due);
    sampler_advance(&sampler, due);
  }
  sampler_finish(&sampler, &march->wait);
  return vec3(jets->spine[0] * spine + jets->veils[0] * veils,
              jets->spine[1] * spine + jets->veils[1] * veils,
              jets->spine[2] * spine + jets->veils[2] * veils);
}
