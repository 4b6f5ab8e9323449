#include "kernels/backend.h"

void geo_block_clear(GeoBackend *backend, GeoBlock *block) {
  if (block->memory)
    backend->release(backend, block->memory);
  *block = (GeoBlock){0};
}

void *geo_block_reserve(GeoBackend *backend, GeoBlock *block, gsize size, const char *purpose) {
  if (size > block->size) {
    geo_block_clear(backend, block);
    block->memory = backend->allocate(backend, size, purpose);
    block->size = block->memory ? size : 0;
  }
  return block->memory;
}

void geo_backend_free(GeoBackend *backend) {
  g_clear_error(&backend->error);
  g_free(backend->description);
  backend->free(backend);
}

gboolean geo_backend_proceed(GeoBackend *backend, double share) {
  if (backend->watch) {
    backend->abandoned |= g_atomic_int_get(&backend->watch->interrupted);
    if (!backend->abandoned)
      backend->watch->report(backend->watch->data, backend->done + share * backend->share);
  }
  return !backend->abandoned && !backend->error;
}
