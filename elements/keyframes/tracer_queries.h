/* What a camera source asks of the tracer downstream. */
#pragma once

#include "elements/keyframes/timeline.h"
#include "kernels/api/geodesic-camera.h"

/* Only the tracer knows whether a value in range, such as disk-inner, suits its other settings. `still` has
 * one key, with the camera's choices. Without a tracer, anything goes. */
gboolean geo_ask_tracer_to_check(GstElement *source, const GeoCamera *camera, const GeoSpacetime *spacetime,
                                 const GeoTimeline *still, GError **error);
/* Its properties by name, or NULL if there is no tracer. */
GstStructure *geo_ask_tracer_for_settings(GstElement *source);
