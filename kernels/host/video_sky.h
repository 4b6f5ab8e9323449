/* Keeps a back end's copy of a video sky, with its mips, in memory that is used again for each frame. */
#pragma once

#include "kernels/backend.h"
#include "kernels/host/sky.h"

typedef struct {
  int width, height;
  GeoVideoPixels pixels;
  /* The planes that hold the pixels, if they are in host memory. Otherwise they are in the back end's own. */
  struct {
    const guint8 *start;
    gsize size;
  } host_planes[3];
  guint64 serial; /* not 0, and the same only for the same picture */
} GeoSkyFrame;

typedef struct {
  GeoSky sky; /* its data is the back end's */
  GeoBlock texels, planes;
  guint64 serial;
} GeoVideoSky;

void geo_video_sky_import(GeoVideoSky *video, GeoBackend *backend, const GeoSkyFrame *frame);
void geo_video_sky_clear(GeoVideoSky *video, GeoBackend *backend);
