/* Plane waves, from which the patterns of the thick disk and the jets are made. */
#pragma once

#include "kernels/lanes/sine.h"

typedef struct {
  real x, y;
} Point2;

/* Its normal is (cosine, sine). Callers give constants, which the compiler folds. */
typedef struct {
  float length, cosine, sine;
} Wave;

GEO_FN real wave_at(Wave wave, Point2 point, real phase) {
  return vsin(phase + (2 * PI * wave.cosine / wave.length) * point.x +
              (2 * PI * wave.sine / wave.length) * point.y);
}

/* Slides a point along the wave's fronts, by a `strain` of its steepest slope. That keeps areas, as the
 * eddies of a fluid do, and a few in turn draw any pattern out into filaments. */
GEO_FN void shear(Point2 *point, Wave wave, float strain, real value) {
  const float reach = strain * wave.length / (2 * PI);
  point->x -= (reach * wave.sine) * value, point->y += (reach * wave.cosine) * value;
}

/* A sharp crest wherever a sine passes through 0. It runs from -1 to 3.4, with a mean of 0. */
GEO_FN real crest(real sine) {
  return 4.41f * square(1.0f - vabs(sine)) - 1.0f;
}

/* Turns as an angle within one turn, so that its multiples keep their digits. */
GEO_FN real angle_of_turns(real turns) {
  return 2 * PI * (turns - nearest_whole(turns));
}
