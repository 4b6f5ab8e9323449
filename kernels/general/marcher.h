/* A ray of the general integrator: all that it takes from one step, or one launch, to the next. */
#pragma once

#include "kernels/general/meetings.h"
#include "kernels/general/runge_kutta.h"
#include "kernels/general/transport.h"
#include "kernels/lanes/cubic.h"
#include "kernels/physics/photon.h"
#include "kernels/physics/ray_end.h"

/* Stands for infinity at the start of a ray, where rates are 0 / 0. */
#define LEAST_U 1e-15f
#define FIRST_STEP BY_PRECISION(0.12f, 0.04f)

typedef struct {
  Variables y, rate;
  Conserved conserved;
  Transport transport;
  real step;  /* the length to try next */
  real sweep; /* Mino time so far */
  real drift; /* the largest so far */
  real side;  /* of the equator: 1 or -1 */
  whole order, hits, steps, fate;
  mask beyond; /* on a wormhole's side of negative l */
  mask fresh;  /* `rate` is not known yet */
} Marcher;

GEO_FN void marcher_cross_plane(Marcher *ray, mask crossing, whole times) {
  ray->order = pick_whole(crossing, ray->order + times, ray->order);
  ray->side = pick(crossing & ((times & 1) != 0), -ray->side, ray->side);
}

/* A throat is a cylinder of radius 1, round which light winds evenly. The far side mirrors the near one. */
GEO_FN void marcher_cross_throat(Marcher *ray, real length, mask entering) {
  real *at = ray->y.of;
  const real axial = ray->conserved.axial, speed = greater(at[AT_RADIAL], 1e-30f);
  const Triple n = triple(at[AT_X], at[AT_Y], at[AT_Z]);
  const Triple velocity =
      triple(axial * n.y - at[AT_JY] * n.z, at[AT_JX] * n.z - axial * n.x, at[AT_JY] * n.x - at[AT_JX] * n.y);
  const real pace = root(square(at[AT_JX]) + square(at[AT_JY]) + square(axial) + 1e-30f);
  const real time = length * recip(speed), angle = lesser(pace * time, MOST_WINDING);
  const Triple ahead = scaled(velocity, recip(pace));
  real sine, cosine;
  sin_cos(wrap_angle(angle), &sine, &cosine);
  const Triple after = pick_triple(entering, plus(scaled(n, cosine), scaled(ahead, sine)), n);

  const real half_turns = (angle_of(ahead.z * ray->side, magnitude(n.z)) + angle) * (1 / PI);
  marcher_cross_plane(ray, entering & ((n.z != 0.0f) | (ahead.z != 0.0f)), to_whole(round_down(half_turns)));
  at[AT_X] = after.x, at[AT_Y] = after.y, at[AT_Z] = after.z;
  at[AT_DELAY] = pick(
      entering, at[AT_DELAY] + time * ray->conserved.energy - 2.0f * speed * recip(ray->conserved.energy),
      at[AT_DELAY]);
  at[AT_U] = pick(entering, 1.0f, at[AT_U]), at[AT_RADIAL] = pick(entering, -speed, at[AT_RADIAL]);
  ray->sweep = pick(entering, ray->sweep + time, ray->sweep);
  ray->beyond ^= entering, ray->fresh |= entering;
  ray->fate = pick_whole(entering & (angle >= MOST_WINDING), GEO_HIT_UNRESOLVED, ray->fate);
}

/* In a wormhole a photon's inverse_radius is l, and its infall is towards negative l. Gives how much of the
 * throat lies before a ray that starts in it, as if it had just come in; negative for the others. */
GEO_FN real place_in_wormhole(Marcher *ray, const GeoMarchPlan *plan, Photon *photon) {
  const real depth = 0.5f * NUMBER(plan->throat) - magnitude(photon->inverse_radius);
  const mask within = depth >= 0.0f;
  ray->beyond = (within & (photon->infall < 0.0f)) | (negate(within) & (photon->inverse_radius < 0.0f));
  const real ahead =
      0.5f * NUMBER(plan->throat) + pick(ray->beyond, -photon->inverse_radius, photon->inverse_radius);
  photon->infall = pick(ray->beyond, -photon->infall, photon->infall);
  photon->inverse_radius = recip(1.0f - lesser(depth, 0.0f));
  return pick(within, ahead, -1.0f);
}

/* The p_r that gives this rate of u. In the ingoing chart that is Delta p_r - P, which says nothing of p_r on
 * the horizon, so a ray on its way out takes it from H = 0. */
GEO_FN real radial_momentum(Marcher *ray, const GeoMetricPlan *metric, real infall) {
  Phase x = phase_of_ray(&ray->conserved, &ray->y);
  if (metric->chart != GEO_CHART_KERR_INGOING) {
    x.radial.value = spread(1.0f);
    return 2.0f * infall * recip(metric_norm(metric, x).square.by[BY_RADIAL]);
  }
  const KerrTerms kerr = kerr_terms(metric, x);
  const real p = kerr.p.value;
  /* Inside the horizon some light comes from the other exterior, not from ours. */
  const scalar horizon_u = 1 / NUMBER(metric->numbers[GEO_OUTER_HORIZON]);
  const mask inside = x.u.value >= horizon_u;
  x.u.value = spread(horizon_u);
  ray->fate = pick_whole(inside & (kerr_terms(metric, x).p.value <= 0.0f), GEO_HIT_HORIZON, ray->fate);
  return pick(p * infall > 0.0f, (p + infall) * recip(kerr.delta.value), kerr.k.value * recip(p - infall));
}

/* The delay starts from minus the camera's share, which is r + 2 M ln r but in the ingoing chart. */
GEO_FN real first_delay(const Marcher *ray, const GeoMarchPlan *plan, const Photon *photon) {
  const real u = ray->y.of[AT_U], r = recip(u);
  if (plan->plain_delay)
    return plan->metric.chart == GEO_CHART_KERR_INGOING ? spread(0.0f) : -r - 2 * mass_of(plan) * log_of(r);
  const real inverse = recip(photon->energy), slope = ray->y.of[AT_RADIAL] * inverse;
  const real impact2 = square(photon->swirl * inverse) + square(photon->polar_momentum * inverse);
  /* The second form cancels far away. */
  return pick((u < BY_PRECISION(3e-4f, 1e-8f)) & (slope > 0.0f),
              2 * mass_of(plan) - u * impact2 * recip(1.0f + slope), r * (slope - 1.0f));
}

GEO_LARGE_FN void marcher_start(Marcher *ray, const GeoMarchPlan *plan, Photon photon, real stagger) {
  ray->beyond = spread_whole(0) != 0, ray->fresh = spread_whole(0) == 0;
  ray->order = ray->hits = ray->steps = spread_whole(0);
  ray->fate = pick_whole(photon.in_view, RAY_FLYING, RAY_ABSORBED);
  ray->transport = transport_start(stagger);
  ray->step = spread(FIRST_STEP), ray->sweep = ray->drift = spread(0.0f);
  const real throat_ahead = plan->wormhole ? place_in_wormhole(ray, plan, &photon) : spread(-1.0f);

  const Conserved conserved = {photon.energy, photon.swirl * photon.sin_theta, photon.seen_energy};
  const Variables y = {{greater(photon.inverse_radius, LEAST_U), spread(0.0f), photon.sin_theta, spread(0.0f),
                        photon.cos_theta, -photon.swirl * photon.cos_theta, photon.polar_momentum,
                        photon.azimuth, spread(0.0f)}};
  ray->conserved = conserved, ray->y = ray->rate = y;
  ray->side = pick(photon_starts_above(&photon), 1.0f, -1.0f);
  ray->y.of[AT_RADIAL] = radial_momentum(ray, &plan->metric, photon.infall);
  ray->y.of[AT_DELAY] = first_delay(ray, plan, &photon);
  if (any_lane(throat_ahead >= 0.0f))
    marcher_cross_throat(ray, throat_ahead, (throat_ahead >= 0.0f) & photon.in_view);
}

GEO_FN Triple marcher_direction(const Variables *y) {
  const Triple n = triple(y->of[AT_X], y->of[AT_Y], y->of[AT_Z]);
  real sine, cosine;
  sin_cos(wrap_angle(y->of[AT_TURN]), &sine, &cosine);
  return scaled(triple(n.x * cosine - n.y * sine, n.x * sine + n.y * cosine, n.z), inverse_root(dot(n, n)));
}

/* The rings' columns, at r = 1/u. */
GEO_FN void ring_at(const GeoMarchPlan *plan, real r, real ring[GEO_RING_COLUMNS]) {
  const real place =
      GEO_RING_STEPS * root(saturate(log2_of(NUMBER(plan->inner_u) * r) * NUMBER(plan->inverse_log2_span)));
  const Cubic cubic = cubic_at(place, GEO_RING_STEPS);
  UNROLLED
  for (int column = 0; column < GEO_RING_COLUMNS; column++) {
    real entries[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
      entries[i] = fetch_scalar((const scalar *)plan->rings + (i * GEO_RING_COLUMNS + column),
                                cubic.first * GEO_RING_COLUMNS);
    ring[column] = cubic_sum(&cubic, entries);
  }
}

GEO_FN real ring_azimuth(const Variables *y, const real ring[GEO_RING_COLUMNS]) {
  return angle_of(y->of[AT_X], y->of[AT_Y]) + y->of[AT_TURN] + ring[GEO_RING_AZIMUTH];
}

GEO_FN real ring_delay(const GeoMarchPlan *plan, const Conserved *conserved, const Variables *y,
                       const real ring[GEO_RING_COLUMNS]) {
  const real delay = y->of[AT_DELAY] + ring[GEO_RING_DELAY];
  return plan->plain_delay ? delay : delay - y->of[AT_RADIAL] * recip(y->of[AT_U] * conserved->energy);
}

/* `y` is on the disk in the `wanted` lanes. */
GEO_LARGE_FN DiskHit marcher_disk_hit(const GeoMarchPlan *plan, const Conserved *conserved,
                                      const Variables *y, mask wanted) {
  const real r = recip(pick(wanted, y->of[AT_U], NUMBER(plan->inner_u)));
  real ring[GEO_RING_COLUMNS];
  ring_at(plan, r, ring);
  DiskHit hit;
  hit.radius = r * ring[GEO_RING_GIRTH];
  hit.azimuth = ring_azimuth(y, ring);
  hit.angular_velocity = ring[GEO_RING_ANGULAR_VELOCITY];
  const real inverse_emitted = root(greater(ring[GEO_RING_SLOWING], 0.0f)) *
                               recip(conserved->energy - hit.angular_velocity * conserved->axial);
  hit.redshift = conserved->seen_energy * inverse_emitted;
  hit.slant = root(square(y->of[AT_JX]) + square(y->of[AT_JY])) * inverse_emitted * recip(hit.radius);
  hit.delay = ring_delay(plan, conserved, y, ring);
  hit.polar_delay = spread(0.0f);
  return hit;
}
