#include "elements/trace/engine.h"

#include "kernels/error.h"

static GeoRenderer *open_cuda(GeoEngine *engine, GstElement *element, int device, GError **error) {
  if (!geo_cuda_share_open(&engine->cuda, element, device, error))
    return NULL;
#if HAVE_CUDA
  return geo_renderer_new_cuda(gst_cuda_context_get_handle(engine->cuda.context), error);
#else
  g_return_val_if_reached(NULL);
#endif
}

gboolean geo_engine_open(GeoEngine *engine, GstElement *element, const GeoTraceSettings *settings,
                         char **why_cpu, GError **error) {
  if (settings->backend != GEO_BACKEND_CPU) {
    g_autoptr(GError) failure = NULL;
    if ((engine->renderer = open_cuda(engine, element, settings->cuda_device_id, &failure)))
      return TRUE;
    if (settings->backend == GEO_BACKEND_CUDA || settings->cuda_device_id > 0) {
      geo_cuda_share_close(&engine->cuda);
      return GEO_FAIL(error, failure->code, "backend=%s cuda-device-id=%d needs a usable GPU, but %s",
                      settings->backend == GEO_BACKEND_CUDA ? "cuda" : "auto", settings->cuda_device_id,
                      failure->message);
    }
    *why_cpu = g_strdup(failure->message);
  }
  geo_cuda_share_close(&engine->cuda);
  engine->renderer = geo_renderer_new_cpu(settings->threads, settings->simd, error);
  return engine->renderer != NULL;
}

void geo_engine_close(GeoEngine *engine) {
  geo_engine_flush(engine);
  g_clear_pointer(&engine->renderer, geo_renderer_free);
  geo_sky_cache_clear(&engine->skies);
  geo_cuda_share_close(&engine->cuda);
}

static GstFlowReturn start_shot(GeoEngine *engine, GstBufferPool *pool, GeoShot *shot, GError **error) {
  const GeoOutput *output = &engine->output;
  GeoLook look = shot->settings.look;
  GeoScene scene = {&shot->camera, &look};
  if (output->peak_luminance > 0)
    look.peak_luminance = output->peak_luminance;
  if (output->target.pixels.layout != GEO_LAYOUT_RAY_MAP) {
    if (!geo_sky_cache_choose(&engine->skies, &shot->settings, output->target.width, &scene, error))
      return GST_FLOW_ERROR;
  } else if (shot->settings.planes == 0) {
    g_set_error(error, GEO_ERROR, GEO_ERROR_SETTINGS, "planes is empty, but a map needs at least one");
    return GST_FLOW_ERROR;
  }

  const GstFlowReturn flow = geo_canvas_open(&shot->canvas, output, pool, shot->settings.planes, error);
  if (flow != GST_FLOW_OK || geo_renderer_submit(engine->renderer, &scene, &shot->canvas.target, error))
    return flow;
  gst_buffer_unref(geo_canvas_close(&shot->canvas));
  return GST_FLOW_ERROR;
}

GstFlowReturn geo_engine_advance(GeoEngine *engine, GstBufferPool *pool, guint hold, GstBuffer **output,
                                 GError **error) {
  *output = NULL;
  for (GList *link = engine->shots.head; link; link = link->next) {
    GeoShot *shot = link->data;
    const GstFlowReturn flow = shot->canvas.buffer ? GST_FLOW_OK : start_shot(engine, pool, shot, error);
    if (flow == GST_FLOW_OK)
      continue;
    if (!link->prev) {
      geo_engine_flush(engine);
      return flow;
    }
    /* The frames before it go out first, and then it fails again. */
    g_clear_error(error);
    hold = 0;
    break;
  }
  if (engine->shots.length <= hold)
    return GST_FLOW_OK;

  GeoShot *oldest = g_queue_pop_head(&engine->shots);
  if (geo_renderer_wait(engine->renderer, error))
    *output = geo_shot_take_output(oldest);
  else
    geo_engine_flush(engine);
  geo_shot_free(oldest);
  return *output ? GST_FLOW_OK : GST_FLOW_ERROR;
}

void geo_engine_restart(GeoEngine *engine) {
  for (GList *link = engine->shots.head; link; link = link->next) {
    GeoShot *shot = link->data;
    if (shot->canvas.buffer) {
      geo_renderer_wait(engine->renderer, NULL);
      gst_buffer_unref(geo_canvas_close(&shot->canvas));
    }
  }
}

void geo_engine_flush(GeoEngine *engine) {
  geo_engine_restart(engine);
  g_queue_clear_full(&engine->shots, (GDestroyNotify)geo_shot_free);
}
