/* One frame on its way through the tracer: all that it depends on, fixed when its camera arrived. */
#pragma once

#include "elements/settings/trace.h"
#include "elements/trace/output.h"
#include "elements/trace/sky_input.h"
#include "kernels/spacetime/spacetime.h"

typedef struct {
  GstBuffer *input;
  guint64 number; /* for messages */
  GeoCamera camera;
  GeoSpacetime spacetime;
  GeoTraceSettings settings; /* with the camera's overrides */
  GeoQuality quality;        /* as the statistics report it */
  gboolean has_route;        /* downstream wants GEO_ROUTE_META */
  GeoMappedOutput mapped;    /* has a buffer from when rendering starts */
  GeoSkyInput *sky;          /* its own sky, while it renders */

  guint unresolved_rays; /* once it is rendered */
} GeoTraceFrame;

#define GEO_ANY_PRECISION (-1)

/* Copies the element's settings under its lock. NULL if the frame is impossible. `precision` is the one that
 * the output has fixed, or GEO_ANY_PRECISION. */
GeoTraceFrame *geo_trace_frame_new(GstBuffer *input, GstElement *element, const GeoTraceSettings *settings,
                                   int precision, GError **error);
/* Narrows the settings' planes from all to those that apply. */
gboolean geo_trace_frame_choose_planes(GeoTraceFrame *frame, GError **error);
void geo_trace_frame_free(GeoTraceFrame *frame);
/* Lets go of what rendering held. */
void geo_trace_frame_reset(GeoTraceFrame *frame);

/* The last settings that were described. Copying a description is quicker than making one. */
typedef struct {
  GeoTraceSettings settings;
  GstStructure *description;
} GeoDescriptionCache;

void geo_description_cache_clear(GeoDescriptionCache *cache);

/* The rendered buffer, with the input's times and its GeoMapMeta or GEO_FRAME_META. */
GstBuffer *geo_trace_frame_steal_output(GeoTraceFrame *frame, GeoDescriptionCache *cache);
