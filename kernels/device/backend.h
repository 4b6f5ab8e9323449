/* What the renderer asks of a back end. Work runs in the order given, perhaps later. After a failure the
 * back end keeps the error, and ignores work until the renderer has taken it. */
#pragma once

#include "kernels/api/renderer.h"
#include "kernels/device/kernel_list.h"

#include <glib.h>

/* A kernel, and what it is to work on. */
typedef struct {
  const GeoKernel *kernel;
  const GeoFrame *frames; /* all of one size; NULL for a pass. Only maps and drafts come several at a time. */
  int count;
  const void *detail; /* the pass, or the Hamiltonian integrator's plan */
  gsize detail_size;
  int width, height; /* of a pass */
  double pixel_cost; /* of a pass, in rays */
} GeoLaunch;

typedef struct {
  void *to;
  const void *from;
  gsize size;
} GeoDownload;

/* The pixels to refine. */
typedef struct {
  const uint32_t *entries; /* row << 16 | column, in the back end's memory */
  int first[GEO_LEVELS], count[GEO_LEVELS];
} GeoPixelList;

/* Work on another stream may overtake the main one's launches, but for a sky's passes. Go back to the main
 * stream after it, which then waits. The stream of rays also waits then, for all that the main one has been
 * given. */
typedef enum { GEO_STREAM_MAIN, GEO_STREAM_SURVEYS, GEO_STREAM_RAYS, GEO_STREAMS } GeoStream;

typedef struct GeoBackend GeoBackend;

struct GeoBackend {
  char *description;
  GError *error;
  char *warning; /* for the user, until the renderer has taken it */
  gboolean shares_host_memory;
  uint32_t
      *unresolved; /* GEO_MAX_BATCH counts for each batch in flight, which kernels and the host both reach */
  GeoSums *sums;   /* likewise, where there is sum_maps() */

  GeoRenderControl *control;
  gboolean measured;  /* whether the batch in hand is timed */
  gboolean cancelled; /* the batch was interrupted, so its frames are left unfinished */
  double done, share; /* of the batch: before the work in hand, and in it */

  /* Zeroed, or NULL. `purpose` completes "memory for ...". */
  void *(*allocate)(GeoBackend *backend, gsize size, const char *purpose);
  void (*release)(GeoBackend *backend, void *memory);
  void (*upload)(GeoBackend *backend, void *to, const void *from, gsize size);
  /* Reads memory that no unfinished work writes, and zeroes it. */
  void (*read_and_clear)(GeoBackend *backend, void *to, void *from, gsize size);

  void (*launch)(GeoBackend *backend, const GeoLaunch *launch);
  void (*use_stream)(GeoBackend *backend, GeoStream stream); /* NULL if nothing would be gained */
  /* The most that the Hamiltonian integrator should take at a time. */
  int (*chunk_rays)(GeoBackend *backend);
  /* Finishes before it returns. */
  void (*list_pixels)(GeoBackend *backend, const GeoFrame *frame, GeoPixelList *list);
  /* Maps of one size. NULL where the memory is the host's. */
  void (*sum_maps)(GeoBackend *backend, const GeoSumTask *tasks, guint count);

  /* Counts the time since the last call as that phase's. */
  void (*end_phase)(GeoBackend *backend, GeoPhase phase);
  /* The downloads overlap the next batch. */
  void (*end_batch)(GeoBackend *backend, const GeoDownload *downloads, guint count);
  /* Waits for the oldest batch, and gives its times and bytes. */
  void (*wait)(GeoBackend *backend, GeoStats *stats);
  void (*free)(GeoBackend *backend);
};

GeoBackend *geo_cpu_backend_new(int threads, GeoSimd simd, GError **error);
GeoBackend *geo_cuda_backend_new(gpointer context, GError **error);

static inline void geo_backend_use_stream(GeoBackend *backend, GeoStream stream) {
  if (backend->use_stream)
    backend->use_stream(backend, stream);
}

void geo_backend_free(GeoBackend *backend);

/* Reports that this share of the work in hand is done. FALSE if the rest is not wanted, or after a failure.
 */
gboolean geo_backend_report_progress(GeoBackend *backend, double share);
