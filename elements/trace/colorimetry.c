#include "elements/trace/colorimetry.h"

static gboolean read_transfer(GstVideoTransferFunction function, GeoTransfer *transfer) {
  switch (function) {
  case GST_VIDEO_TRANSFER_SRGB:
    *transfer = GEO_TRANSFER_SRGB;
    return TRUE;
  case GST_VIDEO_TRANSFER_BT709:
  case GST_VIDEO_TRANSFER_BT601:
  case GST_VIDEO_TRANSFER_BT2020_10:
  case GST_VIDEO_TRANSFER_BT2020_12:
    *transfer = GEO_TRANSFER_BT709;
    return TRUE;
  case GST_VIDEO_TRANSFER_SMPTE2084:
    *transfer = GEO_TRANSFER_PQ;
    return TRUE;
  case GST_VIDEO_TRANSFER_ARIB_STD_B67:
    *transfer = GEO_TRANSFER_HLG;
    return TRUE;
  default:
    return FALSE;
  }
}

/* From linear BT.709 (ITU-R BT.2087, SMPTE RP 177). */
static gboolean read_primaries(GstVideoColorPrimaries primaries, GeoEncoding *encoding) {
  static const struct {
    GstVideoColorPrimaries primaries;
    double matrix[3][3];
  } gamuts[] = {
      {GST_VIDEO_COLOR_PRIMARIES_BT2020,
       {{0.627404, 0.329283, 0.043313}, {0.069097, 0.919540, 0.011362}, {0.016391, 0.088013, 0.895595}}},
      {GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432,
       {{0.822462, 0.177538, 0}, {0.033194, 0.966806, 0}, {0.017083, 0.072397, 0.910520}}},
      {GST_VIDEO_COLOR_PRIMARIES_SMPTE170M,
       {{1.065379, -0.055401, -0.009978}, {-0.019633, 1.036363, -0.016731}, {0.001632, 0.004412, 0.993956}}},
  };
  for (guint i = 0; i < G_N_ELEMENTS(gamuts); i++)
    if (gamuts[i].primaries == primaries) {
      memcpy(encoding->gamut, gamuts[i].matrix, sizeof encoding->gamut);
      encoding->converts_gamut = TRUE;
    }
  return encoding->converts_gamut || primaries == GST_VIDEO_COLOR_PRIMARIES_BT709;
}

gboolean geo_encoding_from_video(GeoEncoding *encoding, const GstVideoInfo *info) {
  const GstVideoColorimetry *colour = &info->colorimetry;
  const gboolean rgb = GST_VIDEO_INFO_IS_RGB(info);
  *encoding = (GeoEncoding){
      .transfer = GEO_TRANSFER_SRGB,
      .depth = (int)GST_VIDEO_INFO_COMP_DEPTH(info, 0),
      .full_range = colour->range != GST_VIDEO_COLOR_RANGE_16_235 ||
                    (rgb && colour->matrix != GST_VIDEO_COLOR_MATRIX_RGB),
  };
  const gboolean has_matrix =
      rgb || gst_video_color_matrix_get_Kr_Kb(colour->matrix, &encoding->red_weight, &encoding->blue_weight);
  if (!has_matrix)
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT709, &encoding->red_weight,
                                     &encoding->blue_weight);
  const gboolean has_transfer = read_transfer(colour->transfer, &encoding->transfer);
  return read_primaries(colour->primaries, encoding) && has_transfer && has_matrix;
}

gsize geo_component_offset(const GstVideoInfo *info, int component) {
  /* GStreamer 1.22 gives this one in samples. */
  if (GST_VIDEO_INFO_FORMAT(info) == GST_VIDEO_FORMAT_P010_10LE && component == 2)
    return 2;
  return GST_VIDEO_INFO_COMP_POFFSET(info, component);
}
