/* Where the survey's rays go: see data/survey.h. */
#pragma once

#include "kernels/data/survey.h"
#include "kernels/lanes/lanes.h"

/* Each turn starts this share of a step later than the last, the golden section, so that no straight edge
 * meets many rays at once. */
#define SPIRAL_STAGGER 0.381966f

typedef struct {
  Vec3 look;  /* on the spiral's axes, where the hole is forward */
  real area;  /* that the ray stands for */
  real reach; /* the larger of the steps to its neighbours */
} SpiralRay;

/* For a place in the survey, in pixels from its top left corner. */
GEO_FN SpiralRay spiral_ray(const GeoSurvey *survey, real column, real row) {
  const real along = ((row - 0.5f) * GEO_SURVEY_WIDTH + column) * (1.0f / GEO_SURVEY_RAYS);
  const real growth = vexp(survey->rate * along), shrinkage = recip(growth);
  const real angle = 0.5f * survey->core * (growth - shrinkage);
  const real outwards = (0.5f / GEO_SURVEY_HEIGHT) * survey->core * survey->rate * (growth + shrinkage);
  real sine = angle, cosine = splat(0.0f), right, up;
  if (!survey->flat) {
    vsincos(angle, &sine, &cosine);
    /* The hardware's sine has an absolute error. */
    sine = vselect(angle < 0.02f, angle * (1.0f - square(angle) * (1.0f / 6)), sine);
  }
  vsincos((column + SPIRAL_STAGGER * row) * (2 * PI / GEO_SURVEY_WIDTH) - PI, &up, &right);
  const real round = sine * (2 * PI / GEO_SURVEY_WIDTH);
  const SpiralRay ray = {vec3(cosine, sine * right, sine * up), outwards * round, vmax(outwards, round)};
  return ray;
}

/* Ray number `index`, on the camera's axes. */
GEO_FN SpiralRay surveyed_ray(const GeoSurvey *survey, vint index) {
  const vint row = index / GEO_SURVEY_WIDTH;
  SpiralRay ray = spiral_ray(survey, to_real(index & (GEO_SURVEY_WIDTH - 1)) + 0.5f, to_real(row) + 0.5f);
  const Vec3 look = ray.look;
  ray.look = mat3_apply(survey->axes, look);
  return ray;
}
