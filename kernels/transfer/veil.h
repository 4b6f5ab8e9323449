/* Gas that lies in a thin sheet, where a smooth field passes through 0. Samples need only resolve the field:
 * the sheet is integrated between them in closed form, and its fine texture is looked up where the ray
 * crosses it. So its edges and fibres are as sharp as the pixels allow, and have no grain. */
#pragma once

#include "kernels/lanes/lanes.h"

/* A quantity at the two samples before the newest. */
typedef struct {
  real before, last;
} Recent;

GEO_FN void recent_push(Recent *recent, real newest, mask active) {
  recent->before = vselect(active, recent->last, recent->before);
  recent->last = vselect(active, newest, recent->last);
}

/* Their quadratic B-spline, which has no kinks to show as facets. t runs from 0 to 1 over the step that is
 * centred on the last sample. */
GEO_FN real recent_at(const Recent *recent, real newest, real t) {
  const real rise = recent->last - recent->before;
  return recent->last + (t - 0.5f) * rise + 0.5f * t * t * (newest - recent->last - rise);
}

/* Steps back from the newest sample, to that t. */
#define STEPS_BACK(t) (1.5f - (t))

/* How much of a veil's thickness that step crosses. `width` is in units of the field. */
GEO_FN real veil_share(const Recent *field, real newest, real width) {
  const real scale = 0.5f * recip(width);
  return vabs(smoothstep(saturate(0.5f + scale * (field->last + newest))) -
              smoothstep(saturate(0.5f + scale * (field->before + field->last))));
}

typedef struct {
  real t;
  real steps; /* for each unit of the field, which are many where the ray grazes a fold */
} VeilCrossing;

/* A veil's thickness limits how bright its folds are: `least_slope` is the field's least change in a step. */
GEO_FN VeilCrossing veil_crossing(const Recent *field, real newest, real width, real least_slope) {
  const real from = field->before + field->last, to = field->last + newest;
  /* A veil that fills the step has no one place in it. */
  const real thin = smoothstep(saturate(0.5f * vabs(from - to) * recip(width)));
  const real t = 0.5f + thin * (saturate(from * recip(from - to)) - 0.5f);
  const real slope = lerp(field->last - field->before, newest - field->last, t);
  const real steps = vrsqrt(square(slope) + square(least_slope));
  /* A damped step of Newton's method */
  const VeilCrossing crossing = {saturate(t - thin * recent_at(field, newest, t) * slope * square(steps)),
                                 steps};
  return crossing;
}
