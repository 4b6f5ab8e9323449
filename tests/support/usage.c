#include "tests/support/usage.h"

#include "tests/support/device_memory.h"

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void); /* GCC ships no header for it */
#endif

static gint64 heap_in_use(void) {
#ifdef __SANITIZE_ADDRESS__
  return (gint64)__sanitizer_get_current_allocated_bytes();
#else
  const struct mallinfo2 heap = mallinfo2();
  return (gint64)(heap.uordblks + heap.hblkhd);
#endif
}

TestUsage test_usage(const char *backend) {
  TestUsage now = {.device = g_str_equal(backend, "cuda") ? device_memory_in_use() : 0};
  now.host = heap_in_use();
  g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
  while (g_dir_read_name(descriptors))
    now.descriptors++;
  return now;
}

void test_assert_usage_flat(const char *backend, TestUsage before, gint64 host_slack) {
  const TestUsage after = test_usage(backend);
  g_test_message("The heap grew by %" G_GINT64_FORMAT " bytes", after.host - before.host);
  g_assert_cmpint(before.host, >, 0);
  g_assert_cmpint(after.host - before.host, <, host_slack);
  g_assert_cmpint(after.device, <=, before.device);
  g_assert_cmpint(after.descriptors, ==, before.descriptors);
}
