/* NVIDIA's nvJPEG library, loaded at run time. */
#pragma once

#include <gst/video/video.h>

typedef struct GeoNvjpeg GeoNvjpeg;

/* Loads the driver and the library, once for the process. */
gboolean geo_nvjpeg_load(GError **error);

/* The rest need the library loaded, and the same CUDA context current. */
GeoNvjpeg *geo_nvjpeg_new(GError **error);
void geo_nvjpeg_free(GeoNvjpeg *encoder);
/* `frame` is I420, mapped on the device. It is no longer needed when this returns. */
GstBuffer *geo_nvjpeg_encode(GeoNvjpeg *encoder, const GstVideoFrame *frame, int quality, GError **error);
