/* Waves that are cheaper than sines, and the same on every back end. Phases are in turns. */
#pragma once

#include "kernels/lanes/lanes.h"

/* For magnitudes under 2^22, in single precision. Adding so large a number leaves no room for a fraction. */
GEO_FN real nearest_whole(real x) {
  return (x + 12582912.0f) - 12582912.0f;
}

#define WAVE_GAIN 16.0f

/* Arcs of parabolas, which are within 6% of sin(2 pi phase) / WAVE_GAIN. Callers have a factor to fold that
 * gain into. */
GEO_FN real wave(real phase) {
  const real off = phase - nearest_whole(phase);
  return off * (0.5f - vabs(off));
}

/* A sharp crest at each whole phase, from -1 to 4 with a mean of 0. */
GEO_FN real crest(real phase) {
  return 80.0f * square(square(0.5f - vabs(phase - nearest_whole(phase)))) - 1.0f;
}

/* A point of a plane, in which patterns are drawn. */
typedef struct {
  real x, y;
} Point2;

/* Slides a point along the fronts of a wave, whose normal is (cosine, sine). That keeps areas, as the eddies
 * of a fluid do, and a few in turn draw any pattern out into filaments. */
GEO_FN void shear(Point2 *point, float cosine, float sine, float reach, real value) {
  point->x -= (reach * sine) * value, point->y += (reach * cosine) * value;
}
