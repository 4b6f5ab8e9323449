/* A Kerr ray's path in ingoing Kerr-Schild coordinates, in whichever chart it is traced. Any point of a
 * segment can be asked for, since the azimuth and the time do not depend on the points before it. */
#pragma once

#include "kernels/data/plasma_point.h"
#include "kernels/geodesic/kerr/segment.h"

/* A ray that is bound for the horizon is given up once the light from there is shifted to the red by about
 * this factor, or it is within this share of the horizon's radius. */
#define FAINTEST_SHIFT 100.0f
#define HORIZON_SKIN 1e-4f

typedef struct {
  Segment segment;
  /* The azimuth that is added to the sphere's: at the segment's ends, and between them Hermite's cubic. */
  real turned, turned_after, turning[3];
} KerrSchildPath;

typedef struct {
  PlasmaPlace place;
  real u, du_dtau; /* which the place may not have, if that is far from the gas */
  real p_theta;
  real slip;    /* L / sin(theta) - a E sin(theta) */
  real ingoing; /* k_r + E, which vanishes for a photon that falls straight in */
  Vec3 rates;   /* of ln r, theta and phi sin(theta) */
} KerrSchildPoint;

/* u^2 H of (17) in doc/physics.md, which is finite at infinity. */
GEO_FN real ingoing_momentum(const KerrConstants *kerr, const RadialMotion *motion, real u, real du_dtau) {
  u = vselect(u == 0.0f, 1e-12f, u);
  return u * u * ingoing_rate(kerr, motion, u, du_dtau);
}

/* For a ray that has just been started, at `start_time` of its chart. */
GEO_FN void kerr_schild_start(KerrSchildPath *path, const GeoFrame *frame, bool ingoing, const Ray *ray,
                              scalar start_time) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  path_start(&path->segment, frame, ingoing, ray, start_time);
  path->turned = ray->photon.azimuth;
  if (!ingoing)
    path->turned += kerr->spin * inverse_delta_integral(kerr, recip(vmax(ray->u, 1e-15f)));
}

/* Whether the segment that is to come has nothing more to show than the horizon. */
GEO_FN mask kerr_schild_has_fallen(const KerrSchildPath *path, const GeoFrame *frame) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const Ray *ray = path->segment.ray;
  const real u = path->segment.heading.u, du_dtau = path->segment.heading.u_rate,
             height = 1.0f - kerr->outer * u;
  const mask bound = ((du_dtau > 0.0f) & (u >= ray->point_of_no_return)) |
                     ((height < 0.0f) & (ray->status == GEO_HIT_HORIZON));
  return bound & ((vabs(height) < HORIZON_SKIN) | (ingoing_momentum(kerr, &ray->radial, u, du_dtau) >
                                                   FAINTEST_SHIFT * ray->photon.observed_energy));
}

GEO_FN void kerr_schild_open_segment(KerrSchildPath *path, const GeoFrame *frame, mask active) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  Segment *segment = &path->segment;
  const RadialMotion *motion = &segment->ray->radial;
  const real first = ingoing_momentum(kerr, motion, segment->heading.u, segment->heading.u_rate);
  path_open_segment(segment, frame, active);
  const real length = segment->length;
  segment_move(segment, length);
  const real last = ingoing_momentum(kerr, motion, segment->heading.u, segment->heading.u_rate);
  real mean = splat(0.0f);
  ROLLED
  for (int i = 0; i < GAUSS_NODES; i++) {
    real du_dtau;
    const real u = series_value_and_rate(&segment->u, length * gauss_node(i), &du_dtau);
    mean += gauss_weight(i) * ingoing_momentum(kerr, motion, u, du_dtau);
  }
  /* The rate is a (E - u^2 H), by (17). */
  path->turning[0] = kerr->spin * (motion->energy - first);
  path->turning[1] = kerr->spin * (2.0f * first + last - 3.0f * mean) * recip(length);
  path->turning[2] = kerr->spin * (2.0f * mean - first - last) * recip(length * length);
  path->turned_after = path->turned + kerr->spin * (motion->energy - mean) * length;
}

/* From the camera to this far into the segment. */
GEO_LARGE_FN PathIntegrals integrals_at(const Segment *segment, const GeoFrame *frame, real along) {
  PathIntegrals sums = segment->integrals;
  set_integrals(
      &sums.radial, MASK_ALL, sums.radial,
      step_integrals(&OPTICS(frame)->kerr, &segment->ray->radial, segment->ingoing, &segment->u, along));
  UNROLLED
  for (int i = 0; i < GAUSS_NODES; i++)
    sums.z_squared += gauss_weight(i) * along * square(series_value(&segment->n.z, along * gauss_node(i)));
  sums.mino_time += along;
  return sums;
}

/* `timed` is the same for the whole path. */
GEO_FN void kerr_schild_close_segment(KerrSchildPath *path, const GeoFrame *frame, bool timed) {
  if (timed)
    path->segment.integrals = integrals_at(&path->segment, frame, path->segment.length);
  path_close_segment(&path->segment, frame);
  path->turned = path->turned_after;
}

/* (5) of doc/physics.md, with the tortoise coordinate r* between the two kinds of time. */
GEO_FN real kerr_schild_time(const Segment *segment, const GeoFrame *frame, real along, real u,
                             real du_dtau) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const RadialMotion *motion = &segment->ray->radial;
  const PathIntegrals sums = integrals_at(segment, frame, along);
  const scalar a2 = kerr->spin * kerr->spin;
  const real r = recip(u);
  const real time =
      segment->start_time - a2 * motion->energy * sums.z_squared + motion->a2e_minus_al * sums.mino_time;
  if (segment->ingoing)
    return time - sums.radial.first_order - a2 * sums.radial.second_order - r;
  return time -
         radial_delay(kerr, motion, false, &segment->ray->photon, &sums.radial, sums.mino_time, u, du_dtau) +
         (tortoise_radius(kerr, r, u) - r);
}

/* The place is kept within 1 / least_u. Its time is the start's unless it is `timed`. */
GEO_FN KerrSchildPoint kerr_schild_point(const KerrSchildPath *path, const GeoFrame *frame, real along,
                                         float least_u, bool timed) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const Segment *segment = &path->segment;
  const RadialMotion *motion = &segment->ray->radial;
  KerrSchildPoint point;
  real dz_dtau;
  point.u = series_value_and_rate(&segment->u, along, &point.du_dtau);
  const real x = series_value(&segment->n.x, along), y = series_value(&segment->n.y, along);
  const real u = vmax(point.u, least_u), sin2 = x * x + y * y + 1e-8f, inverse_sin = vrsqrt(sin2);
  point.place.radius = recip(u);
  point.place.cos_theta = series_value_and_rate(&segment->n.z, along, &dz_dtau);
  point.place.sin_theta = sin2 * inverse_sin;
  point.place.azimuth = vatan2(y, x) + path->turned +
                        along * (path->turning[0] + along * (path->turning[1] + along * path->turning[2]));
  point.place.time =
      timed ? kerr_schild_time(segment, frame, along, u, point.du_dtau) : splat(segment->start_time);
  point.p_theta = dz_dtau * inverse_sin;
  point.slip = motion->angular_momentum * inverse_sin - kerr->spin * motion->energy * point.place.sin_theta;
  point.ingoing = ingoing_momentum(kerr, motion, u, point.du_dtau);
  point.rates = vec3(point.du_dtau * point.place.radius, point.p_theta,
                     point.slip + kerr->spin * point.place.sin_theta * point.ingoing);
  return point;
}
