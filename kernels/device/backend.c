#include "kernels/device/backend.h"

void geo_backend_free(GeoBackend *backend) {
  g_clear_error(&backend->error);
  g_free(backend->description);
  g_free(backend->warning);
  backend->free(backend);
}

gboolean geo_backend_report_progress(GeoBackend *backend, double share) {
  if (backend->control) {
    backend->cancelled |= g_atomic_int_get(&backend->control->interrupted);
    if (!backend->cancelled)
      backend->control->report(backend->control->data, backend->done + share * backend->share);
  }
  return !backend->cancelled && !backend->error;
}
