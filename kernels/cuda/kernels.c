/* Loading and launching the kernels. */
#include "kernels/cuda/device.h"
#include "kernels/general/slices.h"

extern const unsigned long long geo_fatbin[], geo_wide_fatbin[], geo_march_fatbin[], geo_wide_march_fatbin[],
    geo_shade_fatbin[];

static const void *const fatbins[MODULES] = {geo_fatbin, geo_wide_fatbin, geo_march_fatbin,
                                             geo_wide_march_fatbin, geo_shade_fatbin};

#define MARCH_BYTES (sizeof(GeoFrame) + sizeof(GeoMarchPlan) + sizeof(GeoMarchSlice))
G_STATIC_ASSERT(MARCH_BYTES <= 4096);

static const struct {
  const char *name;
  Module module;
  gsize argument_bytes;
} kernels[KERNELS] = {
    [MAP] = {"geo_map", SINGLE, sizeof(CUdeviceptr)},
    [WIDE_MAP] = {"geo_wide_map", WIDE, sizeof(CUdeviceptr)},
    [INTENSITY] = {"geo_intensity", SINGLE, sizeof(CUdeviceptr)},
    [WIDE_INTENSITY] = {"geo_wide_intensity", WIDE, sizeof(CUdeviceptr)},
    [DRAFT] = {"geo_draft", SINGLE, sizeof(CUdeviceptr)},
    [DRAFT_FAR] = {"geo_draft_far", SINGLE, sizeof(GeoFrame)},
    [TRACE] = {"geo_trace", SINGLE, sizeof(GeoFrame)},
    [TRACE_FAR] = {"geo_trace_far", SINGLE, sizeof(GeoFrame)},
    [TRACE_GAS] = {"geo_trace_gas", SINGLE, sizeof(GeoFrame)},
    [COUNT] = {"geo_count", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [SCAN] = {"geo_scan", SINGLE, sizeof(GeoWorkList)},
    [FILL] = {"geo_fill", SINGLE, sizeof(GeoWorkList)},
    [REFINE] = {"geo_refine", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [REFINE_FAR] = {"geo_refine_far", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [REFINE_GAS] = {"geo_refine_gas", SINGLE, sizeof(GeoFrame) + sizeof(GeoWorkList)},
    [BLUR] = {"geo_blur", SINGLE, sizeof(GeoBlurPass)},
    [SKY_PASS] = {"geo_sky_pass", SINGLE, sizeof(GeoSkyPass)},
    [DEVELOP] = {"geo_develop", SINGLE, sizeof(GeoFrame)},
    [MARCH] = {"geo_march", GENERAL, MARCH_BYTES},
    [MARCH_GAS] = {"geo_march_gas", GENERAL, MARCH_BYTES},
    [WIDE_MARCH] = {"geo_march_gas", WIDE_GENERAL, MARCH_BYTES},
    [SHADE_CENTRES] = {"geo_shade_centres", RECORDS, sizeof(GeoFrame)},
    [SHADE_LISTED] = {"geo_shade_listed", RECORDS, sizeof(GeoFrame)},
};

static gboolean load(CudaBackend *cuda, Kernel kernel) {
  CUmodule *module = &cuda->modules[kernels[kernel].module];
  return cuda->kernels[kernel] ||
         ((*module || CALL(cuda, cuModuleLoadData, module, fatbins[kernels[kernel].module])) &&
          CALL(cuda, cuModuleGetFunction, &cuda->kernels[kernel], *module, kernels[kernel].name));
}

gboolean geo_cuda_load_kernels(CudaBackend *cuda) {
  for (int i = 0; i < KERNELS; i++)
    if (kernels[i].module == SINGLE && !load(cuda, i))
      return FALSE;
  return TRUE;
}

void geo_cuda_launch(CudaBackend *cuda, Kernel kernel, Grid grid, const void *first, const void *second,
                     const void *third) {
  void *arguments[] = {(void *)first, (void *)second, (void *)third};
  if (!cuda->base.abandoned || kernel == SKY_PASS)
    if (load(cuda, kernel) && CALL(cuda, cuLaunchKernel, cuda->kernels[kernel], grid.across, grid.down,
                                   grid.deep, grid.threads, 1, 1, 0, cuda->work, arguments, NULL))
      open_batch(cuda)->stats.bytes_to_device += kernels[kernel].argument_bytes;
}
