#include "tests/reference/spacetime.h"

#include <math.h>

static double horizon_half_gap(Hole hole) {
  return sqrt(fmax(0, 1 - hole.a * hole.a - hole.q * hole.q));
}

double outer_horizon(Hole hole) {
  return 1 + horizon_half_gap(hole);
}

double delta_at(Hole hole, double r) {
  return (r - 1) * (r - 1) - (1 - hole.a * hole.a - hole.q * hole.q);
}

Vector lower_index(Hole hole, Vector position, Vector vector) {
  const double a = hole.a, r = position.at[R], *x = vector.at;
  const double sin2 = pow(sin(position.at[THETA]), 2), sigma = r * r + a * a * (1 - sin2);
  const double pull = (2 * r - hole.q * hole.q) / sigma;
  const double g_vv = pull - 1, g_vphi = -a * sin2 * pull, g_rphi = -a * sin2;
  const double g_phiphi = (r * r + a * a + a * a * sin2 * pull) * sin2;
  return (Vector){{g_vv * x[V] + x[R] + g_vphi * x[PHI], x[V] + g_rphi * x[PHI], sigma * x[THETA],
                   g_vphi * x[V] + g_rphi * x[R] + g_phiphi * x[PHI]}};
}

double inner_product(Hole hole, Vector position, Vector first, Vector second) {
  const Vector lowered = lower_index(hole, position, first);
  double sum = 0;
  for (int i = 0; i < 4; i++)
    sum += lowered.at[i] * second.at[i];
  return sum;
}

Vector ingoing_shift(Hole hole, double r) {
  const double gap = horizon_half_gap(hole);
  const double integral_of_inverse_delta = gap > 0 ? -atanh(gap / (r - 1)) / gap : -1 / (r - 1);
  return (Vector){{[V] = r + log(delta_at(hole, r)) + (2 - hole.q * hole.q) * integral_of_inverse_delta,
                   [PHI] = hole.a * integral_of_inverse_delta}};
}

Vector circular_orbit(Hole hole, double r) {
  const double root = sqrt(r - hole.q * hole.q), omega = root / (r * r + hole.a * root);
  const Vector along = {{[V] = 1, [PHI] = omega}};
  const double rate = 1 / sqrt(-inner_product(hole, (Vector){{0, r, M_PI_2}}, along, along));
  return (Vector){{[V] = rate, [PHI] = rate * omega}};
}

static double orbit_energy(Hole hole, double r) {
  return -lower_index(hole, (Vector){{0, r, M_PI_2}}, circular_orbit(hole, r)).at[V];
}

/* Walks inwards, in ever shorter steps, for as long as the orbit's energy falls. */
double innermost_stable_orbit(Hole hole) {
  double r = 10;
  for (int halvings = 4; halvings < 24; halvings++) {
    const double step = ldexp(1, -halvings);
    r += 2 * step;
    while (r - step > outer_horizon(hole) && orbit_energy(hole, r - step) < orbit_energy(hole, r))
      r -= step;
  }
  return r;
}
