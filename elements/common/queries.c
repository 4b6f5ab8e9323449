#include "elements/common/queries.h"

gboolean geo_peer_is_live(GstPad *pad) {
  g_autoptr(GstQuery) query = gst_query_new_latency();
  gboolean live = FALSE;
  if (gst_pad_peer_query(pad, query))
    gst_query_parse_latency(query, &live, NULL, NULL);
  return live;
}

gboolean geo_peer_is_seekable(GstPad *pad, GstFormat format, gboolean if_no_answer) {
  g_autoptr(GstQuery) query = gst_query_new_seeking(format);
  gboolean seekable = if_no_answer;
  if (gst_pad_peer_query(pad, query))
    gst_query_parse_seeking(query, NULL, &seekable, NULL, NULL);
  return seekable;
}

gboolean geo_query_is(GstQuery *query, const char *name) {
  const GstStructure *fields =
      GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM ? gst_query_get_structure(query) : NULL;
  return fields && gst_structure_has_name(fields, name);
}
