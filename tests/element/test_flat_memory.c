/* Memory stays flat over many restarts and over a long run. Run this alone: it watches the whole GPU's. */
#include "tests/support/pipeline.h"
#include "tests/support/usage.h"

#define WARM_UP_CYCLES 10
#define CYCLES 100
#define HOST_BYTES_A_CYCLE 2048 /* room for the caches of GLib and the driver to settle */
#define WARM_UP_FRAMES 1000
#define FRAMES 100000
#define HOST_BYTES_A_FRAME 1 /* less than any allocation */

static void cycle(GstElement *pipeline, int times) {
  for (int i = 0; i < times; i++) {
    /* Stopping with frames still on their way must free those too. */
    gst_sample_unref(test_pipeline_pull(pipeline));
    test_pipeline_set_state(pipeline, GST_STATE_NULL);
  }
}

static void test_restarts(const char *backend) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "geodesiccamsrc ! geodesictrace backend=%s sky=grid ! video/x-raw,width=64,height=36 ! " TEST_SINK,
      backend);
  test_usage(backend);
  cycle(pipeline, WARM_UP_CYCLES);
  const TestUsage before = test_usage(backend);
  cycle(pipeline, CYCLES);
  test_assert_usage_flat(backend, before, (gint64)CYCLES * HOST_BYTES_A_CYCLE);
}

typedef struct {
  const char *backend;
  TestUsage before;
  int frames;
} LongRun;

/* Measured in the streaming thread, so that both measurements find the same frames in flight. */
static GstPadProbeReturn measure(G_GNUC_UNUSED GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info,
                                 gpointer data) {
  LongRun *run = data;
  if (++run->frames == WARM_UP_FRAMES)
    run->before = test_usage(run->backend);
  else if (run->frames == WARM_UP_FRAMES + FRAMES)
    test_assert_usage_flat(run->backend, run->before, (gint64)FRAMES * HOST_BYTES_A_FRAME);
  return GST_PAD_PROBE_OK;
}

static void test_long_run(const char *backend) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "geodesiccamsrc motion=orbit num-buffers=%d ! geodesictrace backend=%s threads=1 sky=grid samples=1 "
      "auto-exposure=0 bloom=0 ! "
      "video/x-raw,width=2,height=2 ! fakesink name=sink",
      WARM_UP_FRAMES + FRAMES, backend);
  LongRun run = {backend, test_usage(backend)};
  gst_pad_add_probe(test_pipeline_child(pipeline, "sink")->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, measure,
                    &run, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                         GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_cmpint(run.frames, ==, WARM_UP_FRAMES + FRAMES);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/flat-memory/restarts", test_restarts);
  test_add_for_backends("/flat-memory/long-run", test_long_run);
  return g_test_run();
}
