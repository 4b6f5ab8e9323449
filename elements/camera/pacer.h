/* Holds a live source's frames back until the clock reaches them. GstBaseSrc would do that too, but it shifts
 * their timestamps as it does. */
#pragma once

#include "elements/camera/timing.h"

#include <gst/base/gstbasesrc.h>

/* Starts zeroed, and is guarded by the element's object lock. */
typedef struct {
  GstClockID wait;
  gboolean flushing;
} GeoPacer;

/* See geo_camera_source_wait(). */
GstFlowReturn geo_pacer_wait(GeoPacer *pacer, GstBaseSrc *source, GeoFrameRate rate, gint64 *frame,
                             gboolean drop_late);
void geo_pacer_set_flushing(GeoPacer *pacer, GstElement *element, gboolean flushing);
