#include "kernels/cpu/cancellable.h"

typedef struct {
  GeoBackend *backend;
  GThread *reporter;
  int count;
  void (*job)(gpointer data, int index);
  gpointer data;
} Cancellable;

static void run_cancellable_job(gpointer data, int index) {
  const Cancellable *jobs = data;
  const GeoRenderControl *control = jobs->backend->control;
  if (control && g_atomic_int_get(&control->interrupted))
    return;
  jobs->job(jobs->data, index);
  if (g_thread_self() == jobs->reporter)
    geo_backend_report_progress(jobs->backend, (double)index / jobs->count);
}

gboolean geo_run_cancellable(GeoBackend *backend, GeoWorkers *workers, int count,
                             void (*job)(gpointer data, int index), gpointer data) {
  if (!geo_backend_report_progress(backend, 0))
    return FALSE;
  geo_workers_run(workers, count, run_cancellable_job,
                  &(Cancellable){backend, g_thread_self(), count, job, data});
  return geo_backend_report_progress(backend, 1);
}
