/* Adds the looks that are built into the plugin to GStreamer's presets, so that they work from any prefix. */
#pragma once

#include <gst/gst.h>

void geo_trace_presets_init(GstPresetInterface *interface);
