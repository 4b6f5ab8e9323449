/* Decides, from caps alone, what to ask of upstream and how video gets to an encoder. */
#pragma once

#include "elements/encode/encoders.h"

typedef struct {
  GeoEncodeSettings settings;
  GstCaps *downstream;
  guint gpu;
  gboolean from_tracer;
} GeoEncodeRequest;

void geo_encode_request_clear(GeoEncodeRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GeoEncodeRequest, geo_encode_request_clear)

typedef struct {
  const GeoEncoder *encoder;
  GstElementFactory *factory;
  gboolean on_device; /* where the video arrives */
  gboolean downloads, converts, uploads;
  gboolean by_mapping;  /* without cudadownload, whoever maps CUDAMemory downloads it */
  gboolean changes_yuv; /* from one range or matrix to another */
  GstCaps *video;       /* after conversion */
  GstCaps *bitstream;   /* between the encoder and the parser */
} GeoEncodePlan;

void geo_encode_plan_clear(GeoEncodePlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GeoEncodePlan, geo_encode_plan_clear)

GstCaps *geo_encode_any_video(void);
GstCaps *geo_encode_on_host(const GstCaps *video);
/* What needs no conversion comes first. Any other video follows, so that a refusal can be explained. */
GstCaps *geo_encode_wanted_video(const GeoEncodeRequest *request);

/* The codec to make, or NULL if no encoder could make it from this video. */
const GeoCodec *geo_encode_check(const GeoEncodeRequest *request, const GstCaps *video, GError **error);
gboolean geo_encode_may_use(const GeoEncodeRequest *request, const GeoCodec *codec,
                            const GeoEncoder *encoder);
/* The error continues a sentence that starts with the encoder's name. */
gboolean geo_encode_plan(GeoEncodePlan *plan, const GeoEncodeRequest *request, const GeoEncoder *encoder,
                         const GstCaps *video, GError **error);
char *geo_encode_plan_describe(const GeoEncodePlan *plan);
