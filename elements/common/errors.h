#pragma once

#include <gst/gst.h>

/* Posts a GEO_ERROR as the element's error, frees it, and returns GST_FLOW_ERROR. */
GstFlowReturn geo_element_fail(gpointer element, GError *error);
/* Posts an information message that both applications and gst-launch-1.0 show. */
void geo_element_notify(gpointer element, GQuark domain, int code, const char *notice);
