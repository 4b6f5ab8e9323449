#include "elements/encode/codecs.h"

// clang-format off
const GeoCodec geo_codecs[GEO_CODECS] = {
  [GEO_CODEC_H264] = {"H.264", "video/x-h264", "h264parse", TRUE, "bt709", "mpeg2",
    {{"NV12", "I420"}, {"P010_10LE", "I420_10LE"}},
    {{"high", "main", "constrained-baseline", "baseline"}, {"high-10"}}},
  [GEO_CODEC_H265] = {"H.265", "video/x-h265", "h265parse", TRUE, "bt709", "mpeg2",
    {{"NV12", "I420"}, {"P010_10LE", "I420_10LE"}},
    {{"main"}, {"main-10"}}},
  [GEO_CODEC_AV1] = {"AV1", "video/x-av1", "av1parse", FALSE, "bt709", "mpeg2",
    {{"NV12", "I420"}, {"P010_10LE", "I420_10LE"}}},
  [GEO_CODEC_JPEG] = {"JPEG", "image/jpeg", NULL, FALSE, GEO_JPEG_COLORIMETRY, "jpeg",
    {{"I420"}}},
};
// clang-format on

GstCaps *geo_codecs_caps(void) {
  GstCaps *caps = gst_caps_new_empty();
  for (int i = 0; i < GEO_CODECS; i++)
    gst_caps_append_structure(caps, gst_structure_new_empty(geo_codecs[i].media_type));
  return caps;
}

const GeoCodec *geo_codec_for(const GstCaps *downstream) {
  for (int i = 0; i < GEO_CODECS; i++) {
    g_autoptr(GstCaps) caps = gst_caps_new_empty_simple(geo_codecs[i].media_type);
    if (gst_caps_can_intersect(caps, downstream))
      return &geo_codecs[i];
  }
  return NULL;
}

const char *geo_codec_profile(const GeoCodec *codec, GeoDepth depth, const GstCaps *downstream) {
  for (const char *const *profile = codec->profiles[depth]; *profile; profile++) {
    g_autoptr(GstCaps) caps =
        gst_caps_new_simple(codec->media_type, "profile", G_TYPE_STRING, *profile, NULL);
    if (gst_caps_can_intersect(caps, downstream))
      return *profile;
  }
  return NULL;
}

GeoDepth geo_codec_least_depth(const GeoCodec *codec, const GstCaps *downstream) {
  return !geo_codec_profile(codec, GEO_DEPTH_8, downstream) &&
                 geo_codec_profile(codec, GEO_DEPTH_10, downstream)
             ? GEO_DEPTH_10
             : GEO_DEPTH_8;
}
