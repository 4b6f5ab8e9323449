/* A ray of the dynamic tracer, which assumes no symmetry. It solves Hamilton's equations in x, y and z,
 * backwards in t. The momentum is kept as a direction and the logarithm of a size, after Bohn et al. (2015),
 * so that nothing diverges as a ray piles up on a horizon. doc/metric-files.md has the equations. */
#pragma once

#include "kernels/camera/photon.h"
#include "kernels/data/ray_result.h"

#if GEO_TRACER == GEO_TRACER_BINARY
#include "kernels/spacetime/binary/metric.h"
#else
#include "kernels/spacetime/file/flow.h"
#endif

/* The covariant momentum is N times the exponential of SIZE. The camera sees it with unit energy. */
enum { AT_X, AT_Y, AT_Z, AT_NX, AT_NY, AT_NZ, AT_SIZE, VARIABLES };

typedef struct {
  real of[VARIABLES];
} Variables;

/* All that the metric says of a ray at one time. Energies are those of the momentum N. */
typedef struct {
  Variables rates;
  real energy, local_energy, approach;
} Tangent;

typedef struct {
  real time; /* after the epoch */
  Variables y, rates;
  real step, ideal_step; /* the length to try next, and the best for the last step */
  real log_first_energy; /* for the normal observer at the camera */
  real log_blueshift;    /* of that observer's energy, since then */
  real energy, p_phi;    /* -p_t and p_phi, as last known. In a stationary metric, those at the camera. */
  real bending;          /* so far, in radians */
  real side;             /* of the equator: 1 or -1 */
  vint order, steps, status;
} DynamicRay;

GEO_FN Vec3 position_of(const Variables *y) {
  return vec3(y->of[AT_X], y->of[AT_Y], y->of[AT_Z]);
}

GEO_FN Vec3 direction_of(const Variables *y) {
  return vec3(y->of[AT_NX], y->of[AT_NY], y->of[AT_NZ]);
}

/* One copy serves every stage, but on CUDA in single precision, where calls would cost registers. */
#if defined(__CUDACC__) && !GEO_DOUBLE
GEO_FN
#else
GEO_OUTLINED_FN
#endif
void dynamic_tangent(const GeoDynamicPlan *plan, real time, const Variables *y, Tangent *tangent) {
  const Vec3 n = direction_of(y);
  real flow[GEO_FLOW_OUTPUTS];
#if GEO_TRACER == GEO_TRACER_BINARY
  BinaryField field;
  binary_field(&plan->binary, time, position_of(y), &field);
  binary_flow_of(field.holes, field.terms, n, splat(0.0f), flow);
#else
  formulas_flow(&plan->formulas, time, position_of(y), n, flow);
#endif
  /* A NaN makes the step fail, so no step leaves the region where the metric has a meaning. */
  const Vec3 force = vec3(flow[GEO_FLOW_FORCE], flow[GEO_FLOW_FORCE + 1], flow[GEO_FLOW_FORCE + 2]);
  const real growth = vselect(flow[GEO_FLOW_MARGIN] > 0.0f, dot(force, n) * recip(dot(n, n)), NAN);
  UNROLLED
  for (int i = 0; i < 3; i++) {
    tangent->rates.of[AT_X + i] = -flow[GEO_FLOW_VELOCITY + i];
    tangent->rates.of[AT_NX + i] = growth * y->of[AT_NX + i] - flow[GEO_FLOW_FORCE + i];
  }
  tangent->rates.of[AT_SIZE] = -growth;
  tangent->energy = flow[GEO_FLOW_ENERGY], tangent->local_energy = flow[GEO_FLOW_LOCAL_ENERGY];
  tangent->approach = flow[GEO_FLOW_APPROACH];
}

/* No step leaps over the centre or over a wall in the formulas. Nor does it take more than one e-fold of the
 * approach to a horizon, since its stages would then fall behind that. */
GEO_FN real longest_step(const Variables *y, const Tangent *tangent, real radius) {
  const Vec3 velocity = position_of(&tangent->rates);
  const real inwards =
      vmax(-dot(position_of(y), velocity), 0.0f) * recip(radius * (0.75f * radius + 2.0f) + 1e-20f);
  return recip(vmax(vmax(tangent->approach, tangent->rates.of[AT_SIZE]), vmax(inwards, 1e-20f)));
}

/* Here a photon's inverse_radius is r itself, and its momenta are on flat unit vectors: see
 * plan/viewpoint.c. From the screen at infinity they are its place on that. */
GEO_FN Variables first_variables(const GeoDynamicPlan *plan, const Photon *photon) {
  real sine, cosine;
  vsincos(wrap_angle(photon->azimuth), &sine, &cosine);
  const real s = photon->sin_theta, c = photon->cos_theta, south = photon->p_theta,
             east = photon->l_over_sin_theta;
  const Vec3 out = vec3(s * cosine, s * sine, c);
  const Vec3 across = vec3(south * c * cosine - east * sine, south * c * sine + east * cosine, -south * s);
  Vec3 x = vec3_scale(out, photon->inverse_radius), p = vec3_add(vec3_scale(out, photon->du_dtau), across);
  real scale = photon->observed_energy;
  if (plan->screen_distance > 0)
    x = vec3_sub(vec3_scale(out, plan->screen_distance), vec3_scale(across, recip(scale))), p = out,
    scale = splat(1.0f);
  const real inverse = vrsqrt(dot(p, p));
  const Variables y = {{x.x, x.y, x.z, p.x * inverse, p.y * inverse, p.z * inverse, -vlog(inverse * scale)}};
  return y;
}

GEO_FN void dynamic_start(DynamicRay *ray, const GeoDynamicPlan *plan, const Photon *photon, real time) {
  Tangent tangent;
  ray->time = time + plan->screen_distance, ray->y = first_variables(plan, photon);
  dynamic_tangent(plan, ray->time, &ray->y, &tangent);
  ray->rates = tangent.rates;
  const Vec3 x = position_of(&ray->y), n = direction_of(&ray->y);
  const real radius = vsqrt(dot(x, x));
  /* The screen is at infinity, though its rays start nearer. */
  if (plan->screen_distance > 0)
    ray->y.of[AT_SIZE] = -vlog(tangent.energy);
  const real size = vexp(ray->y.of[AT_SIZE]);
  ray->energy = tangent.energy * size, ray->p_phi = (x.x * n.y - x.y * n.x) * size;
  ray->log_first_energy = vlog(tangent.local_energy) + ray->y.of[AT_SIZE];
  ray->log_blueshift = ray->bending = ray->ideal_step = splat(0.0f);
  ray->step = vmin(0.25f * radius + 0.1f, longest_step(&ray->y, &tangent, radius));
  ray->side = vselect(vselect(x.z == 0.0f, ray->rates.of[AT_Z], x.z) > 0.0f, 1.0f, -1.0f);
  ray->order = ray->steps = splat_int(0);
  ray->status = vselect_int(photon->in_view, RAY_FLYING, RAY_ABSORBED);
}

/* Where the light came from. In a stationary metric the bending that is left falls off as 1 / r^2, so it is
 * half of r times its present rate. */
GEO_FN Vec3 dynamic_sky_direction(const DynamicRay *ray, const GeoDynamicPlan *plan) {
  const Vec3 x = position_of(&ray->y);
  const real reach = plan->stationary ? 0.5f * vsqrt(dot(x, x)) : splat(0.0f);
  const Vec3 n = vec3_add(direction_of(&ray->y), vec3_scale(direction_of(&ray->rates), reach));
  return vec3_scale(n, -vrsqrt(dot(n, n)));
}
