/* The host API: renders a scene into memory, on the CPU or with CUDA. Errors are in the GEO_ERROR domain. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/frame.h"
#include "kernels/geodesic-camera.h"
#include "kernels/host/video_sky.h"
#include "kernels/look.h"

#include <glib.h>

#define GEO_MAX_FRAME_SIDE 16384

typedef struct {
  const GeoCamera *camera;
  const GeoLook *look;
  GeoSkyKind sky_kind;
  /* GEO_SKY_DATA has one of these. */
  GeoSky *sky;
  const GeoSkyFrame *sky_frame;
  GeoSky *far_sky; /* a wormhole's, or NULL for a likeness of the other */
} GeoScene;

/* How light becomes code values. */
typedef struct {
  GeoTransfer transfer;
  gboolean converts_gamut;
  double gamut[3][3];             /* from linear BT.709 */
  double red_weight, blue_weight; /* of luma; both 0 for RGB */
  gboolean full_range, blue_first;
  int depth;
} GeoEncoding;

typedef struct {
  int width, height;
  double pixel_aspect; /* a pixel's width over its height */
  GeoEncoding encoding;
  GeoPixels pixels;
  /* The block of host memory that holds the pixels, or NULL if they are in the back end's own. */
  guint8 *host_block;
  gsize host_size, host_capacity; /* the capacity is the same for a whole batch */
} GeoTarget;

typedef struct GeoRenderer GeoRenderer;

/* 0 threads is one for each core. */
GeoRenderer *geo_renderer_new_cpu(int threads, GeoSimd simd, GError **error);
/* `context` is a CUcontext that outlives the renderer. */
GeoRenderer *geo_renderer_new_cuda(gpointer context, GError **error);
void geo_renderer_free(GeoRenderer *renderer);

/* Before the first batch. The watch outlives the renderer. An interrupted batch fails with
 * GEO_ERROR_INTERRUPTED. */
void geo_renderer_watch(GeoRenderer *renderer, GeoWatch *watch);

/* What does the work, in words. */
const char *geo_renderer_describe(const GeoRenderer *renderer);

/* The fastest that suits the scene and its settings. */
GeoRayMethod geo_scene_method(const GeoCamera *camera, const GeoLook *look, GeoLayout layout);
/* Whether the camera is well formed, and the look possible in its spacetime. */
gboolean geo_scene_check(const GeoCamera *camera, const GeoLook *look, GError **error);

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
