/* Seeded gradient noise. */
#pragma once

#include "kernels/lanes/lanes.h"

GEO_FN bits scramble(bits x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  return x * 0x85ebca77u;
}

/* The top 23 bits as a number in [1, 2). */
GEO_FN real one_plus_fraction(bits x) {
  return from_bits((x >> 9) | 0x3f800000u);
}

GEO_FN real fraction_of(bits x) {
  return one_plus_fraction(x) - 1.0f;
}

/* Along one row of a lattice of 2^cell_bits cells round a circle. `phase` is in 2^-32 turns, and `off_row` is
 * the distance from the row in rows. */
GEO_FN real row_noise(bits row_key, bits phase, int cell_bits, real off_row) {
  const bits cell = phase >> (32 - cell_bits), next = (cell + 1u) & ((1u << cell_bits) - 1u);
  const bits before = scramble(row_key + cell), after = scramble(row_key + next);
  const real along = fraction_of(phase << cell_bits);
  const real from = (fraction_of(before) - 0.5f) * along + (fraction_of(before << 10) - 0.5f) * off_row;
  const real to = (fraction_of(after) - 0.5f) * (along - 1.0f) + (fraction_of(after << 10) - 0.5f) * off_row;
  return blend(from, to, ease(along));
}

/* The standard deviation of two rows of it, eased together. */
#define NOISE_DEVIATION 0.105f

/* An angle in turns as a phase. */
GEO_FN bits phase_of(real turns) {
  return (bits)to_whole((turns - round_down(turns)) * 1073741824.0f) << 2;
}
