/* Times a batch's phases and launches by the GPU's events. */
#include "kernels/cuda/device.h"

typedef struct {
  CUevent event;
  GeoPhase phase; /* that it ends */
} Mark;

void geo_cuda_mark(CudaBackend *cuda, Marks *marks, GeoPhase phase, CUstream stream) {
  Mark made = {0};
  if (!marks->all)
    marks->all = g_array_new(FALSE, FALSE, sizeof made);
  if (marks->used == marks->all->len && CALL(cuda, cuEventCreate, &made.event, CU_EVENT_DEFAULT))
    g_array_append_val(marks->all, made);
  if (!cuda->base.error) {
    Mark *mark = &g_array_index(marks->all, Mark, marks->used++);
    mark->phase = phase;
    (void)CALL(cuda, cuEventRecord, mark->event, stream);
  }
}

static guint64 nanoseconds_before(CudaBackend *cuda, const Marks *marks, guint index) {
  const Mark *mark = &g_array_index(marks->all, Mark, index);
  float milliseconds = 0;
  (void)CALL(cuda, cuEventElapsedTime, &milliseconds, mark[-1].event, mark->event);
  return (guint64)(1e6 * milliseconds);
}

void geo_cuda_read_marks(CudaBackend *cuda, Batch *batch) {
  GeoStats *stats = &batch->stats;
  for (guint i = 1; i < batch->phase_marks.used; i++) {
    const GeoPhase phase = g_array_index(batch->phase_marks.all, Mark, i).phase;
    if (phase != GEO_PHASE_IDLE)
      stats->nanoseconds[phase] += nanoseconds_before(cuda, &batch->phase_marks, i);
  }
  for (guint i = 1; i < batch->launch_marks.used; i += 2) {
    const guint64 nanoseconds = nanoseconds_before(cuda, &batch->launch_marks, i);
    stats->longest_launch = MAX(stats->longest_launch, nanoseconds);
  }
  batch->phase_marks.used = batch->launch_marks.used = 0;
}

void geo_cuda_clear_marks(CudaBackend *cuda, Marks *marks) {
  for (guint i = 0; marks->all && i < marks->all->len; i++)
    IN_CONTEXT(cuda, cuEventDestroy, g_array_index(marks->all, Mark, i).event);
  g_clear_pointer(&marks->all, g_array_unref);
}
