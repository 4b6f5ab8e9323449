/* A live pipeline that cannot keep up gives way, and does not fall behind. */
#include "tests/support/pipeline.h"

#define SMALL "width=16,height=8"
#define PROMPT (GST_SECOND / 4)

static GstElement *film(const char *camera, const char *backend, const char *video, const char *tail) {
  return test_pipeline_new("geodesiccamsrc %s ! geodesictrace name=tracer backend=%s threads=1 sky=grid "
                           "quality=best post-stats=true ! video/x-raw,%s ! %s name=sink max-buffers=1",
                           camera, backend, video, tail);
}

/* Too much for any back end, even as a draft. The CPU's rate leaves a busy machine time to drop frames. */
static const char *too_much(const char *backend) {
  return g_str_equal(backend, "cpu") ? "width=256,height=144,framerate=1000/1"
                                     : "width=3840,height=2160,framerate=10000/1";
}

static GstClockTime next_running_time(GstElement *pipeline) {
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  return test_sample_running_time(sample);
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

/* These pipelines take at least twice as long as they have. So if nothing were dropped, no frame after the
 * first half second could be prompt, however idle the machine. */
static void expect_to_catch_up(GstElement *pipeline) {
  for (GstClockTime last = next_running_time(pipeline), time;; last = time) {
    time = next_running_time(pipeline);
    const GstClockTime now = gst_element_get_current_running_time(pipeline);
    g_assert_cmpuint(time, >, last);
    g_assert_cmpuint(now, <, 30 * GST_SECOND);
    if (time > GST_SECOND / 2 && now < time + PROMPT)
      return;
  }
}

static void test_slow_rendering_lowers_the_quality_and_then_drops(const char *backend) {
  g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, too_much(backend), "appsink sync=false");
  g_autoptr(GString) qualities = watch_quality(pipeline);
  for (int i = 0; i < 10; i++)
    next_running_time(pipeline);
  expect_to_catch_up(pipeline);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  if (!g_regex_match_simple("^b+n+d+$", qualities->str, 0, 0))
    g_test_fail_printf("From best through normal to draft was expected, not %s", qualities->str);
}

static GstPadProbeReturn stall_once(G_GNUC_UNUSED GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info,
                                    G_GNUC_UNUSED gpointer data) {
  g_usleep(G_USEC_PER_SEC / 2);
  return GST_PAD_PROBE_REMOVE;
}

static void test_an_overloaded_stream_makes_up_for_a_stall_upstream(const char *backend) {
  g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, too_much(backend), "appsink sync=false");
  GstElement *tracer = test_pipeline_child(pipeline, "tracer");
  gst_util_set_object_arg(G_OBJECT(tracer), "quality", "draft");
  gst_pad_add_probe(tracer->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, stall_once, NULL, NULL);
  expect_to_catch_up(pipeline);
}

static void wait_for_quality(GstElement *pipeline, const char *expected) {
  for (;;) {
    g_assert_cmpuint(next_running_time(pipeline), <, TEST_TIMEOUT);
    g_autoptr(GstStructure) stats = NULL;
    g_object_get(test_pipeline_child(pipeline, "tracer"), "stats", &stats, NULL);
    if (g_str_equal(gst_structure_get_string(stats, "quality"), expected))
      return;
  }
}

/* Too slow for its frame period with 256 samples, and well within it at normal quality. */
#ifdef __SANITIZE_ADDRESS__
#define EASY_SIZE "width=24,height=14"
#else
#define EASY_SIZE "width=64,height=36"
#endif

static void test_quality_returns_when_the_load_has_passed(const char *backend) {
  const char *video =
      g_str_equal(backend, "cpu") ? EASY_SIZE ",framerate=100/1" : "width=1920,height=1080,framerate=100/1";
  g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, video, "appsink sync=false");
  GObject *tracer = G_OBJECT(test_pipeline_child(pipeline, "tracer"));
  gst_util_set_object_arg(tracer, "quality", "normal");
  /* The survey and the glare cost the same at any size, which is most of a period here. */
  g_object_set(tracer, "samples", 256, "auto-exposure", 0.0, "bloom", 0.0, NULL);
  wait_for_quality(pipeline, "draft");
  g_object_set(tracer, "samples", 0, NULL);
  wait_for_quality(pipeline, "normal");
}

static void test_the_lowest_quality_keeps_the_glow(const char *backend) {
  g_autoptr(TestPipeline) live =
      film("is-live=true motion=none time-scale=0", backend, too_much(backend), "appsink sync=false");
  gst_util_set_object_arg(G_OBJECT(test_pipeline_child(live, "tracer")), "quality", "normal");
  wait_for_quality(live, "draft");
  for (int made_before = 0; made_before < 2; made_before++)
    next_running_time(live);
  g_autoptr(GstSample) lowered = test_pipeline_pull(live);
  test_pipeline_set_state(live, GST_STATE_NULL);
  for (int glows = 0; glows < 2; glows++) {
    g_autoptr(TestPipeline) still = film("motion=none time-scale=0", backend, too_much(backend), "appsink");
    GObject *tracer = G_OBJECT(test_pipeline_child(still, "tracer"));
    gst_util_set_object_arg(tracer, "quality", glows ? "normal" : "draft");
    g_object_set(tracer, "samples", 1, NULL);
    g_autoptr(GstSample) sample = test_pipeline_pull(still);
    g_assert_cmpint(test_samples_equal(lowered, sample), ==, glows);
  }
}

static void test_a_slow_consumer_does_not_fall_behind(const char *backend) {
  static const char *const tails[] = {
      "identity sleep-time=20000 ! appsink sync=false", "identity sleep-time=20000 ! appsink qos=true",
      "queue max-size-buffers=2 ! identity sleep-time=20000 ! appsink qos=true"};
  for (guint i = 0; i < G_N_ELEMENTS(tails); i++) {
    g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, SMALL ",framerate=100/1", tails[i]);
    expect_to_catch_up(pipeline);
  }
}

/* A sink that waits for each frame's time blocks the tracer too, but that is no reason to drop any. */
static void test_a_punctual_sink_gets_every_frame(const char *backend) {
  g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, SMALL ",framerate=10/1", "appsink");
  GstClockTime last = next_running_time(pipeline);
  for (int in_a_row = 0, frames = 0; in_a_row < 8; frames++) {
    const GstClockTime time = next_running_time(pipeline);
    in_a_row = time - last == GST_SECOND / 10 ? in_a_row + 1 : 0;
    last = time;
    g_assert_cmpint(frames, <, 100);
  }
}

/* Too fast to render, but easy for the camera, which must make every frame that the sink's QoS skips. */
static void test_a_pipeline_that_is_not_live_keeps_its_quality(const char *backend) {
  const char *video = g_str_equal(backend, "cpu") ? "width=64,height=36,framerate=1000/1"
                                                  : "width=3840,height=2160,framerate=1000/1";
  g_autoptr(TestPipeline) pipeline = film("", backend, video, "appsink qos=true");
  g_autoptr(GString) qualities = watch_quality(pipeline);
  for (int i = 0; i < 10; i++)
    next_running_time(pipeline);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  g_assert_cmpuint(qualities->len, >=, 10);
  g_assert_cmpuint(strspn(qualities->str, "b"), ==, qualities->len);
}

static void test_latency_includes_rendering(const char *backend) {
  g_autoptr(TestPipeline) pipeline = film("is-live=true", backend, SMALL ",framerate=100/1", "appsink");
  for (int i = 0; i < 5; i++)
    next_running_time(pipeline);
  g_autoptr(GstQuery) query = gst_query_new_latency();
  gboolean live;
  GstClockTime latency;
  g_assert_true(gst_element_query(test_pipeline_child(pipeline, "tracer"), query));
  gst_query_parse_latency(query, &live, &latency, NULL);
  g_assert_true(live);
  g_assert_cmpuint(latency, >, GST_SECOND / 100);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/live/gives-way", test_slow_rendering_lowers_the_quality_and_then_drops);
  test_add_for_backends("/live/stall", test_an_overloaded_stream_makes_up_for_a_stall_upstream);
  test_add_for_backends("/live/recovers", test_quality_returns_when_the_load_has_passed);
  test_add_for_backends("/live/keeps-the-glow", test_the_lowest_quality_keeps_the_glow);
  test_add_for_backends("/live/slow-consumer", test_a_slow_consumer_does_not_fall_behind);
  test_add_for_backends("/live/punctual-sink", test_a_punctual_sink_gets_every_frame);
  test_add_for_backends("/live/only-when-live", test_a_pipeline_that_is_not_live_keeps_its_quality);
  test_add_for_backends("/live/latency", test_latency_includes_rendering);
  return g_test_run();
}
