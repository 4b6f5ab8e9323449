/* A second stream, for small work that would leave the GPU nearly idle while the next frame waited for it. It
 * has priority, so it runs in the midst of the frame before. */
#include "kernels/cuda/device.h"

gboolean geo_cuda_start_aside(CudaBackend *cuda) {
  return CALL(cuda, cuEventCreate, &cuda->aside.handover, CU_EVENT_DISABLE_TIMING) &&
         CALL(cuda, cuStreamCreateWithPriority, &cuda->aside.stream, CU_STREAM_NON_BLOCKING, -1);
}

void geo_cuda_clear_aside(CudaBackend *cuda) {
  geo_device_buffer_clear(&cuda->base, &cuda->aside.frames);
  if (cuda->aside.handover)
    IN_CONTEXT(cuda, cuEventDestroy, cuda->aside.handover);
  if (cuda->aside.stream)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->aside.stream);
  cuda->aside.stream = NULL;
}

/* The two streams change places, each with its list of frames. */
void geo_cuda_work_aside(GeoBackend *backend, gboolean begins) {
  CudaBackend *cuda = (CudaBackend *)backend;
  const Aside other = cuda->aside;
  cuda->aside.stream = cuda->work, cuda->work = other.stream;
  cuda->aside.frames = cuda->frames, cuda->frames = other.frames;
  if ((!begins || cuda->aside.must_wait) && CALL(cuda, cuEventRecord, other.handover, cuda->aside.stream))
    (void)CALL(cuda, cuStreamWaitEvent, cuda->work, other.handover, 0);
  cuda->aside.must_wait = FALSE;
}
