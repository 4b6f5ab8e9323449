/* geodesicenc while things change. Each test runs for each codec whose software encoder is installed. */
#include "tests/support/pipeline.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#define PERIOD ((GstClockTime)GST_SECOND / 10)
#define VIDEO(format, width) "video/x-raw,format=" format ",width=" #width ",height=48,framerate=10/1"
#define TRACED                                                                                               \
  "geodesiccamsrc duration=2 ! geodesictrace sky=grid quality=draft ! "                                      \
  "video/x-raw,width=64,height=48,framerate=10/1"

static GstHarness *start(const char *encoder, gboolean low_latency) {
  g_autoptr(GstElement) element = gst_object_ref_sink(
      gst_element_factory_make_full("geodesicenc", "encoder", encoder, "low-latency", low_latency, NULL));
  return gst_harness_new_with_element(element, "sink", "src");
}

static void push(GstHarness *harness, const char *video, int first, int count) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(video);
  GstVideoInfo info;
  g_assert_true(gst_video_info_from_caps(&info, caps));
  gst_harness_set_src_caps(harness, gst_caps_ref(caps));
  for (int i = first; i < first + count; i++) {
    GstBuffer *frame = gst_buffer_new_wrapped(g_malloc0(info.size), info.size);
    GST_BUFFER_PTS(frame) = i * PERIOD;
    GST_BUFFER_DURATION(frame) = PERIOD;
    g_assert_cmpint(gst_harness_push(harness, frame), ==, GST_FLOW_OK);
  }
}

static int count_events(GstHarness *harness, GstEventType type) {
  int count = 0;
  for (GstEvent *event; (event = gst_harness_try_pull_event(harness)); gst_event_unref(event))
    count += GST_EVENT_TYPE(event) == type;
  return count;
}

static void test_no_frame_is_lost_when_size_and_format_change(gconstpointer encoder) {
  GstHarness *harness = start(encoder, FALSE);
  push(harness, VIDEO("I420", 64), 0, 5);
  push(harness, VIDEO("RGBA", 96), 5, 5);
  g_assert_cmpuint(gst_harness_buffers_received(harness), >=, 5);
  g_assert_cmpint(count_events(harness, GST_EVENT_EOS), ==, 0);
  g_assert_true(gst_harness_push_event(harness, gst_event_new_eos()));
  g_assert_cmpint(count_events(harness, GST_EVENT_EOS), ==, 1);
  g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 10);
  for (int i = 0; i <= 5; i++) {
    g_autoptr(GstBuffer) frame = gst_harness_pull(harness);
    g_assert_true(i % 5 || !GST_BUFFER_FLAG_IS_SET(frame, GST_BUFFER_FLAG_DELTA_UNIT));
  }
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(harness->sinkpad);
  int width = 0;
  gst_structure_get_int(gst_caps_get_structure(caps, 0), "width", &width);
  g_assert_cmpint(width, ==, 96);
  gst_harness_teardown(harness);
}

static void test_low_latency_holds_no_frame(gconstpointer encoder) {
  GstHarness *harness = start(encoder, TRUE);
  for (int i = 0; i < 4; i++) {
    push(harness, VIDEO("I420", 64), i, 1);
    g_assert_cmpuint(gst_harness_buffers_received(harness), ==, i + 1);
  }
  g_assert_cmpuint(gst_harness_query_latency(harness), <=, PERIOD);
  gst_harness_teardown(harness);
}

static void test_reported_latency_covers_the_frames_held(gconstpointer encoder) {
  GstHarness *harness = start(encoder, FALSE);
  const int frames = 80;
  push(harness, VIDEO("I420", 64), 0, frames);
  g_assert_cmpuint(gst_harness_query_latency(harness), >=,
                   (frames - gst_harness_buffers_received(harness)) * PERIOD);
  gst_harness_teardown(harness);
}

static void expect_frames_from(GstElement *pipeline, int first, int count) {
  int seen = 0;
  for (GstSample *sample; (sample = test_pipeline_pull(pipeline)); gst_sample_unref(sample)) {
    const GstBuffer *frame = gst_sample_get_buffer(sample);
    if (seen++)
      continue;
    g_assert_false(GST_BUFFER_FLAG_IS_SET(frame, GST_BUFFER_FLAG_DELTA_UNIT));
    g_assert_cmpuint(
        gst_segment_to_stream_time(gst_sample_get_segment(sample), GST_FORMAT_TIME, GST_BUFFER_PTS(frame)),
        ==, first * PERIOD);
  }
  g_assert_cmpint(seen, ==, count);
}

static void test_seek_and_restart_begin_with_a_keyframe(gconstpointer encoder) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      TRACED " ! geodesicenc encoder=%s ! appsink name=sink sync=false", (const char *)encoder);
  test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
  g_assert_true(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 13 * PERIOD));
  expect_frames_from(pipeline, 13, 7);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  expect_frames_from(pipeline, 0, 20);
}

static void test_stream_without_video_ends(void) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new("fakesrc num-buffers=0 ! geodesicenc ! fakesink");
  g_assert_null(test_pipeline_finish(pipeline));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  static const char *const encoders[] = {"x264enc", "x265enc", "av1enc", "jpegenc"};
  static const struct {
    const char *name;
    GTestDataFunc run;
  } tests[] = {
      {"caps-change", test_no_frame_is_lost_when_size_and_format_change},
      {"low-latency", test_low_latency_holds_no_frame},
      {"reported-latency", test_reported_latency_covers_the_frames_held},
      {"seek-and-restart", test_seek_and_restart_begin_with_a_keyframe},
  };
  for (guint i = 0; i < G_N_ELEMENTS(encoders); i++) {
    g_autoptr(GstElementFactory) factory = gst_element_factory_find(encoders[i]);
    for (guint j = 0; factory && j < G_N_ELEMENTS(tests); j++) {
      g_autofree char *path = g_strdup_printf("/enc/%s/%s", encoders[i], tests[j].name);
      g_test_add_data_func(path, encoders[i], tests[j].run);
    }
  }
  g_test_add_func("/enc/stream-without-video-ends", test_stream_without_video_ends);
  return g_test_run();
}
