/* The CPU back end, which does each piece of work before it returns. */
#include "config.h"
#include "kernels/api/error.h"
#include "kernels/cpu/cancellable.h"
#include "kernels/cpu/pixel_list.h"

#include <string.h>

/* Enough for a few hundred jobs, and little enough for the records to stay in cache. */
#define CHUNK_RAYS_PER_THREAD 16384
#define MAX_CHUNK_RAYS (1 << 21)

typedef struct {
  GeoBackend base;
  const GeoCpuKernels *kernels;
  GeoWorkers *workers;
  GeoStats stats[GEO_BATCHES_IN_FLIGHT];
  guint ended, waited;
  gint64 phase_start;
  GeoDeviceBuffer pixel_list;
  uint32_t unresolved[GEO_BATCHES_IN_FLIGHT * GEO_MAX_BATCH];
} CpuBackend;

const GeoCpuKernels *geo_cpu_kernels(GeoSimd simd) {
  const GeoCpuKernels *usable[GEO_SIMD_AVX512 + 1] = {NULL};
#if HAVE_SIMD_BASELINE
  usable[GEO_SIMD_BASELINE] = &geo_kernels_baseline;
#endif
#if HAVE_SIMD_NONE
  usable[GEO_SIMD_NONE] = &geo_kernels_scalar;
#endif
#if HAVE_SIMD_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    usable[GEO_SIMD_AVX2] = &geo_kernels_avx2;
#endif
#if HAVE_SIMD_AVX512
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    usable[GEO_SIMD_AVX512] = &geo_kernels_avx512;
#endif
  for (int i = GEO_SIMD_AVX512; i > GEO_SIMD_AUTO && !usable[GEO_SIMD_AUTO]; i--)
    usable[GEO_SIMD_AUTO] = usable[i];
  return usable[simd];
}

static void *cpu_allocate(GeoBackend *backend, gsize size, const char *purpose) {
  void *memory = backend->error ? NULL : g_try_malloc0(size);
  if (!memory && !backend->error)
    GEO_SET_ERROR(&backend->error, GEO_ERROR_MEMORY, "Out of memory: %s needs %" G_GSIZE_FORMAT " MB",
                  purpose, size / 1000000);
  return memory;
}

static void cpu_release(G_GNUC_UNUSED GeoBackend *backend, void *memory) {
  g_free(memory);
}

static void cpu_upload(G_GNUC_UNUSED GeoBackend *backend, void *to, const void *from, gsize size) {
  memcpy(to, from, size);
}

static void cpu_read_and_clear(G_GNUC_UNUSED GeoBackend *backend, void *to, void *from, gsize size) {
  memcpy(to, from, size);
  memset(from, 0, size);
}

static int cpu_chunk_rays(GeoBackend *backend) {
  return MIN(CHUNK_RAYS_PER_THREAD * geo_workers_count(((CpuBackend *)backend)->workers), MAX_CHUNK_RAYS);
}

static void cpu_list_pixels(GeoBackend *backend, const GeoFrame *frame, GeoPixelList *list) {
  CpuBackend *cpu = (CpuBackend *)backend;
  *list = geo_cpu_list_pixels(backend, cpu->workers, cpu->kernels, &cpu->pixel_list, frame);
}

typedef struct {
  GeoCpuJob *job;
  const GeoLaunch *launch;
} Launching;

static void run_launch_job(gpointer data, int index) {
  const Launching *launching = data;
  launching->job(launching->launch, index);
}

static int jobs_in(const GeoLaunch *launch) {
  switch (launch->kernel->shape) {
  case GEO_SHAPE_PASS:
    return launch->height;
  case GEO_SHAPE_CHUNK_RAYS:
    return launch->frames->chunk.passes * launch->frames->chunk.items / GEO_GROUP_ITEMS;
  case GEO_SHAPE_CHUNK_ITEMS:
    return launch->frames->chunk.items / GEO_GROUP_ITEMS;
  case GEO_SHAPE_CELLS:
  case GEO_SHAPE_CELL_PIXELS:
    return launch->frames->lens.rows * geo_cpu_groups(launch->frames->lens.across);
  case GEO_SHAPE_LISTED:
  case GEO_SHAPE_LISTED_RESUMABLE:
    return geo_cpu_listed_groups(launch->detail);
  default:
    return launch->count * geo_cpu_tiles(launch->frames);
  }
}

static void cpu_launch(GeoBackend *backend, const GeoLaunch *launch) {
  GeoLaunch prepared = *launch;
  GeoPixelList list;
  if (launch->kernel->shape == GEO_SHAPE_LISTED || launch->kernel->shape == GEO_SHAPE_LISTED_RESUMABLE) {
    const double share = backend->share;
    backend->share = 0;
    cpu_list_pixels(backend, launch->frames, &list);
    backend->share = share, prepared.detail = &list;
  }
  geo_run_cancellable(backend, ((CpuBackend *)backend)->workers, jobs_in(&prepared), run_launch_job,
                      &(Launching){((CpuBackend *)backend)->kernels->jobs[launch->kernel->index], &prepared});
}

static void cpu_end_phase(GeoBackend *backend, GeoPhase phase) {
  CpuBackend *cpu = (CpuBackend *)backend;
  const gint64 now = g_get_monotonic_time();
  if (phase != GEO_PHASE_IDLE)
    cpu->stats[cpu->ended % GEO_BATCHES_IN_FLIGHT].nanoseconds[phase] += 1000 * (now - cpu->phase_start);
  cpu->phase_start = now;
}

static void cpu_end_batch(GeoBackend *backend, G_GNUC_UNUSED const GeoDownload *downloads,
                          G_GNUC_UNUSED guint count) {
  ((CpuBackend *)backend)->ended++;
}

static void cpu_wait(GeoBackend *backend, GeoStats *stats) {
  CpuBackend *cpu = (CpuBackend *)backend;
  cpu_read_and_clear(backend, stats, &cpu->stats[cpu->waited++ % GEO_BATCHES_IN_FLIGHT], sizeof *stats);
}

static void cpu_free(GeoBackend *backend) {
  geo_device_buffer_clear(backend, &((CpuBackend *)backend)->pixel_list);
  geo_workers_free(((CpuBackend *)backend)->workers);
  g_free(backend);
}

static void explain_missing_kernels(GeoSimd simd, GError **error) {
  static const struct {
    const char *name;
    gboolean is_built;
  } sets[] = {[GEO_SIMD_NONE] = {"none", HAVE_SIMD_NONE},
              [GEO_SIMD_BASELINE] = {"baseline", HAVE_SIMD_BASELINE},
              [GEO_SIMD_AVX2] = {"avx2", HAVE_SIMD_AVX2},
              [GEO_SIMD_AVX512] = {"avx512", HAVE_SIMD_AVX512}};
  GEO_SET_ERROR(error, GEO_ERROR_SETTINGS, "simd=%s %s", sets[simd].name,
                sets[simd].is_built ? "needs instructions that this processor lacks"
                                    : "is not in this build");
}

GeoBackend *geo_cpu_backend_new(int threads, GeoSimd simd, GError **error) {
  const GeoCpuKernels *kernels = geo_cpu_kernels(simd);
  if (!kernels) {
    explain_missing_kernels(simd, error);
    return NULL;
  }
  CpuBackend *cpu = g_new0(CpuBackend, 1);
  cpu->kernels = kernels;
  cpu->workers = geo_workers_new(threads);
  cpu->base = (GeoBackend){
      .description =
          g_strdup_printf("the CPU (%d threads, %s)", geo_workers_count(cpu->workers), kernels->name),
      .shares_host_memory = TRUE,
      .unresolved = cpu->unresolved,
      .allocate = cpu_allocate,
      .release = cpu_release,
      .upload = cpu_upload,
      .read_and_clear = cpu_read_and_clear,
      .launch = cpu_launch,
      .chunk_rays = cpu_chunk_rays,
      .list_pixels = cpu_list_pixels,
      .end_phase = cpu_end_phase,
      .end_batch = cpu_end_batch,
      .wait = cpu_wait,
      .free = cpu_free,
  };
  return &cpu->base;
}
