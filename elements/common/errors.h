#pragma once

#include <gst/gst.h>

/* Posts a GEO_ERROR as the element's error, frees it, and returns GST_FLOW_ERROR. */
GstFlowReturn geo_element_fail(gpointer element, GError *error);
