/* What the renderer asks of a back end. Work runs in the order given, perhaps later. After a failure the
 * back end keeps the error, and ignores work until the renderer has taken it. */
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/frame.h"

#include <glib.h>

typedef enum {
  GEO_STAGE_MAP,
  GEO_STAGE_DRAFT,
  GEO_STAGE_TRACE,
  GEO_STAGE_REFINE,
  GEO_STAGE_DEVELOP
} GeoStage;

typedef struct GeoBackend GeoBackend;

struct GeoBackend {
  char *description;
  GError *error;
  gboolean shares_host_memory;

  /* Zeroed, or NULL. `purpose` completes "memory for ...". */
  void *(*allocate)(GeoBackend *backend, gsize size, const char *purpose);
  void (*release)(GeoBackend *backend, void *memory);
  void (*upload)(GeoBackend *backend, void *to, const void *from, gsize size);
  void (*run)(GeoBackend *backend, GeoStage stage, const GeoFrame *frame);
  void (*blur)(GeoBackend *backend, const GeoBlurPass *pass);
  /* Ends a frame; `size` bytes of it, if any, go to the host while the next frame runs. This and `wait` are
   * NULL if work is done at once. */
  void (*end_frame)(GeoBackend *backend, int slot, void *to, const void *from, gsize size);
  void (*wait)(GeoBackend *backend, int slot);
  void (*free)(GeoBackend *backend);
};

GeoBackend *geo_cpu_backend_new(int threads, GeoSimd simd, GError **error);
GeoBackend *geo_cuda_backend_new(gpointer context, GError **error);

/* Memory that is kept from frame to frame, and only grows. */
typedef struct {
  void *memory;
  gsize size;
} GeoBlock;

void geo_block_clear(GeoBackend *backend, GeoBlock *block);
/* Growing loses the contents. */
void *geo_block_reserve(GeoBackend *backend, GeoBlock *block, gsize size, const char *purpose);
