/* The disk's fine structure: octaves of noise on rings, each ring turning at its own Keplerian rate.
 *
 * Rings slide past each other, so the pattern shears and renews itself but never winds up. A ring makes a
 * whole number of turns in GEO_DISK_PERIOD, so its phase is one wrapping multiplication, exact at any time.
 */
#pragma once

#include "kernels/frame.h"
#include "kernels/shading/noise.h"

#define TURBULENCE_OCTAVES 7
#define COARSEST_CELL_BITS 3
#define SPIRAL_TURNS_PER_OCTAVE 0.30f
#define OCTAVE_GAIN 0.84f

/* A patch of the disk, and the footprint's widths there. */
typedef struct {
  real log2_radius, turns; /* the azimuth, in turns */
  real log2_radius_width, turns_width;
} DiskPatch;

/* Gives noise of about unit variance, and how much of that variance was too fine for the footprint. */
GEO_FN real turbulence_at(const GeoDisk *disk, const DiskPatch *patch, real time, mask wanted,
                          real *lost_variance) {
  const bits clock = (bits)to_whole(time * (float)(4294967296.0 / GEO_DISK_PERIOD)) + disk->epoch;
  const bits phase = phase_of(patch->turns + SPIRAL_TURNS_PER_OCTAVE * patch->log2_radius);
  const float coarsest_rows = GEO_ROWS_PER_OCTAVE >> (TURBULENCE_OCTAVES - 1);
  real cells_covered =
      greater(patch->log2_radius_width * coarsest_rows, patch->turns_width * (1 << COARSEST_CELL_BITS));
  real place = patch->log2_radius * coarsest_rows, sum = spread(0.0f), lost = spread(1.0f);
  float amplitude = 0.567f; /* the squares add up to 1 */

  ROLLED
  for (int octave = 0; octave < TURBULENCE_OCTAVES; octave++) {
    const real clarity = saturate(1.6f - 2.0f * cells_covered);
    if (!any_lane(wanted & (clarity > 0.0f)))
      break;
    const int row_bits = TURBULENCE_OCTAVES - 1 - octave, cell_bits = COARSEST_CELL_BITS + octave;
    const real ring = round_down(clamp_to(place, 0.0f, (float)((GEO_ORBIT_ROWS >> row_bits) - 2))),
               off_ring = place - ring;
    const whole row = to_whole(ring) << row_bits, next_row = row + (1 << row_bits);
    const uint32_t key = disk->seed + (uint32_t)octave * 0x632be5abu;
    const bits inner_key = ((bits)row + key) * 0x2c1b3c6du, outer_key = ((bits)next_row + key) * 0x2c1b3c6du;
    const bits inner_phase = phase + inner_key - fetch_bits(disk->tables->turns, row) * clock;
    const bits outer_phase = phase + outer_key - fetch_bits(disk->tables->turns, next_row) * clock;
    const real inner = row_noise(inner_key, inner_phase, cell_bits, off_ring);
    const real noise =
        blend(inner, row_noise(outer_key, outer_phase, cell_bits, off_ring - 1.0f), ease(off_ring));

    const real weight = amplitude * clarity;
    sum += weight * noise;
    lost -= weight * weight;
    /* Each octave bends the rings of the finer ones, which turns bands into wisps. */
    place = 2.0f * place + 1.6f * clarity * noise;
    cells_covered *= 2.0f;
    amplitude *= OCTAVE_GAIN;
  }
  *lost_variance = lost;
  return sum * (1.0f / NOISE_DEVIATION);
}
