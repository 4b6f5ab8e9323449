/* A ray's motion in u = 1/r, and the integrals along it that give its azimuth and delay:
 *
 *   u'^2 = p^2 - K u^2 (1 - 2u + s u^2),     p = E + N u^2,  N = a^2 E - a L,  s = a^2 + q^2.
 *
 * A far camera's rays use Boyer-Lindquist coordinates. A near one's use ingoing coordinates, which are
 * regular at the horizon. See doc/physics.md. */
#pragma once

#include "kernels/physics/photon.h"
#include "kernels/physics/series.h"

/* A step covers at most this share of the way to a pole of the integrands. */
#define POLE_SHARE BY_PRECISION(0.45f, 0.15f)
/* Where the ray hovers, the drift is all rounding, and projecting it away would move the ray far. */
#define PROJECTION_DAMPING 1e-3f

typedef struct {
  real energy, angular_momentum;
  real carter_k, twist;    /* K and N */
  real quadratic, quartic; /* u'^2 = E^2 + quadratic u^2 + 2 K u^3 + quartic u^4 */
} RadialMotion;

/* Far: u / (Delta u^2), u^2 / (Delta u^2) and K u + quartic u^2.  Near: H, H u^2 and 0, with H = K / (p -
 * u'). */
typedef struct {
  real first, second, third;
} Moments;

GEO_FN RadialMotion radial_start(const Spacetime *spacetime, const Photon *photon) {
  RadialMotion motion;
  const real slip = spacetime->spin * photon->energy * photon->sin_theta - photon->swirl;
  motion.energy = photon->energy;
  motion.angular_momentum = photon->swirl * photon->sin_theta;
  motion.carter_k = square(photon->polar_momentum) + slip * slip;
  motion.twist = spacetime->spin * (spacetime->spin * motion.energy - motion.angular_momentum);
  motion.quadratic = 2.0f * motion.energy * motion.twist - motion.carter_k;
  motion.quartic = square(motion.twist) - motion.carter_k * spacetime->extremality;
  return motion;
}

/* Delta u^2, in factors that stay exact beside the horizon. */
GEO_FN real scaled_delta(const Spacetime *spacetime, real u) {
  return (1.0f - spacetime->outer * u) * (1.0f - spacetime->inner * u);
}

GEO_FN real radial_p(const RadialMotion *motion, real u) {
  return motion->energy + motion->twist * u * u;
}

/* (u'^2 - E^2) / u^2 */
GEO_FN real radial_potential(const RadialMotion *motion, real u) {
  return motion->quadratic + u * (2.0f * motion->carter_k + u * motion->quartic);
}

/* u'^2 has at most one minimum, at a root of a quadratic. Where it is negative no ray can pass. */
typedef struct {
  real lowest; /* the u of that minimum, or the horizon's */
  real height; /* u'^2 / E^2 there, which is zero on the edge of the shadow */
  mask blocks;
} Barrier;

GEO_FN Barrier radial_barrier(const Spacetime *spacetime, const RadialMotion *motion) {
  const real k3 = 3.0f * motion->carter_k,
             discriminant = k3 * k3 - 8.0f * motion->quadratic * motion->quartic;
  const real lowest = -2.0f * motion->quadratic * recip(k3 + root(discriminant));
  const mask exists = (lowest > 0.0f) & (lowest < spacetime->horizon_u);
  Barrier barrier;
  barrier.lowest = pick(exists, lowest, spacetime->horizon_u);
  const real energy2 = square(motion->energy),
             minimum = energy2 + square(barrier.lowest) * radial_potential(motion, barrier.lowest);
  barrier.height = minimum * recip(energy2);
  barrier.blocks = exists & (minimum < 0.0f);
  return barrier;
}

/* u'' */
GEO_FN real radial_pull(const RadialMotion *motion, real u) {
  return u * (motion->quadratic + u * (3.0f * motion->carter_k + u * (2.0f * motion->quartic)));
}

/* Fills a series from its first terms, with the pull expanded about the start u. The change in u has no
 * constant term, which shortens the products. An even series is in powers of the time's square. */
GEO_FN void extend_radial_series(Series *series, const RadialMotion *motion, real u, bool even) {
  const real cubic = 4.0f * motion->quartic, second = 3.0f * motion->carter_k + 1.5f * cubic * u;
  const real *change = series->c + 1;
  real stiffness[SERIES_ORDER - 1] = {motion->quadratic + u * (3.0f * motion->carter_k + second)};
  const int first = even ? 2 : 3;
  UNROLLED
  for (int k = 0; k + first <= SERIES_ORDER; k++) {
    if (k > 0)
      stiffness[k] =
          k > 1 ? second * change[k - 1] + cubic * half_square_term(change, k - 2) : second * change[0];
    const int exponent = even ? 2 * (k + first) : k + first;
    series->c[k + first] = product_term(change, stiffness, k) * (1 / (scalar)(exponent * (exponent - 1)));
  }
}

GEO_FN Series radial_series(const RadialMotion *motion, real u, real infall) {
  Series series = {{u, infall, 0.5f * radial_pull(motion, u)}};
  extend_radial_series(&series, motion, u, false);
  return series;
}

/* Puts (u, u') back on the curve u'^2 = U(u). A ray that skims a photon orbit magnifies any drift from it. */
GEO_FN void radial_project(const Spacetime *spacetime, const RadialMotion *motion, real *u, real *infall) {
  const real p = radial_p(motion, *u), pull = radial_pull(motion, *u);
  const real drift =
      (p - *infall) * (p + *infall) - motion->carter_k * square(*u) * scaled_delta(spacetime, *u);
  const real share = 0.5f * drift * recip(square(*infall) + square(pull) + PROJECTION_DAMPING * square(*u));
  *u -= share * pull;
  *infall += share * *infall;
}

/* H = K / (p - u'), in whichever of its two forms does not cancel. */
GEO_FN real ingoing_rate(const Spacetime *spacetime, const RadialMotion *motion, real u, real infall) {
  const real p = radial_p(motion, u);
  const mask cancels = p * infall > 0.0f;
  return pick(cancels, p + infall, motion->carter_k) *
         recip(pick(cancels, u * u * scaled_delta(spacetime, u), p - infall));
}

GEO_FN Moments scaled_moments(Moments moments, real factor) {
  const Moments product = {moments.first * factor, moments.second * factor, moments.third * factor};
  return product;
}

/* In the chosen lanes, *moments becomes a + b. */
GEO_FN void set_moments(Moments *moments, mask which, Moments a, Moments b) {
  moments->first = pick(which, a.first + b.first, moments->first);
  moments->second = pick(which, a.second + b.second, moments->second);
  moments->third = pick(which, a.third + b.third, moments->third);
}

GEO_FN void add_far_moments(Moments *sum, const Spacetime *spacetime, const RadialMotion *motion, real u,
                            real weight) {
  const real weighted = weight * u, over_delta = weighted * recip(scaled_delta(spacetime, u));
  sum->first += over_delta;
  sum->second += over_delta * u;
  sum->third += weighted * (motion->carter_k + motion->quartic * u);
}

/* The longest step for which both the series and the quadrature hold. */
GEO_FN real radial_step(const Spacetime *spacetime, const RadialMotion *motion, bool near,
                        scalar log2_tolerance, const Series *series) {
  const real u = series->c[0], infall = series->c[1], speed = magnitude(infall), size = recip(u + speed);
  real step = series_step(log2_tolerance, magnitude(series->c[SERIES_ORDER]) * size,
                          magnitude(series->c[SERIES_ORDER - 1]) * size);
  const real room = POLE_SHARE * (spacetime->horizon_u - u);
  const real to_horizon =
      2.0f * room * recip(speed + root(speed * speed + 4.0f * magnitude(series->c[2]) * room));
  if (near) {
    /* H'/H, term by term, is about one over the time to H's nearest pole. */
    const real rate = magnitude(ingoing_rate(spacetime, motion, u, infall));
    const real growth = u * (2.0f * magnitude(motion->twist) +
                             rate * magnitude(1.0f + u * (2.0f * spacetime->extremality * u - 3.0f)));
    step = lesser(POLE_SHARE * recip(growth + 0.5f * root(rate * speed)), step);
    step = pick(infall > 0.0f, lesser(to_horizon, step), step);
  } else {
    step = lesser(to_horizon, step);
  }
  /* Going out, stop not far past u = 0, where Newton's method has to find the end. */
  return pick(infall < 0.0f, lesser(1.1f * u * recip(speed), step), step);
}

GEO_FN Moments step_moments(const Spacetime *spacetime, const RadialMotion *motion, bool near,
                            const Series *series, real step) {
  Moments sum = {spread(-0.0f), spread(-0.0f), spread(-0.0f)};
  UNROLLED
  for (int i = 0; i < GAUSS_NODES; i++) {
    if (!near) {
      add_far_moments(&sum, spacetime, motion, series_value(series, step * gauss_node(i)),
                      spread(gauss_weight(i)));
      continue;
    }
    real infall;
    const real u = series_value_and_rate(series, step * gauss_node(i), &infall);
    const real rate = gauss_weight(i) * ingoing_rate(spacetime, motion, u, infall);
    sum.first += rate;
    sum.second += rate * u * u;
  }
  return scaled_moments(sum, step);
}

/* The azimuth that frame dragging has added: ingoing if `near`. */
GEO_FN real radial_turn(const Spacetime *spacetime, const RadialMotion *motion, bool near,
                        const Moments *moments, real time) {
  const scalar a = spacetime->spin;
  if (near)
    return a * (motion->energy * time - moments->second);
  const real charged = a * motion->angular_momentum + spacetime->charge_squared * motion->energy;
  return a * (charged * moments->second - 2.0f * motion->energy * moments->first);
}

/* The integral of 1/Delta from infinity to r, outside the horizon. */
GEO_FN real inverse_delta_integral(const Spacetime *spacetime, real r) {
  const real inverse = recip(r - 1.0f), s = square(spacetime->half_gap * inverse);
  const real series = inverse * (1.0f + s * (1.0f / 3 + s * (1.0f / 5 + s * (1.0f / 7 + s * (1.0f / 9)))));
  return pick(s < BY_PRECISION(0.05f, 1e-4f), -series,
              log_of((r - spacetime->outer) / (r - spacetime->inner)) * (0.5f / spacetime->half_gap));
}

/* 2 atanh(u'/p), less its term in ln u. */
GEO_FN real radial_rapidity(const Spacetime *spacetime, const RadialMotion *motion, real u, real infall) {
  const real size = log_of(square(radial_p(motion, u) + magnitude(infall)) *
                           recip(greater(motion->carter_k, 1e-20f) * scaled_delta(spacetime, u)));
  return pick(infall < 0.0f, -size, size);
}

/* The radial part of the delay, less the camera's share: r + 2 ln r if it is far, -r* if it is near. */
GEO_FN real radial_delay(const Spacetime *spacetime, const RadialMotion *motion, bool near,
                         const Photon *photon, const Moments *moments, real time, real u, real infall) {
  const real r = recip(u), e = motion->energy, n = motion->twist;
  if (near) {
    const real tortoise = r + log_of(0.25f * r * r * scaled_delta(spacetime, u)) +
                          (2.0f - spacetime->charge_squared) * inverse_delta_integral(spacetime, r);
    return moments->first + spacetime->spin * spacetime->spin * moments->second + tortoise;
  }
  /* The rate's poles at u = 0 are those of the derivatives of u'/(u E) and 2 atanh(u'/p). */
  const scalar s = spacetime->extremality, g = 6.0f - spacetime->charge_squared;
  const real regular = (n + g * e) * time + moments->first * ((2.0f * g - 4.0f * s) * e + 4.0f * n) +
                       moments->second * ((g - 8.0f) * n - g * s * e);
  const real u0 = photon->inverse_radius, infall0 = photon->infall;
  const mask inwards = infall0 >= 0.0f;
  const real start =
      pick(inwards, u0 * radial_potential(motion, u0), infall0 - e) * recip(pick(inwards, infall0 + e, u0));
  const real logarithms =
      pick(inwards, 0.0f, 4.0f * log_of(u0)) + pick(infall < 0.0f, -2.0f, 2.0f) * log_of(u) +
      radial_rapidity(spacetime, motion, u0, infall0) - radial_rapidity(spacetime, motion, u, infall);
  return regular + logarithms + (moments->third + start - infall * r) * recip(e);
}
