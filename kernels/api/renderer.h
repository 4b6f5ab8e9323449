/* The host API: renders a scene into memory, on the CPU or with CUDA. Errors are in the GEO_ERROR domain. */
#pragma once

#include "kernels/api/render_control.h"
#include "kernels/api/scene.h"
#include "kernels/api/stats.h"
#include "kernels/api/sums.h"

#define GEO_BATCHES_IN_FLIGHT 2
#define GEO_MAX_BATCH 1024

/* The instruction sets that the CPU kernels are built for. BASELINE is SSE2 or NEON. */
typedef enum { GEO_SIMD_AUTO, GEO_SIMD_NONE, GEO_SIMD_BASELINE, GEO_SIMD_AVX2, GEO_SIMD_AVX512 } GeoSimd;

typedef struct GeoRenderer GeoRenderer;

/* 0 threads is one for each core. */
GeoRenderer *geo_renderer_new_cpu(int threads, GeoSimd simd, GError **error);
/* `context` is a CUcontext that outlives the renderer. */
GeoRenderer *geo_renderer_new_cuda(gpointer context, GError **error);
void geo_renderer_free(GeoRenderer *renderer);

/* Before the first batch. The control outlives the renderer. An interrupted batch fails with
 * GEO_ERROR_INTERRUPTED. */
void geo_renderer_set_control(GeoRenderer *renderer, GeoRenderControl *control);

/* What does the work, in words. */
const char *geo_renderer_describe(const GeoRenderer *renderer);
/* A new string if the work so far has gone in a way that the user should know of, or NULL. */
char *geo_renderer_take_warning(GeoRenderer *renderer);

/* Does now what the first frame with this sky would have to. */
void geo_renderer_load_sky(GeoRenderer *renderer, GeoSky *sky);
/* For when targets get another layout, with no batch in flight: padding is then zero again. */
void geo_renderer_forget_targets(GeoRenderer *renderer);

/* A batch is begun, given up to `size` frames, and submitted; GEO_BATCHES_IN_FLIGHT may be waiting. Its
 * drafts and maps of rays share one launch, and every frame is the same as it would be alone. */
void geo_renderer_begin(GeoRenderer *renderer, guint size, gboolean measured);
/* The scene has passed geo_scene_check(). Its sky frame's memory and the target's are needed until the wait.
 */
gboolean geo_renderer_add(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                          GError **error);
/* After a failure no batch is in flight. */
gboolean geo_renderer_submit(GeoRenderer *renderer, GError **error);
/* Waits for the oldest batch, if any. Rays and times are counted only if it was measured. */
gboolean geo_renderer_wait(GeoRenderer *renderer, GeoStats *stats, GError **error);
/* For a frame of the batch that was last waited for, until the next is begun. */
guint geo_renderer_unresolved_rays(const GeoRenderer *renderer, guint frame);
/* The same, for a frame whose target is summed. */
const GeoSums *geo_renderer_sums(const GeoRenderer *renderer, guint frame);
