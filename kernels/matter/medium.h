/* What a medium is. A file in media/ gives three functions, named after its row in api/media.h:
 *
 *   double       <name>_plan(look, inclination, frame, medium)
 *       On the host: fills the GeoMedium, and gives the specific intensity of its unit of light in cgs, or 0.
 *   real         <name>_frequency(frame, point)
 *       -k_a u^a: the frequency that its fluid emits over the one that the camera sees. NaN where it has
 * none. Coefficients <name>_coefficients(frame, point, log2_shift, active) How it shines and absorbs there.
 * `log2_shift` is of the observed over the emitted frequency, g. */
#pragma once

#include "kernels/api/look.h"
#include "kernels/data/frame.h"
#include "kernels/data/path.h"

#include <assert.h>
#include <string.h>

/* For each unit of the ray's affine length. */
typedef struct {
  Vec3 emission; /* as the camera would see it through nothing */
  real absorption;
} Coefficients;

/* The longest substep may take this share of the way to the medium's bounds. */
#define CLEAR_SHARE 0.9f

/* How thick the medium is at u = 1/r, against its thickness at the centre. */
GEO_FN real medium_taper(const GeoMedium *medium, real u) {
  return 1.0f - medium->taper * square(medium->outer_u * recip(vmax(u, medium->outer_u)));
}

GEO_FN mask medium_contains(const GeoMedium *medium, real u, real cos_theta) {
  return (u > medium->outer_u) & (u < medium->inner_u) &
         (vabs(cos_theta) < medium->max_cos_theta * medium_taper(medium, u));
}

/* The longest substep, in the parameter of the heading's rates: (29) of doc/physics.md. It is `fine` enough
 * to resolve the medium, or else stays `clear` of it; `near` tells which. */
GEO_FN real bounded_step_limit(const GeoMedium *medium, PathHeading at, mask *near) {
  const real within = vmax(at.u, medium->outer_u), taper = medium_taper(medium, at.u);
  const real inverse_speed = vrsqrt(square(at.u_rate) + square(within * at.turn_rate) + 1e-30f);
  const real climb = vabs(at.z_rate) + (vabs(at.z) + medium->step_in_cos_theta) * at.turn_rate + 1e-30f;
  const real fine = vmin(within * vmin(medium->step_per_radius, medium->step_length * within) * inverse_speed,
                         medium->step_in_cos_theta * vsqrt(taper) * recip(climb));
  const real swelling = 2.0f * medium->max_cos_theta * (1.0f - taper) * recip(within * inverse_speed);
  const real clear = vmax(vmax(medium->outer_u - at.u, at.u - medium->inner_u) * inverse_speed,
                          (vabs(at.z) - medium->max_cos_theta * taper) * recip(climb + swelling));
  *near = CLEAR_SHARE * clear < fine;
  return vmax(fine, CLEAR_SHARE * clear);
}

GEO_FN real medium_step_limit(const GeoMedium *medium, PathHeading at) {
  mask near;
  return bounded_step_limit(medium, at, &near);
}

/* -k_a u^a for a fluid that circles the axis with l = -u_phi / u_t: (27). NaN if that outruns light. */
GEO_FN real circling_fluid_frequency(const PathPoint *point, real l) {
  const LocalMetric *g = &point->metric;
  const real energy = -point->k_cov[COORDINATE_T], k_phi = point->k_cov[COORDINATE_PHI];
  const real redshifted = 1.0f - g->omega_zamo * l, around = l * g->lapse_squared * recip(g->g_phiphi);
  return (redshifted * (energy - g->omega_zamo * k_phi) - around * k_phi) *
         vrsqrt(g->lapse_squared * (redshifted * redshifted - around * l));
}

/* Declares `Type` as a medium's parameters, and `accessor`, which gives a frame's. */
#define MEDIUM_PARAMETERS(Type, accessor)                                                                    \
  static_assert(sizeof(Type) <= GEO_MEDIUM_PARAMETERS * sizeof(float), "GeoMedium has too little room");     \
  GEO_FN const Type *accessor(const GeoFrame *frame) {                                                       \
    return (const Type *)frame->medium.parameters;                                                           \
  }
