/* GStreamer's custom metas, which any language can read, registered when they are first used. */
#pragma once

#include <gst/gst.h>

/* The fields belong to the buffer. */
GstStructure *geo_custom_meta_ensure(GstBuffer *buffer, const char *name);
const GstStructure *geo_custom_meta_find(GstBuffer *buffer, const char *name);
