/* The binary's three disks, which lie in its orbital plane: one round each hole, and one round both.
 *
 * In a picture each is the frame's one thin disk, stretched to fit between its own edges. So a hit gives the
 * place on that disk, and the time on that disk's clock. */
#pragma once

#include "kernels/data/ray_result.h"
#include "kernels/spacetime/binary/metric.h"

/* A mini-disk that tides have cut down to this log2 of its inner radius is gone. */
#define NARROWEST_SPAN 0.01f
/* Of the temperature in a picture, for the circumbinary disk. */
#define CIRCUMBINARY_HEAT 0.8f
/* (1 / u^t)^2. In the last orbits, a fast spin's innermost gas would outrun light. Below the first of these
 * it has fallen in, and in a picture it fades from the second. */
#define LEAST_GAS_NORM 0.02f
#define FADING_GAS_NORM 0.1f

/* The disk that a place belongs to, or is beyond the outer edge of. */
typedef struct {
  Hole centre; /* for the circumbinary disk, the whole mass at rest */
  Vec3 at;     /* in the centre's rest frame */
  real radius;
  real place; /* from 0 on the inner edge to 1 on the outer, by the logarithm; NEVER in no disk */
  real heat, pace, lead, turn;
} BinaryDisk;

GEO_FN BinaryDisk nearest_binary_disk(const GeoBinaryDisks *disks, const BinaryField *field, Vec3 x) {
  const real zero = splat(0.0f), radius = vsqrt(dot(x, x));
  const real cavity = vsqrt(vsqrt(disks->cavity[0] + disks->cavity[1] * field->orbit.peters4));
  const real span = vlog2(vmax(disks->outer * recip(cavity), disks->least_span));
  const mask outside = radius >= cavity;
  BinaryDisk disk = {{splat(1.0f), {zero, zero, zero}, zero, zero, zero, zero},
                     x,
                     radius,
                     vselect(outside, vlog2(radius * recip(cavity)) * recip(span), NEVER),
                     splat(CIRCUMBINARY_HEAT),
                     splat(disks->pace[GEO_CIRCUMBINARY]),
                     splat(disks->lead[GEO_CIRCUMBINARY]),
                     zero};
  UNROLLED
  for (int i = 0; i < 2; i++) {
    const KerrSchild *term = &field->terms[i];
    const Hole *hole = &field->holes[i];
    const real own_span =
        vlog2(vmax(disks->outer_share[i] * field->orbit.separation, 1e-9f) * (1 / disks->inner[i]));
    const real place = vlog2(term->r * (1 / disks->inner[i])) * recip(own_span);
    const mask nearer = mask_not(outside) & (own_span > NARROWEST_SPAN) & (place < disk.place);
    disk.centre.mass = vselect(nearer, hole->mass, disk.centre.mass);
    disk.centre.spin.z = vselect(nearer, hole->spin.z, disk.centre.spin.z);
    disk.centre.vx = vselect(nearer, hole->vx, disk.centre.vx),
    disk.centre.vy = vselect(nearer, hole->vy, disk.centre.vy);
    disk.at = vec3_select(nearer, term->at, disk.at);
    disk.radius = vselect(nearer, term->r, disk.radius), disk.place = vselect(nearer, place, disk.place);
    disk.heat = vselect(nearer, 1.0f, disk.heat),
    disk.turn = vselect(nearer, 2.0f * (float)(i + 1), disk.turn);
    disk.pace = vselect(nearer, disks->pace[i], disk.pace),
    disk.lead = vselect(nearer, disks->lead[i], disk.lead);
  }
  return disk;
}

/* The energy that the gas measures of a photon with the covariant momentum (-energy, p). The gas circles as
 * it would round its centre alone, and moves with that. */
GEO_FN real binary_gas_energy(const BinaryField *field, const BinaryDisk *disk, real energy, Vec3 p,
                              real *norm) {
  const Hole *centre = &disk->centre;
  const real root = vsqrt(centre->mass),
             rate = root * recip(disk->radius * vsqrt(disk->radius) + centre->spin.z * root);
  const real gamma = vrsqrt(1.0f - square(centre->vx) - square(centre->vy));
  const Vec3 circling = vec3(-rate * disk->at.y, rate * disk->at.x, 0.0f);
  const real along = along_velocity(centre, circling), u_t = gamma * (1.0f + along);
  const Vec3 u = plus_velocity(centre, circling, gamma + square(gamma) * recip(gamma + 1.0f) * along);
  *norm = square(u_t) - dot(u, u);
  UNROLLED
  for (int i = 0; i < 2; i++)
    *norm -= field->terms[i].f * square(field->terms[i].k_t * u_t + dot(field->terms[i].k, u));
  return (energy * u_t - dot(p, u)) * vrsqrt(vmax(*norm, LEAST_GAS_NORM));
}

/* For light that crosses the plane at x with the momentum `size` times n. Gives the lanes that hit. The delay
 * counts from the epoch. */
GEO_FN mask binary_disk_hit(const GeoFrame *frame, const GeoDynamicPlan *plan, real time, Vec3 x, Vec3 n,
                            real size, DiskHit *hit) {
  BinaryField field;
  real flow[GEO_FLOW_OUTPUTS], norm;
  binary_field(&plan->binary, time, x, &field);
  binary_flow_of(field.holes, field.terms, n, splat(0.0f), flow);
  const BinaryDisk disk = nearest_binary_disk(&plan->disks, &field, x);
  const real emitted = vmax(binary_gas_energy(&field, &disk, flow[GEO_FLOW_ENERGY], n, &norm), 1e-3f);
  const mask orbits = norm > LEAST_GAS_NORM;
  hit->radius = disk.radius, hit->azimuth = vatan2(disk.at.y, disk.at.x);
  hit->redshift = recip(emitted * size), hit->cos_emission_angle = vmin(vabs(n.z) * recip(emitted), 1.0f);
  hit->delay = -time, hit->angular_velocity = hit->polar_delay = splat(0.0f);
  if (!frame->chunk.records)
    return orbits & (disk.place >= 0.0f) & (disk.place <= 1.0f);

  /* The frame's disk shows the whole of this shift, which is all that sets one disk's heat apart. */
  const real fade = vmin((norm - LEAST_GAS_NORM) * (1 / (FADING_GAS_NORM - LEAST_GAS_NORM)), 1.0f);
  hit->redshift = fade * disk.heat * vpow(vmin(hit->redshift, 8.0f), plan->disks.beaming);
  hit->radius = vexp2(frame->disk.log2_inner + vmin(disk.place / frame->disk.inverse_log2_span, 9.0f));
  hit->azimuth += disk.turn, hit->delay = -disk.lead - disk.pace * time;
  hit->angular_velocity = recip(hit->radius) * vrsqrt(hit->radius);
  return orbits & (disk.place < NEVER) & is_on_disk(frame, recip(hit->radius));
}
