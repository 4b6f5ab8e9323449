/* A telescope's beam, which stands in for the glare in radio pictures. */
#pragma once

#include "kernels/api/geodesic-camera.h"
#include "kernels/device/buffer.h"

/* Blurs frame->light into `workspace`, and sets frame->glow. */
void geo_beam_run(GeoBackend *backend, GeoDeviceBuffer *workspace, GeoFrame *frame);
