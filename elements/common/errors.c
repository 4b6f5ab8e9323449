#include "elements/common/errors.h"

#include "kernels/error.h"

GstFlowReturn geo_element_fail(gpointer element, GError *error) {
  GQuark domain = GST_RESOURCE_ERROR;
  gint code = GST_RESOURCE_ERROR_FAILED;
  if (g_error_matches(error, GEO_ERROR, GEO_ERROR_SETTINGS)) {
    code = GST_RESOURCE_ERROR_SETTINGS;
  } else if (g_error_matches(error, GEO_ERROR, GEO_ERROR_FILE)) {
    code = GST_RESOURCE_ERROR_OPEN_READ;
  } else if (g_error_matches(error, GEO_ERROR, GEO_ERROR_MEMORY)) {
    code = GST_RESOURCE_ERROR_NO_SPACE_LEFT;
  } else if (g_error_matches(error, GEO_ERROR, GEO_ERROR_FORMAT)) {
    domain = GST_STREAM_ERROR;
    code = GST_STREAM_ERROR_FORMAT;
  }
  gst_element_message_full(GST_ELEMENT(element), GST_MESSAGE_ERROR, domain, code,
                           g_utf8_make_valid(error->message, -1), NULL, __FILE__, GST_FUNCTION, __LINE__);
  g_error_free(error);
  return GST_FLOW_ERROR;
}
