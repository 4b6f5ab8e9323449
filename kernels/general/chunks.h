/* Runs the stages that trace rays, for a frame of the general integrator. */
#pragma once

#include "kernels/backend.h"
#include "kernels/general/geometry.h"
#include "kernels/look.h"

/* What is kept from frame to frame. */
typedef struct {
  GeoMarchPlan plan;
  GeoBlock records, rings;
  /* What the rings were made for. */
  GeoGeometry geometry;
  GeoMarchPlan tabulated;
  int wide;
} GeoChunks;

/* For a frame whose view is planned. */
void geo_chunks_plan(GeoChunks *chunks, GeoBackend *backend, const GeoCamera *camera, const GeoLook *look,
                     const GeoFrame *frame);
/* Does the work of a map, of GEO_STAGE_TRACE or of GEO_STAGE_REFINE. */
void geo_chunks_run(GeoChunks *chunks, GeoBackend *backend, GeoStage stage, const GeoFrame *frame);
void geo_chunks_clear(GeoChunks *chunks, GeoBackend *backend);
