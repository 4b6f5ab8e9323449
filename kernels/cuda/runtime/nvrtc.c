#include "kernels/cuda/runtime/nvrtc.h"

#include "kernels/api/error.h"

#include <cuda.h>
#include <gmodule.h>

/* Its header is not always installed, and these have not changed since CUDA 11.1. Each gives 0 for success.
 */
typedef struct {
  int (*create)(void **program, const char *source, const char *name, int headers, const char *const *texts,
                const char *const *names);
  int (*compile)(void *program, int count, const char *const *options);
  int (*log_size)(void *program, size_t *size), (*log)(void *program, char *log);
  int (*code_size)(void *program, size_t *size), (*code)(void *program, char *code);
  int (*destroy)(void **program);
} Nvrtc;

/* It has to be of the toolkit's generation, which is the only one that the driver is known to run. */
static GModule *open_library(GError **error) {
  g_autofree char *name =
      g_strdup_printf("libnvrtc.so.%d%s", CUDA_VERSION / 1000, CUDA_VERSION < 12000 ? ".2" : "");
  g_autofree char *usual = g_build_filename("/usr/local/cuda/lib64", name, NULL);
  const char *chosen = g_getenv("GEODESIC_NVRTC");
  GModule *library = g_module_open(chosen ? chosen : name, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library && !chosen)
    library = g_module_open(usual, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library)
    GEO_SET_ERROR(error, GEO_ERROR_DEVICE,
                  "NVRTC is missing (%s did not load; install it, or set GEODESIC_NVRTC to its path)",
                  chosen ? chosen : name);
  return library;
}

#define RESOLVE(member, name) g_module_symbol(library, "nvrtc" name, (gpointer *)&nvrtc->member)

/* The library stays loaded. */
static gboolean load(Nvrtc *nvrtc, GError **error) {
  GModule *library = open_library(error);
  return library &&
         ((RESOLVE(create, "CreateProgram") && RESOLVE(compile, "CompileProgram") &&
           RESOLVE(log_size, "GetProgramLogSize") && RESOLVE(log, "GetProgramLog") &&
           RESOLVE(code_size, "GetCUBINSize") && RESOLVE(code, "GetCUBIN") &&
           RESOLVE(destroy, "DestroyProgram")) ||
          GEO_FAIL(error, GEO_ERROR_DEVICE, "%s is not NVRTC, or is too old", g_module_name(library)));
}

static void explain_failure(const Nvrtc *nvrtc, void *program, GError **error) {
  size_t size = 0;
  nvrtc->log_size(program, &size);
  g_autofree char *log = g_malloc0(size + 1);
  nvrtc->log(program, log);
  GEO_SET_ERROR(error, GEO_ERROR_DEVICE, "NVRTC failed (%.600s)", g_strstrip(log));
}

GBytes *geo_nvrtc_compile(const char *source, int architecture, GError **error) {
  Nvrtc nvrtc;
  if (!load(&nvrtc, error))
    return NULL;
  g_autofree char *target = g_strdup_printf("--gpu-architecture=sm_%d", architecture);
  const char *const options[] = {target, "--std=c++17", "--use_fast_math", "-default-device", "-w"};
  void *program = NULL;
  size_t size = 0;
  GBytes *code = NULL;
  if (nvrtc.create(&program, source, "metric.cu", 0, NULL, NULL) == 0 &&
      nvrtc.compile(program, G_N_ELEMENTS(options), options) == 0 && nvrtc.code_size(program, &size) == 0) {
    char *bytes = g_malloc0(size);
    nvrtc.code(program, bytes);
    code = g_bytes_new_take(bytes, size);
  } else {
    explain_failure(&nvrtc, program, error);
  }
  nvrtc.destroy(&program);
  return code;
}
