/* A second stream for one frame's traced cells. They are few and slow, and alone would leave most of the GPU
 * idle, so they run beside the interpolated ones, with priority. */
#include "kernels/cuda/device.h"

gboolean geo_cuda_start_branch(CudaBackend *cuda) {
  return CALL(cuda, cuEventCreate, &cuda->branch.handover, CU_EVENT_DISABLE_TIMING) &&
         CALL(cuda, cuStreamCreateWithPriority, &cuda->branch.stream, CU_STREAM_NON_BLOCKING, -1);
}

void geo_cuda_clear_branch(CudaBackend *cuda) {
  if (cuda->branch.handover)
    IN_CONTEXT(cuda, cuEventDestroy, cuda->branch.handover);
  if (cuda->branch.stream)
    IN_CONTEXT(cuda, cuStreamDestroy, cuda->branch.stream);
  cuda->branch.stream = NULL;
}

void geo_cuda_branch(GeoBackend *backend, GeoBranchStep step) {
  CudaBackend *cuda = (CudaBackend *)backend;
  CUstream other = cuda->branch.stream;
  if (step != GEO_BRANCH_ENTER && CALL(cuda, cuEventRecord, cuda->branch.handover, cuda->work))
    (void)CALL(cuda, cuStreamWaitEvent, other, cuda->branch.handover, 0);
  if (step != GEO_BRANCH_FORK)
    cuda->branch.stream = cuda->work, cuda->work = other;
}
