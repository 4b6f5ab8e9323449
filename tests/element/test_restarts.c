/* A pipeline that is stopped and started leaks nothing. Run this alone: it watches the whole GPU's memory. */
#include "tests/support/device_memory.h"
#include "tests/support/pipeline.h"

#include <malloc.h>

#define WARM_UP_CYCLES 10
#define CYCLES 100
#define HOST_BYTES_A_CYCLE 2048 /* room for the caches of GLib and the driver to settle */

typedef struct {
  gint64 host, device;
  int descriptors;
} Usage;

static Usage usage(const char *backend) {
  Usage now = {.device = g_str_equal(backend, "cuda") ? device_memory_in_use() : 0};
  const struct mallinfo2 heap = mallinfo2();
  now.host = (gint64)(heap.uordblks + heap.hblkhd);
  g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
  while (g_dir_read_name(descriptors))
    now.descriptors++;
  return now;
}

static void cycle(GstElement *pipeline, int times) {
  for (int i = 0; i < times; i++) {
    /* Stopping with frames still on their way must free those too. */
    gst_sample_unref(test_pipeline_pull(pipeline));
    test_pipeline_set_state(pipeline, GST_STATE_NULL);
  }
}

static void test_memory_stays_flat(const char *backend) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "geodesiccamsrc ! geodesictrace backend=%s sky=grid ! video/x-raw,width=64,height=36 ! "
      "appsink name=sink sync=false max-buffers=1",
      backend);
  usage(backend);
  cycle(pipeline, WARM_UP_CYCLES);
  const Usage before = usage(backend);
  cycle(pipeline, CYCLES);
  const Usage after = usage(backend);
  g_assert_cmpint(after.host - before.host, <, (gint64)CYCLES * HOST_BYTES_A_CYCLE);
  g_assert_cmpint(after.device, <=, before.device);
  g_assert_cmpint(after.descriptors, ==, before.descriptors);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/restarts/memory-stays-flat", test_memory_stays_flat);
  return g_test_run();
}
