/* Automatic exposure: a weighted mean of the survey's light. */
#pragma once

#include "kernels/camera/spiral.h"
#include "kernels/data/features.h"
#include "kernels/film/light_image.h"
#include "kernels/lanes/sums.h"

/* The weight is nearly even within the frame, and falls off outside it as a power, so that even a very bright
 * thing comes into the reckoning gradually. */
GEO_FN void add_metered_light(const void *data, vint index, real sums[SUMS]) {
  const GeoSurvey *survey = (const GeoSurvey *)data;
  const SpiralRay ray = surveyed_ray(survey, index);
  const Vec3 chord = vec3(survey->flat ? splat(0.0f) : ray.look.x - 1.0f, ray.look.y, ray.look.z);
  /* A field that is narrower than the steps between rays takes in the nearest few. */
  const real away = dot(chord, chord) * survey->window * recip(1.0f + square(ray.reach) * survey->window);
  const real weight = ray.area * recip(1.0f + away * away * away);
  Vec3 light = load_light_lanes(survey->light, GEO_SURVEY_RAYS, index);
  if (survey->across_share > 0)
    light = vec3_lerp(light, load_light_lanes(survey->light, GEO_SURVEY_RAYS, index + 3 * GEO_SURVEY_RAYS),
                      splat(survey->across_share));
  sums[0] += weight;
  sums[1] += weight * ((light.x + light.y + light.z) * (1.0f / 3));
}

/* For a frame of one pixel. */
GEO_FN void meter_survey(const GeoFrame *frame, GeoFeatures features, vint column, vint row) {
  (void)features, (void)column, (void)row;
  const GeoSurvey *survey = &frame->survey;
  float totals[SUMS];
  if (!sum_terms(add_metered_light, survey, GEO_SURVEY_RAYS, totals))
    return;
  const real mean = vmin(splat(totals[1] / totals[0]), 1e18f);
  const real gain =
      vpow(survey->key * vrsqrt(survey->least * survey->least + mean * mean), survey->adaptation);
  *survey->gain = LANE(gain, 0);
}
