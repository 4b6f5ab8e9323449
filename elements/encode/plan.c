#include "elements/encode/plan.h"

#include "elements/common/cuda_context.h"
#include "kernels/error.h"

#define IS_JPEG(codec) ((codec) == &geo_codecs[GEO_CODEC_JPEG])

static const int bits[GEO_DEPTHS] = {8, 10};

void geo_encode_request_clear(GeoEncodeRequest *request) {
  geo_settings_clear(&geo_encode_parameters, &request->settings);
  gst_clear_caps(&request->downstream);
}

void geo_encode_plan_clear(GeoEncodePlan *plan) {
  gst_clear_object(&plan->factory);
  gst_clear_caps(&plan->video);
  gst_clear_caps(&plan->bitstream);
}

GstCaps *geo_encode_any_video(void) {
  return gst_caps_from_string("video/x-raw(" GEO_CUDA_MEMORY "); video/x-raw");
}

GstCaps *geo_encode_on_host(const GstCaps *video) {
  return gst_caps_new_full(gst_structure_copy(gst_caps_get_structure(video, 0)), NULL);
}

static GstCaps *raw_caps(const char *format, gboolean on_device) {
  GstCaps *caps = gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, NULL);
  if (on_device)
    gst_caps_set_features_simple(caps, gst_caps_features_from_string(GEO_CUDA_MEMORY));
  return caps;
}

/* The part of the encoder's input that has this format, in this memory. */
static GstCaps *input_of(GstElementFactory *factory, const char *format, gboolean on_device) {
  g_autoptr(GstCaps) wanted = raw_caps(format, on_device);
  for (const GList *item = gst_element_factory_get_static_pad_templates(factory); item; item = item->next) {
    GstStaticPadTemplate *template = item->data;
    g_autoptr(GstCaps) caps = gst_static_pad_template_get_caps(template);
    if (template->direction == GST_PAD_SINK)
      return gst_caps_intersect(caps, wanted);
  }
  return gst_caps_new_empty();
}

static gboolean takes(GstElementFactory *factory, const char *format, gboolean on_device) {
  g_autoptr(GstCaps) input = input_of(factory, format, on_device);
  return !gst_caps_is_empty(input);
}

/* `given` if the encoder takes it, or else the best of that depth, or else NULL. */
static const char *format_for(GstElementFactory *factory, const GeoCodec *codec, GeoDepth depth,
                              const char *given) {
  const char *best = NULL;
  for (const char *const *format = codec->formats[depth]; *format; format++)
    if ((!best || !g_strcmp0(*format, given)) &&
        (takes(factory, *format, FALSE) || takes(factory, *format, TRUE)))
      best = *format;
  return best;
}

gboolean geo_encode_may_use(const GeoEncodeRequest *request, const GeoCodec *codec,
                            const GeoEncoder *encoder) {
  const char *only = request->settings.encoder;
  return &geo_codecs[encoder->codec] == codec && (!only || g_str_equal(only, encoder->name));
}

static const GeoEncoder *named_encoder(const GeoEncodeRequest *request) {
  for (const GeoEncoder *encoder = geo_encoders; encoder->name; encoder++)
    if (!g_strcmp0(encoder->name, request->settings.encoder))
      return encoder;
  return NULL;
}

static const GeoCodec *codec_of(const GeoEncodeRequest *request) {
  const GeoEncoder *named = named_encoder(request);
  return named ? &geo_codecs[named->codec] : geo_codec_for(request->downstream);
}

static GstCaps *downstream_caps(const GeoEncodeRequest *request, const GeoCodec *codec) {
  g_autoptr(GstCaps) any = gst_caps_new_empty_simple(codec->media_type);
  return gst_caps_intersect(request->downstream, any);
}

/* Raw video of the sizes and rates that downstream takes. */
static GstCaps *shapes_for(const GeoEncodeRequest *request, const GeoCodec *codec) {
  static const char *const carried[] = {"width", "height", "framerate", "pixel-aspect-ratio"};
  g_autoptr(GstCaps) coded = downstream_caps(request, codec);
  GstCaps *shapes = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(coded); i++) {
    GstCaps *shape = geo_encode_any_video();
    for (guint field = 0; field < G_N_ELEMENTS(carried); field++) {
      const GValue *value = gst_structure_get_value(gst_caps_get_structure(coded, i), carried[field]);
      if (value)
        gst_caps_set_value(shape, carried[field], value);
    }
    shapes = gst_caps_merge(shapes, shape);
  }
  return shapes;
}

static const char *best_format(const GeoEncodeRequest *request, const GeoCodec *codec, GeoDepth depth) {
  for (const GeoEncoder *encoder = geo_encoders; encoder->name; encoder++) {
    g_autoptr(GstElementFactory) factory =
        geo_encode_may_use(request, codec, encoder) ? geo_encoder_find(encoder, request->gpu) : NULL;
    const char *format = factory ? format_for(factory, codec, depth, NULL) : NULL;
    if (format)
      return format;
  }
  return depth == GEO_DEPTH_10 ? "I420_10LE" : "I420";
}

static void want(GstCaps *wanted, const GeoCodec *codec, const char *format, const char *colorimetry) {
  for (int on_device = 1; on_device >= 0; on_device--) {
    GstCaps *caps = raw_caps(format, on_device);
    gst_caps_set_simple(caps, "chroma-site", G_TYPE_STRING, codec->chroma_site, NULL);
    if (colorimetry)
      gst_caps_set_simple(caps, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
    gst_caps_append(wanted, caps);
  }
}

GstCaps *geo_encode_wanted_video(const GeoEncodeRequest *request) {
  const GeoCodec *codec = codec_of(request);
  g_autoptr(GstCaps) shapes = codec ? shapes_for(request, codec) : gst_caps_new_empty();
  if (!codec || gst_caps_is_empty(shapes))
    return geo_encode_any_video();

  const char *usual = best_format(request, codec, geo_codec_least_depth(codec, request->downstream));
  const char *deep = best_format(request, codec, GEO_DEPTH_10);
  g_autoptr(GstCaps) wanted = gst_caps_new_empty();
  /* videotestsrc and videoconvert would agree to JPEG's full range, and not make it. */
  const char *colorimetry = request->from_tracer ? codec->colorimetry : "bt709";
  want(wanted, codec, usual, colorimetry);
  want(wanted, codec, usual, "bt709");
  want(wanted, codec, deep, "bt709"); /* so that asking for 10 bits is not asking for HDR */
  /* HDR gets 10 bits even if nothing can encode them: an error is better than banding. */
  want(wanted, codec, deep, "bt2100-pq");
  want(wanted, codec, deep, "bt2100-hlg");
  want(wanted, codec, usual, NULL);
  want(wanted, codec, "NV12", colorimetry);
  want(wanted, codec, "I420", colorimetry);
  gst_caps_append(wanted, geo_encode_any_video());
  return gst_caps_intersect_full(wanted, shapes, GST_CAPS_INTERSECT_FIRST);
}

static GeoDepth depth_for(const GeoEncodeRequest *request, const GeoCodec *codec, const GstVideoInfo *info) {
  return GST_VIDEO_INFO_COMP_DEPTH(info, 0) > 8 ? GEO_DEPTH_10
                                                : geo_codec_least_depth(codec, request->downstream);
}

static gboolean check_codec(const GeoEncodeRequest *request, const GeoCodec *codec, GError **error) {
  const char *only = request->settings.encoder;
  if (only && !named_encoder(request)) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const GeoEncoder *encoder = geo_encoders; encoder->name; encoder++)
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", encoder->name);
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "encoder=%s is none of %s", only, names->str);
  }
  if (!codec)
    return GEO_FAIL(error, GEO_ERROR_CAPS,
                    "Downstream takes none of H.264, H.265, AV1 and JPEG. Check the caps after geodesicenc");
  g_autoptr(GstCaps) coded = downstream_caps(request, codec);
  return !gst_caps_is_empty(coded) ||
         GEO_FAIL(error, GEO_ERROR_CAPS,
                  "encoder=%s makes %s, which downstream does not take. Leave encoder unset", only,
                  codec->name);
}

/* As which every viewer shows a JPEG. */
static gboolean passes_for_srgb(const GstVideoColorimetry *colour) {
  const gboolean wide = colour->primaries >= GST_VIDEO_COLOR_PRIMARIES_FILM &&
                        colour->primaries != GST_VIDEO_COLOR_PRIMARIES_EBU3213;
  return !wide && colour->transfer != GST_VIDEO_TRANSFER_SMPTE2084 &&
         colour->transfer != GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

static gboolean check_video(const GeoEncodeRequest *request, const GeoCodec *codec, const GstCaps *video,
                            GError **error) {
  GstVideoInfo info;
  if (!gst_video_info_from_caps(&info, video))
    return GEO_FAIL(error, GEO_ERROR_CAPS, "The video's caps lack a valid format, width or height");
  const GeoDepth depth = depth_for(request, codec, &info);
  if (IS_JPEG(codec) && (depth == GEO_DEPTH_10 || !passes_for_srgb(&info.colorimetry)))
    return GEO_FAIL(error, GEO_ERROR_CAPS,
                    "JPEG holds no HDR, no wide gamut and no more than 8 bits. Ask for video/x-h265 after "
                    "geodesicenc, or for 8-bit BT.709 or sRGB video before it");
  if (codec->annex_b && !geo_codec_profile(codec, depth, request->downstream))
    return GEO_FAIL(error, GEO_ERROR_CAPS,
                    "Downstream takes no profile of %d-bit 4:2:0 %s. Ask for profile=%s, or for no profile",
                    bits[depth], codec->name, codec->profiles[depth][0]);
  if (codec->annex_b && (info.width % 2 || info.height % 2))
    return GEO_FAIL(error, GEO_ERROR_CAPS,
                    "%s needs an even width and height, and the video is %dx%d. Use %dx%d, or AV1 or JPEG",
                    codec->name, info.width, info.height, GST_ROUND_UP_2(info.width),
                    GST_ROUND_UP_2(info.height));
  return TRUE;
}

const GeoCodec *geo_encode_check(const GeoEncodeRequest *request, const GstCaps *video, GError **error) {
  const GeoCodec *codec = codec_of(request);
  return geo_settings_check(&geo_encode_parameters, &request->settings, error) &&
                 check_codec(request, codec, error) && check_video(request, codec, video, error)
             ? codec
             : NULL;
}

static gboolean check_size(const GstCaps *input, const GstVideoInfo *info, GError **error) {
  g_autoptr(GstCaps) sized = gst_caps_copy_nth(input, 0);
  gst_caps_set_simple(sized, "width", G_TYPE_INT, info->width, "height", G_TYPE_INT, info->height, NULL);
  if (gst_caps_can_intersect(sized, input))
    return TRUE;
  g_autoptr(GstStructure) nearest = gst_structure_copy(gst_caps_get_structure(input, 0));
  int width = info->width, height = info->height;
  gst_structure_fixate_field_nearest_int(nearest, "width", width);
  gst_structure_fixate_field_nearest_int(nearest, "height", height);
  gst_structure_get(nearest, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  return GEO_FAIL(error, GEO_ERROR_CAPS, "does not take this size: the nearest that it takes is %dx%d", width,
                  height);
}

/* Only the range and matrix ever change. */
static GstVideoColorimetry colorimetry_for(const GeoCodec *codec, const GstVideoInfo *info) {
  GstVideoColorimetry colour = info->colorimetry;
  if (IS_JPEG(codec)) {
    colour.range = GST_VIDEO_COLOR_RANGE_0_255, colour.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  } else if (!GST_VIDEO_INFO_IS_YUV(info)) {
    colour.range = GST_VIDEO_COLOR_RANGE_16_235;
    colour.matrix = colour.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 ? GST_VIDEO_COLOR_MATRIX_BT2020
                                                                         : GST_VIDEO_COLOR_MATRIX_BT709;
  }
  return colour;
}

static void plan_video(GeoEncodePlan *plan, const GeoCodec *codec, const GstCaps *video,
                       const GstVideoInfo *info, const char *format) {
  const GstVideoColorimetry colour = colorimetry_for(codec, info);
  plan->on_device = gst_caps_features_contains(gst_caps_get_features(video, 0), GEO_CUDA_MEMORY);
  plan->changes_yuv = GST_VIDEO_INFO_IS_YUV(info) &&
                      (colour.range != info->colorimetry.range || colour.matrix != info->colorimetry.matrix);
  plan->converts = !g_str_equal(format, GST_VIDEO_INFO_NAME(info)) || plan->changes_yuv;
  plan->downloads = plan->on_device && (plan->converts || !takes(plan->factory, format, TRUE));
  plan->uploads = (plan->downloads || !plan->on_device) && !takes(plan->factory, format, FALSE);

  /* GStreamer 1.22 has it only beside the driver's video libraries, which containers often lack. */
  g_autoptr(GstElementFactory) downloader = gst_element_factory_find("cudadownload");
  plan->by_mapping = plan->downloads && !downloader;

  plan->video = geo_encode_on_host(video);
  if (!plan->converts)
    return;
  g_autofree char *colorimetry = gst_video_colorimetry_to_string(&colour);
  gst_caps_set_simple(plan->video, "format", G_TYPE_STRING, format, NULL);
  if (colorimetry)
    gst_caps_set_simple(plan->video, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  if (!info->finfo->h_sub[1])
    gst_caps_set_simple(plan->video, "chroma-site", G_TYPE_STRING, codec->chroma_site, NULL);
}

gboolean geo_encode_plan(GeoEncodePlan *plan, const GeoEncodeRequest *request, const GeoEncoder *encoder,
                         const GstCaps *video, GError **error) {
  const GeoCodec *codec = &geo_codecs[encoder->codec];
  *plan = (GeoEncodePlan){encoder, geo_encoder_find(encoder, request->gpu)};
  if (!plan->factory)
    return GEO_FAIL(error, GEO_ERROR_CAPS, "is missing: it needs %s", encoder->source);

  GstVideoInfo info;
  gst_video_info_from_caps(&info, video);
  const GeoDepth depth = depth_for(request, codec, &info);
  const char *format = format_for(plan->factory, codec, depth, GST_VIDEO_INFO_NAME(&info));
  if (!format)
    return GEO_FAIL(error, GEO_ERROR_CAPS,
                    "does not take %d-bit video: ask for another codec, or for %d bits", bits[depth],
                    bits[!depth]);
  plan_video(plan, codec, video, &info, format);
  g_autoptr(GstCaps) input = input_of(plan->factory, format, !takes(plan->factory, format, FALSE));
  if (!check_size(input, &info, error))
    return FALSE;
  if (plan->uploads && info.height % 2) /* GStreamer 1.22 would let the chroma planes overlap */
    return GEO_FAIL(error, GEO_ERROR_CAPS, "takes an odd height only in CUDAMemory");

  plan->bitstream = gst_caps_new_empty_simple(codec->media_type);
  /* The parser repacks a byte stream for muxers, and passes it on to a sink that takes anything. */
  if (codec->annex_b)
    gst_caps_set_simple(plan->bitstream, "stream-format", G_TYPE_STRING, "byte-stream", "profile",
                        G_TYPE_STRING, geo_codec_profile(codec, depth, request->downstream), NULL);
  /* x264 gives the profile this name when every frame is a keyframe. */
  if (encoder->codec == GEO_CODEC_H264 && depth == GEO_DEPTH_10)
    gst_caps_append(
        plan->bitstream,
        gst_caps_from_string("video/x-h264, stream-format = byte-stream, profile = high-10-intra"));
  return TRUE;
}

char *geo_encode_plan_describe(const GeoEncodePlan *plan) {
  return g_strdup_printf("Encoding %s with %s, from %s%s%s.", geo_codecs[plan->encoder->codec].name,
                         GST_OBJECT_NAME(plan->factory),
                         gst_structure_get_string(gst_caps_get_structure(plan->video, 0), "format"),
                         plan->downloads   ? " downloaded from the GPU"
                         : plan->on_device ? " in CUDAMemory"
                                           : " in system memory",
                         plan->converts ? ", converted on the CPU" : "");
}
