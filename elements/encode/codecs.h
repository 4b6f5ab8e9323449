/* What geodesicenc makes, and the video that each codec is best made from. */
#pragma once

#include <gst/video/video.h>

/* Full range and BT.601's matrix, which JPEG has no way to deny, with sRGB's curve and primaries. */
#define GEO_JPEG_COLORIMETRY "1:4:7:1"

typedef enum { GEO_CODEC_H264, GEO_CODEC_H265, GEO_CODEC_AV1, GEO_CODEC_JPEG, GEO_CODECS } GeoCodecId;
typedef enum { GEO_DEPTH_8, GEO_DEPTH_10, GEO_DEPTHS } GeoDepth;
#define GEO_DEPTH_BITS(depth) ((depth) == GEO_DEPTH_10 ? 10 : 8)

typedef struct {
  const char *name;
  const char *media_type;
  const char *parser; /* NULL if the encoders' output needs none */
  gboolean annex_b;   /* H.264 and H.265: byte streams with profiles, of even sizes */
  const char *colorimetry, *chroma_site;
  /* 4:2:0 only, best first. */
  const char *formats[GEO_DEPTHS][3];
  const char *profiles[GEO_DEPTHS][5];
} GeoCodec;

extern const GeoCodec geo_codecs[GEO_CODECS];
#define GEO_IS_JPEG(codec) ((codec) == &geo_codecs[GEO_CODEC_JPEG])

GstCaps *geo_codecs_caps(void);
/* The first codec that `downstream` takes, or NULL. */
const GeoCodec *geo_codec_for(const GstCaps *downstream);
/* The best profile of that depth that `downstream` takes, or NULL. */
const char *geo_codec_profile(const GeoCodec *codec, GeoDepth depth, const GstCaps *downstream);
/* 10 bits if `downstream` takes no profile with fewer. */
GeoDepth geo_codec_least_depth(const GeoCodec *codec, const GstCaps *downstream);
