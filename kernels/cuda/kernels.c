/* Loading and launching the kernels. */
#include "kernels/cuda/device.h"

G_STATIC_ASSERT(sizeof(GeoSlice) + sizeof(GeoFrame) + sizeof(GeoHamiltonianPlan) <= 4096);

#define DECLARE_FATBIN(unit, ...) extern const unsigned long long geo_fatbin_##unit[];
GEO_UNITS(DECLARE_FATBIN)

#define LIST_FATBIN(unit, ...) geo_fatbin_##unit,
static const void *const fatbins[GEO_UNIT_COUNT] = {GEO_UNITS(LIST_FATBIN)};

static const char *name_of(int kernel) {
  static const char *const listing[KERNELS - GEO_KERNEL_COUNT] = {
      "geo_count_levels", "geo_scan_counts", "geo_fill_list", "geo_sum_rows", "geo_sum_maps"};
  return kernel < GEO_KERNEL_COUNT ? geo_kernel_at(kernel)->name : listing[kernel - GEO_KERNEL_COUNT];
}

static int unit_of(int kernel) {
  return kernel < GEO_KERNEL_COUNT ? geo_kernel_unit(kernel) : GEO_UNIT_image;
}

static gboolean load(CudaBackend *cuda, int kernel) {
  if (cuda->kernels[kernel])
    return TRUE;
  CUmodule *module = &cuda->modules[unit_of(kernel)];
  return (*module || CALL(cuda, cuModuleLoadData, module, fatbins[unit_of(kernel)])) &&
         CALL(cuda, cuModuleGetFunction, &cuda->kernels[kernel], *module, name_of(kernel));
}

gboolean geo_cuda_load_kernels(CudaBackend *cuda) {
  for (int i = 0; i < KERNELS; i++)
    if ((unit_of(i) == GEO_UNIT_kerr || unit_of(i) == GEO_UNIT_lens || unit_of(i) == GEO_UNIT_image) &&
        !load(cuda, i))
      return FALSE;
  return TRUE;
}

Grid geo_cuda_resident_grid(CudaBackend *cuda, int kernel) {
  int *blocks = &cuda->resident_blocks[kernel];
  if (*blocks == 0 && load(cuda, kernel))
    (void)CALL(cuda, cuOccupancyMaxActiveBlocksPerMultiprocessor, blocks, cuda->kernels[kernel],
               GEO_BLOCK_THREADS, 0);
  return (Grid){cuda->multiprocessors * *blocks, 1, 1, GEO_BLOCK_THREADS};
}

void geo_cuda_launch_part(CudaBackend *cuda, const Work *work, Grid grid, Argument part) {
  void *arguments[] = {(void *)part.value, (void *)work->subject.value, (void *)work->detail.value};
  if (cuda->base.cancelled || !load(cuda, work->kernel))
    return;
  Batch *batch = open_batch(cuda);
  if (cuda->base.measured)
    geo_cuda_record_event(cuda, &batch->launch_events, GEO_PHASE_IDLE, cuda->work);
  if (CALL(cuda, cuLaunchKernel, cuda->kernels[work->kernel], grid.across, grid.down, grid.deep, grid.threads,
           1, 1, 0, cuda->work, arguments, NULL))
    batch->stats.launches++,
        batch->stats.bytes_to_device += part.size + work->subject.size + work->detail.size;
  if (cuda->base.measured)
    geo_cuda_record_event(cuda, &batch->launch_events, GEO_PHASE_IDLE, cuda->work);
}
