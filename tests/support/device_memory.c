#include "tests/support/device_memory.h"

#include <dlfcn.h>

static void *driver_function(const char *name) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *function = driver ? dlsym(driver, name) : NULL;
  if (!function)
    g_error("The NVIDIA driver, or its %s, is missing", name);
  return function;
}

#define CALL(name, parameters, ...)                                                                          \
  g_assert_cmpint(((int(*) parameters)driver_function(name))(__VA_ARGS__), ==, 0)

gint64 device_memory_in_use(void) {
  static void *context;
  if (!context) {
    CALL("cuInit", (unsigned), 0);
    CALL("cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
  }
  size_t available = 0, total = 0;
  CALL("cuCtxPushCurrent_v2", (void *), context);
  CALL("cuMemGetInfo_v2", (size_t *, size_t *), &available, &total);
  CALL("cuCtxPopCurrent_v2", (void **), &context);
  return (gint64)(total - available);
}

gint64 device_memory_of_context(void) {
  const gint64 before = device_memory_in_use();
  void *context = NULL;
  CALL("cuCtxCreate_v2", (void **, unsigned, int), &context, 0, 0);
  const gint64 after = device_memory_in_use();
  CALL("cuCtxDestroy_v2", (void *), context);
  return after - before;
}
