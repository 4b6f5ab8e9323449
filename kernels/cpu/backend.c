/* The CPU back end, which does each piece of work before it returns. */
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/workers.h"
#include "kernels/error.h"

#include <string.h>

typedef struct {
  GeoBackend base;
  const GeoCpuKernels *kernels;
  GeoWorkers *workers;
  GeoStats stats[GEO_BATCHES_IN_FLIGHT];
  guint ended, waited;
  gint64 phase_start;
} CpuBackend;

typedef struct {
  const GeoCpuKernels *kernels;
  GeoStage stage;
  const GeoFrame *frames;
  int tiles_across, tiles;
  const void *pass;
} Work;

const GeoCpuKernels *geo_cpu_kernels(GeoSimd simd) {
  const GeoCpuKernels *usable[GEO_SIMD_AVX512 + 1] = {
      [GEO_SIMD_NONE] = &geo_kernels_scalar, [GEO_SIMD_BASELINE] = &geo_kernels_baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    usable[GEO_SIMD_AVX2] = &geo_kernels_avx2;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    usable[GEO_SIMD_AVX512] = &geo_kernels_avx512;
#endif
  for (int i = GEO_SIMD_AVX512; !usable[GEO_SIMD_AUTO]; i--)
    usable[GEO_SIMD_AUTO] = usable[i];
  return usable[simd];
}

static void *cpu_allocate(GeoBackend *backend, gsize size, const char *purpose) {
  void *memory = backend->error ? NULL : g_try_malloc0(size);
  if (!memory && !backend->error)
    g_set_error(&backend->error, GEO_ERROR, GEO_ERROR_MEMORY,
                "Out of memory: %s needs %" G_GSIZE_FORMAT " MB", purpose, size / 1000000);
  return memory;
}

static void cpu_release(G_GNUC_UNUSED GeoBackend *backend, void *memory) {
  g_free(memory);
}

static void cpu_upload(G_GNUC_UNUSED GeoBackend *backend, void *to, const void *from, gsize size) {
  memcpy(to, from, size);
}

static void cpu_take(G_GNUC_UNUSED GeoBackend *backend, void *to, void *from, gsize size) {
  memcpy(to, from, size);
  memset(from, 0, size);
}

static void run_tile(gpointer data, int job) {
  const Work *work = data;
  const int tile = job % work->tiles;
  work->kernels->run_tile(work->stage, &work->frames[job / work->tiles],
                          tile % work->tiles_across * GEO_CPU_TILE_WIDTH,
                          tile / work->tiles_across * GEO_CPU_TILE_HEIGHT);
}

static void cpu_run(GeoBackend *backend, GeoStage stage, const GeoFrame *frames, int count) {
  CpuBackend *cpu = (CpuBackend *)backend;
  const int across = (frames->width + GEO_CPU_TILE_WIDTH - 1) / GEO_CPU_TILE_WIDTH;
  const int tiles = across * ((frames->height + GEO_CPU_TILE_HEIGHT - 1) / GEO_CPU_TILE_HEIGHT);
  if (!backend->error)
    geo_workers_run(cpu->workers, count * tiles, run_tile,
                    &(Work){cpu->kernels, stage, frames, across, tiles});
}

static void blur_row(gpointer data, int row) {
  const Work *work = data;
  work->kernels->blur_row(work->pass, row);
}

static void cpu_blur(GeoBackend *backend, const GeoBlurPass *pass) {
  CpuBackend *cpu = (CpuBackend *)backend;
  if (!backend->error)
    geo_workers_run(cpu->workers, pass->to.height, blur_row, &(Work){cpu->kernels, .pass = pass});
}

static void sky_row(gpointer data, int row) {
  const Work *work = data;
  work->kernels->sky_row(work->pass, row);
}

static void cpu_sky_pass(GeoBackend *backend, const GeoSkyPass *pass) {
  CpuBackend *cpu = (CpuBackend *)backend;
  if (!backend->error)
    geo_workers_run(cpu->workers, pass->to.height, sky_row, &(Work){cpu->kernels, .pass = pass});
}

static void cpu_end_phase(GeoBackend *backend, GeoPhase phase) {
  CpuBackend *cpu = (CpuBackend *)backend;
  const gint64 now = g_get_monotonic_time();
  if (phase != GEO_PHASE_IDLE)
    cpu->stats[cpu->ended % GEO_BATCHES_IN_FLIGHT].nanoseconds[phase] += 1000 * (now - cpu->phase_start);
  cpu->phase_start = now;
}

static void cpu_end_batch(GeoBackend *backend, G_GNUC_UNUSED const GeoDownload *downloads,
                          G_GNUC_UNUSED guint count, G_GNUC_UNUSED gboolean measured) {
  ((CpuBackend *)backend)->ended++;
}

static void cpu_wait(GeoBackend *backend, GeoStats *stats) {
  CpuBackend *cpu = (CpuBackend *)backend;
  cpu_take(backend, stats, &cpu->stats[cpu->waited++ % GEO_BATCHES_IN_FLIGHT], sizeof *stats);
}

static void cpu_free(GeoBackend *backend) {
  geo_workers_free(((CpuBackend *)backend)->workers);
  g_free(backend);
}

GeoBackend *geo_cpu_backend_new(int threads, GeoSimd simd, GError **error) {
  const GeoCpuKernels *kernels = geo_cpu_kernels(simd);
  if (!kernels) {
    g_set_error(error, GEO_ERROR, GEO_ERROR_SETTINGS, "simd=%s needs instructions that this processor lacks",
                simd == GEO_SIMD_AVX2 ? "avx2" : "avx512");
    return NULL;
  }
  CpuBackend *cpu = g_new0(CpuBackend, 1);
  cpu->kernels = kernels;
  cpu->workers = geo_workers_new(threads);
  cpu->base = (GeoBackend){
      .description =
          g_strdup_printf("the CPU (%d threads, %s)", geo_workers_count(cpu->workers), kernels->name),
      .shares_host_memory = TRUE,
      .allocate = cpu_allocate,
      .release = cpu_release,
      .upload = cpu_upload,
      .take = cpu_take,
      .run = cpu_run,
      .blur = cpu_blur,
      .sky_pass = cpu_sky_pass,
      .end_phase = cpu_end_phase,
      .end_batch = cpu_end_batch,
      .wait = cpu_wait,
      .free = cpu_free,
  };
  return &cpu->base;
}
