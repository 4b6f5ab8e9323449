#include "kernels/render/gas.h"

void geo_gas_run(GeoBackend *backend, GeoDeviceBuffer *sums, GeoFrame frame) {
  GeoGas *gas = &frame.gas;
  const int rays = 1 << 2 * gas->ring_level, launches = MAX(rays / GEO_GAS_RAYS_A_LAUNCH, 1);
  const gsize size = 4 * sizeof(float) * frame.light.plane_pitch;
  if (launches > 1 && !(gas->sums = geo_device_buffer_reserve(backend, sums, size, "the gas's light")))
    return;
  backend->share /= launches;
  for (int i = 0; i < launches && geo_backend_report_progress(backend, 0); i++) {
    gas->first_ray = i * GEO_GAS_RAYS_A_LAUNCH;
    backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_GAS, &frame), &frame, 1});
    backend->done += backend->share;
  }
}
