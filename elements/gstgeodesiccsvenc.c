/**
 * SECTION:element-geodesiccsvenc
 *
 * Turns each map into one row of a table: its flux, its centroid and every setting.
 *
 * |[
 * gst-launch-1.0 filesrc location=models.csv ! geodesiccamparse frame-per-row=true projection=plane \
 *   ! geodesictrace disk=flow planes=intensity ! geodesiccsvenc ! filesink location=fluxes.csv
 * ]|
 */
#include "elements/common/device_map.h"
#include "elements/elements.h"
#include "elements/writers/csv_writer.h"
#include "elements/writers/map_job.h"
#include "kernels/api/error.h"

GST_DEBUG_CATEGORY_STATIC(debug_category);
#define GST_CAT_DEFAULT debug_category

G_DECLARE_FINAL_TYPE(GstGeodesicCsvEnc, gst_geodesic_csv_enc, GST, GEODESIC_CSV_ENC, GeoFileEncoder)

struct _GstGeodesicCsvEnc {
  GeoFileEncoder parent;
  guint stokes_planes; /* of the first map, which chose the columns */
};

G_DEFINE_TYPE(GstGeodesicCsvEnc, gst_geodesic_csv_enc, GEO_TYPE_FILE_ENCODER)
GST_ELEMENT_REGISTER_DEFINE(geodesiccsvenc, "geodesiccsvenc", GST_RANK_NONE, gst_geodesic_csv_enc_get_type())

static GBytes *write_row(GeoFileJob *base, G_GNUC_UNUSED GError **error) {
  GeoMapJob *job = (GeoMapJob *)base;
  const GeoPhotometry sums = geo_map_job_measure(job);
  GST_DEBUG("frame %.0f has a flux of %s Jy", job->frame.number, GEO_NUMBER_TEXT(sums.stokes[0]));
  return geo_csv_write(&job->frame, &sums, job->frame.is_first);
}

static gboolean check_planes(GstGeodesicCsvEnc *self, const GeoMapFrame *frame, GError **error) {
  if (!geo_map_frame_has(frame, GEO_PLANE_INTENSITY))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "The map has no intensity to add up: that needs the camera's projection=plane or polar, "
                    "a disk whose light has physical units, and intensity among geodesictrace's planes");
  if (frame->is_first)
    self->stokes_planes = frame->meta.planes & GEO_STOKES_PLANES;
  return self->stokes_planes == (frame->meta.planes & GEO_STOKES_PLANES) ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS,
                  "The map has other Stokes planes than the first, which chose the table's columns");
}

static GeoFileJob *gst_geodesic_csv_enc_begin(GeoFileEncoder *encoder, const GeoFileInput *input,
                                              GError **error) {
  GeoMapJob *job = geo_map_job_new_for_sums(input, error);
  if (!job)
    return NULL;
  job->base.finish = write_row;
  if (check_planes(GST_GEODESIC_CSV_ENC(encoder), &job->frame, error))
    return &job->base;
  geo_map_job_free(&job->base);
  return NULL;
}

static gboolean gst_geodesic_csv_enc_propose_allocation(G_GNUC_UNUSED GstBaseTransform *base,
                                                        G_GNUC_UNUSED GstQuery *decided, GstQuery *query) {
  gst_query_add_allocation_meta(query, geo_sums_api_type(), NULL);
  return TRUE;
}

static void gst_geodesic_csv_enc_class_init(GstGeodesicCsvEncClass *klass) {
  GST_DEBUG_CATEGORY_INIT(debug_category, "geodesiccsvenc", 0, "The flux of each row");
  GeoFileEncoderClass *encoder_class = GEO_FILE_ENCODER_CLASS(klass);
  encoder_class->begin = gst_geodesic_csv_enc_begin;
  encoder_class->parent.propose_allocation = gst_geodesic_csv_enc_propose_allocation;
  geo_file_encoder_class_set_up(encoder_class, &geo_file_parameters, GEO_MAP_CAPS("rays"), "text/csv");
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Photometry table encoder", "Codec/Encoder",
      "Writes a CSV row for each of geodesictrace's maps: flux, centroid and settings", GEO_AUTHORS);
}

static void gst_geodesic_csv_enc_init(G_GNUC_UNUSED GstGeodesicCsvEnc *self) {}
