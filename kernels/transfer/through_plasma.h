/* Polarised transfer along a whole Kerr ray. The plasma is sampled at nodes about a cell apart. Between two
 * nodes its coefficients and its cuts are taken to be linear, and the part that has gas is one even slab. So
 * the error is of second order even at the edges of the gas. */
#pragma once

#include "kernels/geodesic/kerr/kerr_schild_path.h"
#include "kernels/geodesic/kerr/walker_penrose.h"
#include "kernels/matter/plasma.h"
#include "kernels/matter/synchrotron.h"
#include "kernels/transfer/stokes.h"

#define MAX_NODES 32768
/* Light behind a smaller transmittance than the first is left out, and behind the second it is stepped past.
 */
#define OPAQUE_PLASMA 1e-6f
#define DIM_PLASMA 3e-3f
/* Beside the horizon a ray winds on for ever, in light that is too red to matter. Steps follow only this
 * rate. */
#define FASTEST_WINDING 4.0f
/* How much Faraday's effects count against absorption in shortening a step. */
#define DEPTH_OF_A_RADIAN 0.2f
#define CUT_PARTS 3

typedef struct {
  StokesTransfer stokes; /* with Q and U counted from where the Walker-Penrose constant is real */
  real optical_depth, faraday_depth;
  vint nodes;
  vint status; /* a GeoHit, or RAY_ABSORBED */
} PlasmaLight;

/* Coefficients are for each unit of Mino time. */
typedef struct {
  Slab slab;
  real cut, edge;
} PlasmaNode;

/* The work is done on the normal observer's axes, where the ingoing principal null direction is along -x. */
GEO_FN PlasmaNode plasma_node(const GeoFrame *frame, const Ray *ray, const KerrSchildPoint *point,
                              const Plasma *gas) {
  const scalar spin = OPTICS(frame)->kerr.spin;
  const PlasmaPlace *place = &point->place;
  const KerrSchild metric = kerr_schild_at(spin, place->radius, place->cos_theta, place->sin_theta);
  const real lapse = recip(metric.inverse_lapse), per_length = recip(metric.root_sigma);
  const real energy = lapse * (ray->radial.energy + metric.potential * point->ingoing);
  const Vec3 k = vec3(lapse * (point->ingoing - ray->radial.energy), per_length * point->rates.y,
                      per_length * point->rates.z);
  const Vec3 u = kerr_schild_to_axes(&metric, gas->velocity),
             b = kerr_schild_to_axes(&metric, gas->direction);
  const real gamma = vsqrt(1.0f + dot(u, u)),
             per_frequency = recip(vmax(gamma * energy - dot(u, k), 1e-3f * energy / gamma));

  /* The field, with so much of the gas's four-velocity that it lies across the ray. */
  const real added = dot(k, b) * per_frequency, b_time = dot(u, b);
  const real cosine = (added - b_time) * vrsqrt(dot(b, b) + b_time * b_time + 1e-36f);
  const Vec3 f = vec3_add(b, vec3_scale(u, added));
  const real of_k = point->ingoing * metric.inverse_lapse, of_f = f.x + gamma * added;
  const Complex along_field = stokes_axis(
      walker_penrose(spin, place->radius, place->cos_theta, complex_of(point->p_theta, point->slip),
                     complex_of(f.y * of_k - k.y * of_f, f.z * of_k - k.z * of_f)));

  const real observed = ray->photon.observed_energy, length = metric.sigma * observed;
  const Synchrotron local = thermal_synchrotron(&frame->plasma, gas, observed * per_frequency, cosine);
  const Complex across = complex_scale(along_field, -length);
  const PlasmaNode node = {
      {local.source * local.absorption * length, local.absorption * length,
       vec3(local.absorption_q * across.re, local.absorption_q * across.im, local.absorption_v * length),
       vec3(local.conversion * across.re, local.conversion * across.im, local.rotation * length)},
      gas->cut,
      gas->edge};
  return node;
}

GEO_FN PlasmaNode node_select(mask active, const PlasmaNode *yes, const PlasmaNode *no) {
  const PlasmaNode node = {{vselect(active, yes->slab.emission, no->slab.emission),
                            vselect(active, yes->slab.absorption, no->slab.absorption),
                            vec3_select(active, yes->slab.dichroism, no->slab.dichroism),
                            vec3_select(active, yes->slab.faraday, no->slab.faraday)},
                           vselect(active, yes->cut, no->cut),
                           vselect(active, yes->edge, no->edge)};
  return node;
}

/* Narrows a part of a step to where a number that changes evenly over the step is positive. */
GEO_FN void keep_positive(real before, real after, real *from, real *to) {
  const real zero = saturate(before * recip(before - after));
  *from = vselect(before < 0.0f, vmax(*from, zero), *from), *to = vselect(after < 0.0f, vmin(*to, zero), *to);
}

GEO_FN void cross_step(PlasmaLight *light, const PlasmaNode *before, const PlasmaNode *after, real step,
                       mask active, mask visible) {
  real from = splat(0.0f), to = splat(1.0f);
  keep_positive(before->cut, after->cut, &from, &to);
  keep_positive(before->edge, after->edge, &from, &to);
  const real length = (to - from) * step, middle = 0.5f * (from + to);
  active &= length > 0.0f;
  if (!any_lane(active))
    return;
  const Slab *first = &before->slab, *second = &after->slab;
  const Slab slab = {lerp(first->emission, second->emission, middle),
                     lerp(first->absorption, second->absorption, middle),
                     vec3_lerp(first->dichroism, second->dichroism, middle),
                     vec3_lerp(first->faraday, second->faraday, middle)};
  light->optical_depth += vselect(active, slab.absorption * length, 0.0f);
  light->faraday_depth += vselect(active, vabs(slab.faraday.z) * length, 0.0f);
  stokes_through_slab(&light->stokes, &slab, length, active & visible);
}

/* In Mino time. `longest` is the segment's length, which shrinks towards the horizon. Gas that can be `seen`
 * gets steps down to half as long where it absorbs or rotates much in one. */
GEO_FN real plasma_step(const GeoPlasma *plasma, const KerrSchildPoint *point, const Plasma *gas,
                        const Slab *slab, mask seen, real longest) {
  const Vec3 rates = vec3(point->rates.x, point->rates.y, vmin(vabs(point->rates.z), FASTEST_WINDING));
  const Vec3 cells = vec3_mul(rates, gas->cells);
  const real per_speed = vrsqrt(dot(rates, rates) + 1e-20f);
  const real resolving = vclamp(plasma->step_cells * vrsqrt(dot(cells, cells)),
                                plasma->least_step * per_speed, plasma->longest_step * per_speed);
  const real depth = slab->absorption + DEPTH_OF_A_RADIAN * (vabs(slab->faraday.x) + vabs(slab->faraday.y) +
                                                             vabs(slab->faraday.z));
  const real shortened = vclamp(plasma->step_depth * recip(depth),
                                0.5f * vmax(resolving, 1.25f * plasma->least_step * per_speed), resolving);
  const real fine = vmin(vselect(seen & (gas->cut > 0.0f), shortened, resolving), longest);
  const real clear = (0.97f / plasma->outer - point->u) * vrsqrt(square(point->du_dtau) + square(point->u));
  return vselect(point->u * plasma->outer < 0.8f, clear, fine);
}

/* A step that crosses a cut is taken again in parts, since the brightest gas often lies along it. */
typedef struct {
  real along;   /* the next node's place in the segment */
  real step;    /* that leads to it */
  vint retaken; /* the parts that are still to come, this one included */
} Stride;

/* Gives the lanes that keep the node at which they are. */
GEO_FN mask stride_on(Stride *stride, real next, mask crosses_cut, mask active) {
  const mask again = active & crosses_cut & (stride->retaken == 0), kept = active & mask_not(again);
  const real step =
      vselect(again, stride->step * (1.0f / CUT_PARTS), vselect(stride->retaken > 1, stride->step, next));
  stride->along = vselect(active, stride->along + step - vselect(again, stride->step, 0.0f), stride->along);
  stride->step = vselect(active, step, stride->step);
  stride->retaken = vselect_int(
      again, CUT_PARTS, vselect_int(kept & (stride->retaken > 0), stride->retaken - 1, stride->retaken));
  return kept;
}

/* For a ray that has just been started. Its depths go on behind opaque gas if `whole`. */
GEO_LARGE_FN PlasmaLight transfer_through_plasma(const GeoFrame *frame, bool ingoing, const Ray *ray,
                                                 scalar start_time, bool whole) {
  const GeoPlasma *plasma = &frame->plasma;
  const float outer_u = 1 / plasma->outer;
  const mask misses =
      (ray->u < outer_u) & (outer_u < ESCAPE_U) &
      (square(ray->radial.energy) + outer_u * outer_u * radial_potential(&ray->radial, splat(outer_u)) <
       0.0f);
  PlasmaLight light = {stokes_start(), splat(0.0f), splat(0.0f), splat_int(0),
                       vselect_int(ray->photon.in_view & mask_not(misses), RAY_FLYING, GEO_HIT_SKY)};
  PlasmaNode before = {{splat(0.0f)}};
  KerrSchildPath path;
  kerr_schild_start(&path, frame, ingoing, ray, start_time);
  Stride stride = {splat(0.0f), splat(0.0f), splat_int(1)};
  real transmittance = splat(1.0f);
  ROLLED
  for (int segments = 0; segments < MAX_STEPS; segments++) {
    light.status = vselect_int((light.status == RAY_FLYING) & kerr_schild_has_fallen(&path, frame),
                               GEO_HIT_HORIZON, light.status);
    if (!any_lane(light.status == RAY_FLYING))
      break;
    kerr_schild_open_segment(&path, frame, light.status == RAY_FLYING);
    const real length = path.segment.length;
    ROLLED
    for (mask due; any_lane(due = (light.status == RAY_FLYING) & (stride.along <= length));) {
      const KerrSchildPoint point =
          kerr_schild_point(&path, frame, vmin(stride.along, length), 0.5f * outer_u, plasma->slow_light);
      const Plasma gas = plasma_at(frame, &point.place);
      const PlasmaNode node = plasma_node(frame, ray, &point, &gas);
      const real step = stride.step;
      const mask seen = transmittance > DIM_PLASMA;
      const mask kept =
          stride_on(&stride, plasma_step(plasma, &point, &gas, &node.slab, seen, length),
                    seen & ((before.cut > 0.0f) != (node.cut > 0.0f)) & (before.edge > 0.0f), due);
      cross_step(&light, &before, &node, step, kept, transmittance >= OPAQUE_PLASMA);
      before = node_select(kept, &node, &before);
      transmittance = stokes_transmittance(&light.stokes);
      light.nodes = vselect_int(due, light.nodes + 1, light.nodes);
      const mask escaped = kept & (point.du_dtau < 0.0f) & (point.u < fminf(outer_u, ESCAPE_U));
      const vint status =
          vselect_int(escaped, GEO_HIT_SKY,
                      vselect_int(transmittance < (whole ? 0 : OPAQUE_PLASMA), RAY_ABSORBED,
                                  vselect_int(light.nodes < MAX_NODES, RAY_FLYING, GEO_HIT_UNRESOLVED)));
      light.status = vselect_int(due, status, light.status);
    }
    stride.along -= length;
    kerr_schild_close_segment(&path, frame, plasma->slow_light);
    /* It may have passed the gas by, between two nodes. */
    light.status = vselect_int((light.status == RAY_FLYING) & (path.segment.heading.u_rate < 0.0f) &
                                   (path.segment.heading.u < 0.5f * fminf(outer_u, ESCAPE_U)),
                               GEO_HIT_SKY, light.status);
  }
  light.status = vselect_int(light.status == RAY_FLYING, GEO_HIT_UNRESOLVED, light.status);
  return light;
}
