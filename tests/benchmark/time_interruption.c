/* Interrupts a long frame by flushes and by state changes, and prints as JSON the longest that each took, in
 * milliseconds. */
#include "tests/support/pipeline.h"

#include <stdio.h>

#define TRIES 4

/* Until a new frame has reported its progress, and then to a different moment each time. */
static void let_it_render(GstElement *pipeline, int try) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  for (GstProgressType type = GST_PROGRESS_TYPE_CONTINUE; type != GST_PROGRESS_TYPE_START;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(bus, TEST_TIMEOUT, GST_MESSAGE_PROGRESS);
    g_assert_nonnull(message);
    gst_message_parse_progress(message, &type, NULL, NULL);
  }
  g_usleep((gulong)try * 17000);
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  g_autofree char *description = g_strjoinv(" ", argv + 1);
  g_autoptr(TestPipeline) pipeline = test_pipeline_new("%s", description);
  gint64 longest[2] = {0, 0};
  for (int try = 0; try < 2 * TRIES; try++) {
    let_it_render(pipeline, try);
    const gint64 start = g_get_monotonic_time();
    if (try % 2)
      test_pipeline_set_state(pipeline, GST_STATE_READY);
    else
      g_assert_true(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
    const gint64 taken = g_get_monotonic_time() - start;
    longest[try % 2] = MAX(longest[try % 2], taken);
  }
  printf("{\"flush\": %.1f, \"ready\": %.1f}\n", longest[0] / 1e3, longest[1] / 1e3);
  return 0;
}
