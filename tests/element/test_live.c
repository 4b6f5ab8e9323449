/* A live pipeline that cannot keep up gives way, and does not fall behind. */
#include "tests/support/pipeline.h"

#define PERIOD ((GstClockTime)GST_SECOND / 100)
#define SLOW_FRAME (5 * PERIOD)
#define FRAMES_WATCHED 20

static GstElement *overloaded(const char *camera, const char *backend, GstClockTime pause) {
  return test_pipeline_new(
      "geodesiccamsrc %s ! geodesictrace name=tracer backend=%s threads=1 sky=grid quality=best "
      "post-stats=true ! video/x-raw,width=32,height=18,framerate=100/1 ! identity sleep-time=%d "
      "! appsink name=sink qos=true",
      camera, backend, (int)GST_TIME_AS_USECONDS(pause));
}

static GstClockTime next_running_time(GstElement *pipeline) {
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  g_assert_nonnull(sample);
  return gst_segment_to_running_time(gst_sample_get_segment(sample), GST_FORMAT_TIME,
                                     GST_BUFFER_PTS(gst_sample_get_buffer(sample)));
}

/* Notes the first letter of each frame's quality. */
static GstBusSyncReply note_quality(G_GNUC_UNUSED GstBus *bus, GstMessage *message, gpointer letters) {
  if (gst_message_has_name(message, "geodesic-stats"))
    g_string_append_c(letters, *gst_structure_get_string(gst_message_get_structure(message), "quality"));
  return GST_BUS_PASS;
}

/* The letters may be read once the pipeline has stopped. */
static GString *watch_quality(GstElement *pipeline) {
  GString *letters = g_string_new(NULL);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), note_quality, letters, NULL);
  return letters;
}

/* If nothing were dropped, timestamps would advance by a fifth of the time that frames take. */
static void expect_to_give_way(GstElement *pipeline) {
  for (int i = 0; i < FRAMES_WATCHED / 2; i++)
    next_running_time(pipeline);
  const GstClockTime first = next_running_time(pipeline);
  GstClockTime last = first;
  for (int i = 0; i < FRAMES_WATCHED; i++) {
    const GstClockTime next = next_running_time(pipeline);
    g_assert_cmpuint(next, >, last);
    last = next;
  }
  g_assert_cmpuint(last - first, >, FRAMES_WATCHED * SLOW_FRAME * 3 / 4);
}

static void test_late_frames_lower_the_quality_and_are_dropped(const char *backend) {
  g_autoptr(TestPipeline) pipeline = overloaded("is-live=true", backend, SLOW_FRAME);
  g_autoptr(GString) qualities = watch_quality(pipeline);
  expect_to_give_way(pipeline);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  if (!g_regex_match_simple("^b+n*d[dn]*$", qualities->str, 0, 0))
    g_test_fail_printf("From best through normal to draft was expected, not %s", qualities->str);
}

static void test_a_pipeline_that_is_not_live_keeps_its_quality(const char *backend) {
  g_autoptr(TestPipeline) pipeline = overloaded("", backend, 2 * PERIOD);
  g_autoptr(GString) qualities = watch_quality(pipeline);
  for (int i = 0; i < FRAMES_WATCHED; i++)
    next_running_time(pipeline);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  g_assert_cmpuint(qualities->len, >=, FRAMES_WATCHED);
  g_assert_cmpuint(strspn(qualities->str, "b"), ==, qualities->len);
}

static void test_latency_includes_rendering(const char *backend) {
  g_autoptr(TestPipeline) pipeline = overloaded("is-live=true", backend, 0);
  for (int i = 0; i < 5; i++)
    next_running_time(pipeline);
  g_autoptr(GstQuery) query = gst_query_new_latency();
  gboolean live;
  GstClockTime latency;
  g_assert_true(gst_element_query(test_pipeline_child(pipeline, "tracer"), query));
  gst_query_parse_latency(query, &live, &latency, NULL);
  g_assert_true(live);
  g_assert_cmpuint(latency, >, PERIOD);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/live/gives-way", test_late_frames_lower_the_quality_and_are_dropped);
  test_add_for_backends("/live/only-when-live", test_a_pipeline_that_is_not_live_keeps_its_quality);
  test_add_for_backends("/live/latency", test_latency_includes_rendering);
  return g_test_run();
}
