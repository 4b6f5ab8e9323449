#include "elements/trace/output.h"

#include "elements/common/device_map.h"
#include "elements/common/map.h"
#include "elements/trace/colorimetry.h"
#include "elements/trace/host_pool.h"
#include "kernels/api/error.h"
#include "kernels/api/planes.h"

#define SHADED_PLANES ((1u << GEO_SHADED_PLANES) - 1)

gboolean geo_output_is_map(const GeoOutput *output) {
  return output->target.pixels.layout == GEO_LAYOUT_RAY_MAP ||
         output->target.pixels.layout == GEO_LAYOUT_LIGHT_MAP;
}

static gsize plane_bytes(const GeoOutput *output) {
  return (gsize)output->target.pixels.strides[0] * output->target.height;
}

static gsize largest_buffer(const GeoOutput *output) {
  if (!geo_output_is_map(output))
    return output->video.size;
  /* The kernels write every shaded plane. Those that are left out share one place past the buffer's end. */
  const int light = __builtin_popcount(output->light_planes) + ((~output->light_planes & SHADED_PLANES) != 0);
  return plane_bytes(output) *
         (output->target.pixels.layout == GEO_LAYOUT_RAY_MAP ? output->ray_planes : light);
}

static gboolean read_video(GeoOutput *output, const GstCaps *caps, GError **error) {
  GstVideoInfo *info = &output->video;
  GeoEncoding *encoding = &output->target.encoding;
  if (!gst_video_info_from_caps(info, caps) || GST_VIDEO_INFO_IS_INTERLACED(info))
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "The caps ask for video that is invalid or interlaced; geodesictrace makes progressive frames");
  const GstVideoColorimetry *colour = &info->colorimetry;
  const gboolean rgb = GST_VIDEO_INFO_IS_RGB(info), subsampled = info->finfo->w_sub[1] > 0;
  /* GStreamer replaces a colorimetry that does not suit the format by a default, which would be a silent
   * change. */
  GstVideoColorimetry asked = *colour;
  const char *name = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
  if (!gst_video_colorimetry_from_string(&asked, name) || asked.transfer != colour->transfer ||
      !geo_encoding_from_video(encoding, info))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "colorimetry=%s cannot be written as %s. Try sRGB for RGB, or bt709, bt601, bt2020, "
                    "bt2100-pq or bt2100-hlg",
                    name, GST_VIDEO_INFO_NAME(info));
  encoding->has_alpha = GST_VIDEO_INFO_HAS_ALPHA(info);
  encoding->blue_first = rgb && GST_VIDEO_INFO_COMP_POFFSET(info, 2) == 0;

  GeoPixels *pixels = &output->target.pixels;
  pixels->layout = rgb ? GEO_LAYOUT_PACKED : subsampled ? GEO_LAYOUT_YUV420 : GEO_LAYOUT_YUV444;
  pixels->sample_bytes = encoding->depth > 8 ? 2 : 1;
  pixels->shift = (int)info->finfo->shift[0];
  pixels->chroma_step = GST_VIDEO_INFO_COMP_PSTRIDE(info, 1) / pixels->sample_bytes;
  pixels->chroma_right = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : 0.5f;
  pixels->chroma_below = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : 0.5f;

  GstVideoMasteringDisplayInfo display;
  if (gst_video_mastering_display_info_from_caps(&display, caps))
    output->peak_luminance =
        CLAMP(display.max_display_mastering_luminance / 10000.0, GEO_REFERENCE_WHITE, 10000);
  return TRUE;
}

gboolean geo_output_from_caps(GeoOutput *output, const GstCaps *caps, GeoPrecision precision,
                              GError **error) {
  const GstStructure *structure = gst_caps_get_structure(caps, 0);
  GeoTarget *target = &output->target;
  int aspect[2] = {1, 1};
  *output =
      (GeoOutput){.on_device = gst_caps_features_contains(gst_caps_get_features(caps, 0), GEO_CUDA_MEMORY)};
  gst_structure_get_int(structure, "width", &target->width);
  gst_structure_get_int(structure, "height", &target->height);
  gst_structure_get_fraction(structure, "pixel-aspect-ratio", &aspect[0], &aspect[1]);
  target->pixel_aspect = (double)aspect[0] / aspect[1];
  if (target->pixel_aspect < 1e-3 || target->pixel_aspect > 1e3)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "pixel-aspect-ratio=%d/%d is outside 1/1000 to 1000/1",
                    aspect[0], aspect[1]);
  if (gst_structure_has_name(structure, "video/x-raw"))
    return read_video(output, caps, error);

  target->pixels.layout = g_strcmp0(gst_structure_get_string(structure, "content"), "light")
                              ? GEO_LAYOUT_RAY_MAP
                              : GEO_LAYOUT_LIGHT_MAP;
  target->pixels.sample_bytes =
      target->pixels.layout == GEO_LAYOUT_RAY_MAP && precision == GEO_PRECISION_DOUBLE ? sizeof(double)
                                                                                       : sizeof(float);
  target->pixels.strides[0] = target->width * target->pixels.sample_bytes;
  const guint all_light = (1 << GEO_LIGHT_PLANES) - 1;
  guint asked = 0;
  gst_structure_get_flagset(structure, GEO_LIGHT_PLANES_FIELD, &asked, NULL);
  output->light_planes = asked & all_light ? asked & all_light : SHADED_PLANES;
  /* Whatever the planes, which may change, a map of the default set must be possible. */
  output->ray_planes = __builtin_popcount(GEO_DEFAULT_PLANES);
  const gboolean fits = largest_buffer(output) <= G_MAXUINT;
  output->ray_planes = 1;
  return fits ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS, "A map of %dx%d is past the limit of 4 GiB for one buffer",
                  target->width, target->height);
}

void geo_output_choose_memory(GeoOutput *output, GstQuery *allocation, const GstCudaContext *context) {
  /* After a RECONFIGURE the query goes unasked, and so is empty: see geo_pad_limit_allocation_queries(). */
  output->target.is_summed |= context && output->target.pixels.layout == GEO_LAYOUT_RAY_MAP &&
                              gst_query_find_allocation_meta(allocation, geo_sums_api_type(), NULL);
  output->stays_on_device |= output->target.is_summed ||
                             (context && !output->on_device &&
                              gst_query_find_allocation_meta(allocation, geo_device_frame_api_type(), NULL));
}

GstBufferPool *geo_output_new_pool(const GeoOutput *output, GstCaps *caps, GstCudaContext *context,
                                   GError **error) {
  g_autoptr(GstCaps) stored = gst_caps_copy(caps);
  g_autoptr(GstBufferPool) pool =
      output->on_device ? NULL : geo_host_pool_new(context, output->stays_on_device);
#if HAVE_CUDA
  if (output->on_device) {
    pool = gst_cuda_buffer_pool_new(context);
    /* GStreamer 1.22 lets the chroma planes of an odd height overlap. */
    gst_caps_set_simple(stored, "height", G_TYPE_INT, GST_ROUND_UP_2(output->target.height), NULL);
  }
#endif
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, stored, (guint)largest_buffer(output), 0, 0);
  if (output->on_device)
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (gst_buffer_pool_set_config(pool, config))
    return g_steal_pointer(&pool);
  GEO_SET_ERROR(error, GEO_ERROR_MEMORY, "No device memory for a frame of %dx%d", output->target.width,
                output->target.height);
  return NULL;
}

void geo_output_make_room(GeoOutput *output, GstBufferPool *pool, guint planes) {
  if (output->target.pixels.layout != GEO_LAYOUT_RAY_MAP)
    return;
  output->ray_planes = MAX(output->ray_planes, __builtin_popcount(planes));
  geo_host_pool_grow(pool, largest_buffer(output));
}

static void point_at_video(GeoMappedOutput *mapped, const GstVideoInfo *info) {
  GeoPixels *pixels = &mapped->target.pixels;
  GstVideoMeta *meta = gst_buffer_get_video_meta(mapped->buffer);
  if (meta)
    meta->height = info->height;
  for (int i = 0; i < (pixels->layout == GEO_LAYOUT_PACKED ? 1 : 3); i++) {
    const guint plane = GST_VIDEO_INFO_COMP_PLANE(info, i);
    pixels->planes[i] = mapped->map.data + (meta ? meta->offset : info->offset)[plane];
    pixels->planes[i] += pixels->layout == GEO_LAYOUT_PACKED ? 0 : geo_component_offset(info, i);
    pixels->strides[i] = (meta ? meta->stride : info->stride)[plane];
  }
}

GstFlowReturn geo_mapped_output_acquire(GeoMappedOutput *mapped, const GeoOutput *output, GstBufferPool *pool,
                                        guint planes, GError **error) {
  const gboolean is_light = output->target.pixels.layout == GEO_LAYOUT_LIGHT_MAP;
  if (is_light)
    planes = output->light_planes;
  *mapped = (GeoMappedOutput){
      .target = output->target, .planes = planes, .stays_on_device = output->stays_on_device};
  GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool, &mapped->buffer, NULL);
  if (flow == GST_FLOW_OK && geo_output_is_map(output))
    gst_buffer_set_size(mapped->buffer, (gssize)(plane_bytes(output) * __builtin_popcount(planes)));
  const gboolean is_on_device = output->on_device || output->stays_on_device;
  if (flow == GST_FLOW_OK && output->stays_on_device) {
    mapped->map.data = geo_device_map_begin(mapped->buffer);
    mapped->map.size = gst_buffer_get_size(mapped->buffer);
  } else if (flow == GST_FLOW_OK && !gst_buffer_map(mapped->buffer, &mapped->map,
                                                    GST_MAP_WRITE | output->on_device * GST_MAP_CUDA)) {
    gst_clear_buffer(&mapped->buffer);
    flow = GST_FLOW_ERROR;
  }
  if (flow == GST_FLOW_ERROR)
    GEO_SET_ERROR(error, GEO_ERROR_MEMORY, "No %s for a frame of %dx%d",
                  is_on_device ? "device memory" : "memory", output->target.width, output->target.height);
  if (flow != GST_FLOW_OK)
    return flow;

  if (!is_on_device)
    mapped->target.host_block = mapped->map.data, mapped->target.host_size = mapped->map.size,
    mapped->target.host_capacity = largest_buffer(output);
  if (!geo_output_is_map(output))
    point_at_video(mapped, &output->video);
  for (int i = 0, stored = 0; geo_output_is_map(output) && i < GEO_MAX_PLANES; i++)
    if (planes & 1u << i)
      mapped->target.pixels.planes[i] = mapped->map.data + plane_bytes(output) * stored++;
    else if (is_light && i < GEO_SHADED_PLANES)
      mapped->target.pixels.planes[i] = mapped->map.data + mapped->map.size;
  return GST_FLOW_OK;
}

GstBuffer *geo_mapped_output_finish(GeoMappedOutput *mapped) {
  if (!mapped->stays_on_device)
    gst_buffer_unmap(mapped->buffer, &mapped->map);
  return g_steal_pointer(&mapped->buffer);
}
