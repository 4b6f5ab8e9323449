/* Runs the stages that trace rays, for a frame of the Hamiltonian integrator. */
#pragma once

#include "kernels/device/buffer.h"

typedef struct {
  GeoHamiltonianPlan plan; /* of the frame in hand */
  GeoDeviceBuffer records;
} GeoChunks;

static inline gboolean geo_has_thin_disk(const GeoFrame *frame) {
  return frame->optics_f64.inner_u > frame->optics_f64.outer_u;
}

static inline int geo_record_fields(const GeoFrame *frame) {
  return GEO_FIRST_OBJECT_FIELD(geo_has_thin_disk(frame)) +
         (frame->objects.count > 0 ? GEO_OBJECT_FIELDS : 0);
}

/* Traces the frame's chunk. */
void geo_chunks_integrate(const GeoChunks *chunks, GeoBackend *backend, const GeoFrame *frame);
/* Does the work of GEO_STAGE_MAP, GEO_STAGE_TRACE or GEO_STAGE_REFINE. */
void geo_chunks_run(GeoChunks *chunks, GeoBackend *backend, GeoStage stage, const GeoFrame *frame);
