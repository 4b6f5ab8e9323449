/* What this process holds, for tests that it stays the same. */
#pragma once

#include <glib.h>

typedef struct {
  gint64 host, device; /* bytes; the device's are those of every process on the GPU */
  int descriptors;
} TestUsage;

TestUsage test_usage(const char *backend);
/* Nothing has grown since `before`, but for `host_slack` bytes of the heap. */
void test_assert_usage_flat(const char *backend, TestUsage before, gint64 host_slack);
