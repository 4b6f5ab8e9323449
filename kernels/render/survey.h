/* Traces and meters the frames' surveys, which data/survey.h describes. */
#pragma once

#include "kernels/plan/survey.h"
#include "kernels/render/chunks.h"

typedef struct {
  GeoBackend *backend;
  GeoChunks *chunks;
  /* A batch's surveys last until it is done. */
  GeoDeviceBuffer memory[GEO_BATCHES_IN_FLIGHT];
  guint batch, batch_size, count;
  GArray *to_trace, *to_meter; /* GeoFrames that will share a launch */
  GByteArray *viewpoints;
} GeoSurveys;

void geo_surveys_init(GeoSurveys *surveys, GeoBackend *backend, GeoChunks *chunks);
void geo_surveys_clear(GeoSurveys *surveys);
void geo_surveys_begin_batch(GeoSurveys *surveys, guint number, guint size);

/* Gives a survey to a frame whose contents are planned, if it needs one. Both eyes share it. */
void geo_surveys_add(GeoSurveys *surveys, const GeoScene *scene, const GeoView *view, GeoFrame *frame);
/* Runs those that are waiting, as must be done before their frames. */
void geo_surveys_flush(GeoSurveys *surveys);
