/* The host's side of sums.cuh. */
#include "kernels/cuda/device.h"

/* In rays. */
#define PIXEL_COST (1.0 / 8)

void geo_cuda_sum_maps(GeoBackend *backend, const GeoSumTask *tasks, guint count) {
  CudaBackend *cuda = (CudaBackend *)backend;
  const int height = tasks->map.height, rows_in_block = GEO_BLOCK_THREADS / GEO_SUM_LANES;
  const gsize task_bytes = count * sizeof *tasks;
  guint8 *memory =
      geo_device_buffer_reserve(backend, &cuda->sums, task_bytes + sizeof(GeoSums) * count * height, "sums");
  if (!memory)
    return;
  backend->upload(backend, memory, tasks, task_bytes);
  const GeoSumList list = {(const GeoSumTask *)memory, (GeoSums *)(memory + task_bytes)};
  geo_cuda_run_bands(
      cuda, &(Work){KERNEL_SUM_ROWS, ARGUMENT(&list), .rays = PIXEL_COST * count * height * tasks->map.width},
      (Grid){(height + rows_in_block - 1) / rows_in_block, (int)count, 1, GEO_BLOCK_THREADS});
  geo_cuda_run_bands(cuda, &(Work){KERNEL_SUM_MAPS, ARGUMENT(&list)},
                     (Grid){1, (int)count, 1, GEO_SUM_LANES});
  open_batch(cuda)->stats.bytes_from_device += count * sizeof(GeoSums);
}
