/* The glare of a lens. Its widths are shares of the frame, so that it looks the same at every size. */
#pragma once

#include "kernels/device/buffer.h"

/* Spreads frame->light into `workspace`, and sets frame->glow. */
void geo_glare_run(GeoBackend *backend, GeoDeviceBuffer *workspace, GeoFrame *frame);
