/* The host API: renders a scene into memory, on the CPU or with CUDA. Errors are in the GEO_ERROR domain. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/frame.h"
#include "kernels/geodesic-camera.h"
#include "kernels/host/sky.h"
#include "kernels/look.h"

#include <glib.h>

#define GEO_MAX_FRAME_SIDE 16384
/* Frames that may be submitted and not yet waited for. */
#define GEO_FRAMES_IN_FLIGHT 2

typedef struct {
  const GeoCamera *camera;
  const GeoLook *look;
  GeoSkyKind sky_kind;
  GeoSky *sky; /* for GEO_SKY_DATA */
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
  gsize host_size;
} GeoTarget;

typedef struct GeoRenderer GeoRenderer;

/* 0 threads is one for each core. */
GeoRenderer *geo_renderer_new_cpu(int threads, GeoSimd simd, GError **error);
/* `context` is a CUcontext that outlives the renderer. */
GeoRenderer *geo_renderer_new_cuda(gpointer context, GError **error);
void geo_renderer_free(GeoRenderer *renderer);

/* What does the work, in words. */
const char *geo_renderer_describe(const GeoRenderer *renderer);

/* Whether the camera is well formed, and the look possible in its spacetime. */
gboolean geo_scene_check(const GeoCamera *camera, const GeoLook *look, GError **error);

/* Starts a frame. The scene is not needed afterwards; the target's memory is, until the frame is waited for.
 */
gboolean geo_renderer_submit(GeoRenderer *renderer, const GeoScene *scene, const GeoTarget *target,
                             GError **error);
/* Waits for the oldest frame in flight. */
gboolean geo_renderer_wait(GeoRenderer *renderer, GError **error);
