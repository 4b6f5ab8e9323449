/* Radiative transfer along a step of the general integrator. */
#pragma once

#include "kernels/general/marcher.h"

/* Gives the point, and in `pace` how much affine parameter a unit of Mino time holds. */
GEO_FN GasPoint metric_gas_point(const GeoMetricPlan *metric, const Conserved *conserved, real u, real z,
                                 real *pace) {
  const real zero = spread(0.0f), one = spread(1.0f), r = recip(u), sin2 = greater(1.0f - z * z, 1e-7f);
  const real per_seen = recip(conserved->seen_energy);
  const Norm timelike = metric_norm(metric, phase_at(u, z, one, zero, zero, zero));
  const real inverse = recip(timelike.square.value);
  GasPoint point;
  point.place.radius = r, point.place.cos_theta = z, point.place.sin_theta = root(sin2);
  point.place.azimuth = point.place.time = zero;
  point.energy = conserved->energy * per_seen, point.angular_momentum = conserved->axial * per_seen;
  point.lapse_squared = -timelike.scale.value * inverse;
  point.dragging = -0.5f * timelike.square.by[BY_AXIAL] * inverse;
  /* The momentum (omega L, L) lies along the ZAMO's e_phi. */
  const real around = metric_norm(metric, phase_at(u, z, point.dragging, zero, one, zero)).square.value;
  point.girth_squared = timelike.scale.value * sin2 * recip(timelike.square.by[BY_TOTAL] + around * sin2);
  *pace = timelike.scale.value * r * r * conserved->seen_energy;
  return point;
}

/* The clouds' noise exists in single precision only. */
#define gas_kind(frame) BY_PRECISION((frame)->gas.kind, GEO_GAS_RADIO)

/* A node at `share` of the step, which stands for `span` of it. */
GEO_FN void gather_at(Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan, const Path *path,
                      real share, real span, mask wanted) {
  const Variables y = path_at(path, share);
  wanted &= transport_meets_gas(&frame->gas, y.of[AT_U], y.of[AT_Z]);
  if (!any_lane(wanted))
    return;
  real pace;
  GasPoint point = metric_gas_point(&plan->metric, &ray->conserved,
                                    pick(wanted, y.of[AT_U], frame->gas.outer_u), y.of[AT_Z], &pace);
  const int kind = gas_kind(frame);
  if (kind == GEO_GAS_VISIBLE) {
    real ring[GEO_RING_COLUMNS];
    ring_at(plan, point.place.radius, ring);
    point.place.azimuth = pick(wanted, ring_azimuth(&y, ring), 0.0f);
    point.place.time = pick(wanted, -ring_delay(plan, &ray->conserved, &y, ring), 0.0f);
  }
  transport_gather(frame, kind, &ray->transport, &point, pace * span * path->length, wanted);
}

GEO_LARGE_FN void gather_along(Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan,
                               const Path *path, mask going) {
  real along = spread(0.0f);
  ROLLED
  for (going &= ray->transport.transmitted > 0.0f; any_lane(going);) {
    const Triple turning =
        triple(path_slope(path, AT_X, along), path_slope(path, AT_Y, along), path_slope(path, AT_Z, along));
    const real stride =
        greater(transport_stride(&frame->gas, path_value(path, AT_U, along), path_slope(path, AT_U, along),
                                 path_value(path, AT_Z, along), turning.z, root(dot(turning, turning))),
                1.0f / MOST_PIECES);
    const real piece = pick(going, lesser(stride, path->end - along), 0.0f);
    ROLLED
    for (int i = 0; i < PIECE_NODES; i++)
      gather_at(ray, frame, plan, path, along + piece * piece_node(gas_kind(frame), &ray->transport, i),
                0.5f * piece, going);
    going &= (ray->transport.transmitted > 0.0f) & (stride < path->end - along);
    along += piece;
  }
}
