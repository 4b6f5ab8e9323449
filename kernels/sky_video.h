/* A frame of video as a sky, and the passes that make mips of it or of a still. */
#pragma once

#include "kernels/frame.h"

typedef struct {
  const uint8_t *first;
  int step, stride;         /* bytes to the next sample and the next row */
  int width, height;        /* in samples */
  float scale[2], shift[2]; /* from a pixel's centre to samples, across and down */
} GeoVideoComponent;

typedef struct {
  GeoVideoComponent components[3];
  int sample_bytes;
  int transfer;                         /* GeoTransfer */
  float colour[3][3], colour_offset[3]; /* from codes to non-linear RGB */
  float gamut[3][3];                    /* from linear RGB to BT.709 */
} GeoVideoPixels;

/* Makes the texture `to` from the finer mip `from`, or from the video if `from` is empty. */
typedef struct {
  uint32_t *data;
  GeoTexture from, to;
  int from_is_finest;
  GeoVideoPixels video;
} GeoSkyPass;
