/* For mending what stock elements send. */
#pragma once

#include <gst/gst.h>

/* The callback gets a copy of `data` that lasts as long as the element. */
void geo_probe_output(GstElement *element, GstPadProbeType type, GstPadProbeCallback callback,
                      gconstpointer data, gsize size);
/* NULL unless the probe's event is caps. */
GstCaps *geo_probe_copy_caps(GstPadProbeInfo *info);
void geo_probe_replace_caps(GstPadProbeInfo *info, GstCaps *caps);
