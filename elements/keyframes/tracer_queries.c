#include "elements/keyframes/tracer_queries.h"

#include "elements/common/camera_caps.h"
#include "elements/keyframes/choices.h"
#include "elements/metric/meta.h"
#include "kernels/api/error.h"

#include <gst/base/gstbasesrc.h>

static GstQuery *ask(GstElement *source, GstStructure *question) {
  GstQuery *query = gst_query_new_custom(GST_QUERY_CUSTOM, question);
  gst_pad_peer_query(GST_BASE_SRC_PAD(source), query);
  return query;
}

gboolean geo_ask_tracer_to_check(GstElement *source, const GeoCamera *camera, const GeoSpacetime *spacetime,
                                 const GeoTimeline *still, GError **error) {
  g_autoptr(GstBuffer) buffer = gst_buffer_new_memdup(camera, sizeof *camera);
  geo_choices_attach(buffer, still, still->start);
  geo_metric_attach(buffer, spacetime);
  g_autoptr(GstQuery) query =
      ask(source, gst_structure_new(GEO_QUERY_CHECK_CAMERA, "camera", GST_TYPE_BUFFER, buffer, NULL));
  const char *reason = gst_structure_get_string(gst_query_get_structure(query), "refusal");
  return !reason || GEO_FAIL(error, GEO_ERROR_SETTINGS, "%s", reason);
}

GstStructure *geo_ask_tracer_for_settings(GstElement *source) {
  g_autoptr(GstQuery) query = ask(source, gst_structure_new_empty(GEO_QUERY_TRACER_SETTINGS));
  GstStructure *settings = NULL;
  gst_structure_get(gst_query_get_structure(query), "settings", GST_TYPE_STRUCTURE, &settings, NULL);
  return settings;
}
