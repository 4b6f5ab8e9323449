/* A frame of video that travels with a camera buffer, to be its sky. */
#pragma once

#include <gst/gst.h>

/* What the tracer reads, in system memory or CUDAMemory, at any size up to that of a sky image. */
#define GEO_SKY_FORMATS                                                                                      \
  "NV12, I420, P010_10LE, I420_10LE, Y42B, Y444, YUY2, UYVY, RGBA, BGRA, RGBx, BGRx, ARGB, RGB, BGR, "       \
  "RGBA64_LE"

/* `frame` has a buffer and its caps. The same buffer again costs the tracer nothing. */
void geo_camera_attach_sky(GstBuffer *camera, GstSample *frame);
/* NULL if there is none. It belongs to the camera buffer. */
GstSample *geo_camera_get_sky(GstBuffer *camera);
