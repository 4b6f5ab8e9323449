/* The tracer's back end and the frames in flight on it. Only the streaming thread uses it, but for `cuda`. */
#pragma once

#include "elements/trace/shot.h"
#include "elements/trace/skies.h"

typedef struct {
  GeoCudaShare cuda; /* has a context if the renderer is CUDA's */
  GeoRenderer *renderer;
  GeoSkyCache skies;
  GeoOutput output;
  GQueue shots; /* oldest first; those that have started come before those that have not */
} GeoEngine;

/* If backend=auto has to take the CPU, *why_cpu is the reason. */
gboolean geo_engine_open(GeoEngine *engine, GstElement *element, const GeoTraceSettings *settings,
                         char **why_cpu, GError **error);
void geo_engine_close(GeoEngine *engine);

/* Starts every queued shot. While more than `hold` are queued, waits for the oldest and gives it in *output.
 */
GstFlowReturn geo_engine_advance(GeoEngine *engine, GstBufferPool *pool, guint hold, GstBuffer **output,
                                 GError **error);
/* Throws away what was rendered, so that the queued shots start again. */
void geo_engine_restart(GeoEngine *engine);
void geo_engine_flush(GeoEngine *engine);
