/* Plans a frame's survey: see data/survey.h. */
#pragma once

#include "kernels/plan/view.h"

typedef struct {
  gboolean meters, finds_glare;
} GeoSurveyUses;

/* For a frame whose contents are planned. */
GeoSurveyUses geo_survey_uses(const GeoLook *look, const GeoFrame *frame);

/* Sets frame->survey but for its memory, and gives the frame that traces it. `viewpoints` is scratch. */
GeoFrame geo_plan_survey(const GeoScene *scene, const GeoView *view, GeoFrame *frame, GByteArray *viewpoints);
