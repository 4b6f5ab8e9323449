/* Runs the stage that lays the thick disk and the jets over a frame's light. */
#pragma once

#include "kernels/device/buffer.h"

/* Otherwise they are the frame's medium, if it has them. */
static inline gboolean geo_gas_has_stage(const GeoFrame *frame) {
  return (frame->gas.has_clouds || frame->gas.has_jets) && frame->medium.kind == GEO_MEDIUM_NONE;
}

/* `sums` may be NULL if no pixel has more than GEO_GAS_RAYS_A_LAUNCH rays. */
void geo_gas_run(GeoBackend *backend, GeoDeviceBuffer *sums, GeoFrame frame);
