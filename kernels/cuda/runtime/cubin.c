#include "kernels/cuda/runtime/cubin.h"

#include "config.h"
#include "kernels/cuda/runtime/nvrtc.h"

#include <string.h>

/* Seven copies of a longer tape would take too long to compile. */
#define LONGEST_INLINED_TAPE 900
#define DIGEST_LENGTH 64

extern const char geo_source_formulas[], geo_source_formulas_f64[];

/* It defines what spacetime/file/flow.h declares. */
static char *write_source(const GeoFormulasPlan *plan, gboolean double_precision) {
  return g_strdup_printf(
      "%s\n"
      "static __device__ %s void run(const scalar *constants, const real *inputs, real *outputs) {\n"
      "%s}\n"
      "static __device__ __forceinline__ void generated_flow(const scalar *c, const real *i, real *o) {\n"
      "  run(c, i, o);\n"
      "}\n"
      "static __device__ __forceinline__ bool generated_is_spherical() { return %d; }\n",
      double_precision ? geo_source_formulas_f64 : geo_source_formulas,
      plan->length > LONGEST_INLINED_TAPE ? "__noinline__" : "__forceinline__", plan->source,
      plan->spherical);
}

/* A file is the code and then its checksum, since the driver trusts what it is given. */
static GBytes *read_cached(const char *path) {
  g_autofree char *contents = NULL;
  gsize size;
  if (!g_file_get_contents(path, &contents, &size, NULL) || size <= DIGEST_LENGTH)
    return NULL;
  size -= DIGEST_LENGTH;
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)contents, size);
  return strcmp(digest, contents + size) == 0 ? g_bytes_new(contents, size) : NULL;
}

/* Without a cache that can be written, the next run only has to compile again. */
static void write_cached(const char *folder, const char *path, GBytes *code) {
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, code);
  g_autoptr(GString) contents =
      g_string_new_len(g_bytes_get_data(code, NULL), (gssize)g_bytes_get_size(code));
  g_string_append(contents, digest);
  g_mkdir_with_parents(folder, 0700);
  g_file_set_contents(path, contents->str, (gssize)contents->len, NULL);
}

GBytes *geo_formulas_cubin(const GeoFormulasPlan *plan, gboolean double_precision, int architecture,
                           GError **error) {
  g_autofree char *source = write_source(plan, double_precision);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), PACKAGE, "metrics", NULL);
  g_autofree char *path = g_strdup_printf("%s/%s.sm_%d", folder, digest, architecture);
  GBytes *code = read_cached(path);
  if (!code && (code = geo_nvrtc_compile(source, architecture, error)))
    write_cached(folder, path, code);
  return code;
}
