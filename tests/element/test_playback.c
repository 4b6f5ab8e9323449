/* Playback controls through the tracer, with and without batches. Timestamps are held against videotestsrc's,
 * and pictures against an uninterrupted run. */
#include "tests/support/cameras.h"

#define FRAMES 30
#define PERIOD ((GstClockTime)GST_SECOND / 10)
#define VIDEO "video/x-raw,format=RGBA,width=24,height=14,framerate=10/1"
#define CAMERA "geodesiccamsrc turn-rate=40 duration=3"

static const int batches[] = {1, 4};

static GstElement *film(const char *backend, int batch) {
  return test_pipeline_new(CAMERA " ! geodesictrace name=tracer backend=%s batch=%d sky=grid ! capsfilter "
                                  "name=filter caps=" VIDEO " ! " TEST_SINK,
                           backend, batch);
}

/* Copies, since after a flush appsink 1.22 writes to the last sample that it gave out. */
static GPtrArray *remaining_frames(GstElement *pipeline) {
  GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);
  for (GstSample *sample; (sample = test_pipeline_pull(pipeline)); gst_sample_unref(sample))
    g_ptr_array_add(frames, gst_sample_copy(sample));
  return frames;
}

static GPtrArray *whole_film(const char *backend) {
  g_autoptr(TestPipeline) pipeline = film(backend, 1);
  GPtrArray *frames = remaining_frames(pipeline);
  g_assert_cmpuint(frames->len, ==, FRAMES);
  g_assert_false(test_samples_equal(frames->pdata[0], frames->pdata[1]));
  return frames;
}

static void expect_frame(GstElement *pipeline, const GPtrArray *whole, guint frame) {
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  g_assert_cmpuint(test_sample_time(sample), ==, frame * PERIOD);
  g_assert_true(test_samples_equal(sample, whole->pdata[frame]));
}

static void seek(GstElement *pipeline, double rate, GstSeekFlags flags, guint first, guint end) {
  g_assert_true(gst_element_seek(pipeline, rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET,
                                 (gint64)(first * PERIOD), GST_SEEK_TYPE_SET, (gint64)(end * PERIOD)));
}

static void test_seeks_go_as_in_videotestsrc(const char *backend) {
  static const struct {
    double rate;
    guint first, end;
  } seeks[] = {{1, 7, 18}, {-1, 3, 13}, {2, 0, 5}, {-0.5, 20, 27}, {1, 28, 29}};
  g_autoptr(GPtrArray) whole = whole_film(backend);
  for (guint b = 0; b < G_N_ELEMENTS(batches); b++) {
    g_autoptr(TestPipeline) traced = film(backend, batches[b]);
    g_autoptr(TestPipeline) stock = test_pipeline_new("videotestsrc ! " VIDEO " ! " TEST_SINK);
    test_pipeline_set_state(traced, GST_STATE_PAUSED);
    test_pipeline_set_state(stock, GST_STATE_PAUSED);
    for (guint s = 0; s < G_N_ELEMENTS(seeks); s++) {
      seek(traced, seeks[s].rate, GST_SEEK_FLAG_FLUSH, seeks[s].first, seeks[s].end);
      seek(stock, seeks[s].rate, GST_SEEK_FLAG_FLUSH, seeks[s].first, seeks[s].end);
      g_autoptr(GPtrArray) frames = remaining_frames(traced), expected = remaining_frames(stock);
      g_assert_cmpuint(frames->len, ==, expected->len);
      for (guint i = 0; i < frames->len; i++) {
        g_assert_cmpuint(test_sample_time(frames->pdata[i]), ==, test_sample_time(expected->pdata[i]));
        g_assert_cmpuint(test_sample_running_time(frames->pdata[i]), ==,
                         test_sample_running_time(expected->pdata[i]));
        g_assert_true(
            test_samples_equal(frames->pdata[i], whole->pdata[test_sample_time(frames->pdata[i]) / PERIOD]));
      }
    }
  }
}

static void test_pausing_loses_nothing(const char *backend) {
  g_autoptr(GPtrArray) whole = whole_film(backend);
  for (guint b = 0; b < G_N_ELEMENTS(batches); b++) {
    g_autoptr(TestPipeline) pipeline = film(backend, batches[b]);
    for (guint frame = 0; frame < FRAMES; frame++) {
      if (frame % 3 == 0)
        gst_element_set_state(pipeline, GST_STATE_PAUSED);
      expect_frame(pipeline, whole, frame);
    }
    g_assert_null(test_pipeline_pull(pipeline));
  }
}

static void test_a_flush_discards_what_is_held(const char *backend) {
  g_autoptr(GPtrArray) whole = whole_film(backend);
  for (guint b = 0; b < G_N_ELEMENTS(batches); b++) {
    g_autoptr(TestPipeline) pipeline = film(backend, batches[b]);
    expect_frame(pipeline, whole, 0);
    for (guint round = 1; round < 12; round++) {
      const guint first = round * 7 % 23;
      seek(pipeline, 1, GST_SEEK_FLAG_FLUSH, first, FRAMES);
      for (guint frame = first; frame < first + round % 6; frame++)
        expect_frame(pipeline, whole, frame);
    }
    test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
    seek(pipeline, 1, GST_SEEK_FLAG_FLUSH, 17, FRAMES);
    test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
    g_autoptr(GstSample) shown =
        gst_app_sink_try_pull_preroll(GST_APP_SINK(test_pipeline_child(pipeline, "sink")), TEST_TIMEOUT);
    g_assert_true(test_samples_equal(shown, whole->pdata[17]));
  }
}

static void test_a_segment_is_whole_before_the_next_is_sought(const char *backend) {
  g_autoptr(GPtrArray) whole = whole_film(backend);
  for (guint b = 0; b < G_N_ELEMENTS(batches); b++) {
    g_autoptr(TestPipeline) pipeline = film(backend, batches[b]);
    test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
    seek(pipeline, 1, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT, 2, 9);
    for (guint frame = 2; frame < 9; frame++)
      expect_frame(pipeline, whole, frame);
    seek(pipeline, 1, GST_SEEK_FLAG_NONE, 20, 23);
    for (guint frame = 20; frame < 23; frame++)
      expect_frame(pipeline, whole, frame);
    g_assert_null(test_pipeline_pull(pipeline));
  }
}

static void test_size_and_format_change_within_a_batch(const char *backend) {
  static const char *const changes[] = {"video/x-raw,format=NV12,width=40,height=22,framerate=10/1",
                                        "application/x-geodesic-map,width=9,height=7,framerate=10/1", VIDEO};
  for (guint b = 0; b < G_N_ELEMENTS(batches); b++) {
    g_autoptr(TestPipeline) pipeline = film(backend, batches[b]);
    guint frame = 0;
    gst_sample_unref(test_pipeline_pull(pipeline));
    for (guint c = 0; c < G_N_ELEMENTS(changes); c++) {
      g_autoptr(GstCaps) caps = gst_caps_from_string(changes[c]);
      g_object_set(test_pipeline_child(pipeline, "filter"), "caps", caps, NULL);
      g_autoptr(GstSample) sample = NULL;
      do {
        g_clear_pointer(&sample, gst_sample_unref);
        sample = test_pipeline_pull(pipeline);
        g_assert_cmpuint(test_sample_time(sample), ==, ++frame * PERIOD);
      } while (!gst_caps_is_subset(gst_sample_get_caps(sample), caps));
      g_autoptr(TestPipeline) fresh =
          test_pipeline_new(CAMERA " first-frame=%u ! geodesictrace backend=%s sky=grid ! %s ! " TEST_SINK,
                            frame, backend, changes[c]);
      g_autoptr(GstSample) expected = test_pipeline_pull(fresh);
      g_assert_true(test_samples_equal(sample, expected));
    }
  }
}

/* appsink would wait for this thread to pull its samples. */
static GstPadProbeReturn answer_drain(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
                                      G_GNUC_UNUSED gpointer data) {
  return GST_QUERY_TYPE(info->data) == GST_QUERY_DRAIN ? GST_PAD_PROBE_HANDLED : GST_PAD_PROBE_OK;
}

static void test_events_and_drains_end_a_batch(const char *backend) {
  g_autoptr(GPtrArray) whole = whole_film(backend);
  g_autoptr(TestPipeline) cameras = test_camera_pipeline("turn-rate=40", "10/1");
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "geodesictrace name=tracer backend=%s batch=8 sky=grid ! " VIDEO " ! appsink name=sink sync=false",
      backend);
  g_autoptr(GstPad) pad = gst_element_get_static_pad(test_pipeline_child(pipeline, "tracer"), "sink");
  GstAppSink *sink = GST_APP_SINK(test_pipeline_child(pipeline, "sink"));
  g_object_set(sink, "async", FALSE, "wait-on-eos", FALSE, NULL);
  gst_pad_add_probe(GST_BASE_SINK_PAD(sink), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer_drain, NULL, NULL);
  test_pipeline_set_state(pipeline, GST_STATE_PLAYING);

  for (guint frame = 0; frame < 9; frame++) {
    g_autoptr(GstSample) camera = test_pipeline_pull(cameras);
    if (frame == 0) {
      gst_pad_send_event(pad, gst_event_new_stream_start("cameras"));
      gst_pad_send_event(pad, gst_event_new_caps(gst_sample_get_caps(camera)));
      gst_pad_send_event(pad, gst_event_new_segment(gst_sample_get_segment(camera)));
    }
    g_assert_cmpint(gst_pad_chain(pad, gst_buffer_ref(gst_sample_get_buffer(camera))), ==, GST_FLOW_OK);
    if (frame % 3 < 2)
      continue;
    g_assert_null(gst_app_sink_try_pull_sample(sink, 0));
    g_autoptr(GstQuery) drain = gst_query_new_drain();
    if (frame == 2)
      gst_pad_query(pad, drain);
    else
      gst_pad_send_event(pad,
                         gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
    for (guint held = frame - 2; held <= frame; held++)
      expect_frame(pipeline, whole, held);
  }
}

static void test_one_camera_feeds_two_tracers(const char *backend) {
  g_autoptr(GPtrArray) whole = whole_film(backend);
  g_autoptr(TestPipeline) pipeline =
      test_pipeline_new(CAMERA " ! tee name=tee ! queue ! geodesictrace backend=%s sky=grid ! " VIDEO
                               " ! " TEST_SINK " tee. ! queue ! "
                               "geodesictrace backend=%s sky=none quality=draft ! "
                               "video/x-raw,width=8,height=4 ! appsink name=preview sync=false",
                        backend, backend);
  for (guint frame = 0; frame < FRAMES; frame++) {
    expect_frame(pipeline, whole, frame);
    g_autoptr(GstSample) preview =
        gst_app_sink_try_pull_sample(GST_APP_SINK(test_pipeline_child(pipeline, "preview")), TEST_TIMEOUT);
    g_assert_cmpuint(test_sample_time(preview), ==, frame * PERIOD);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/playback/seeks", test_seeks_go_as_in_videotestsrc);
  test_add_for_backends("/playback/pause", test_pausing_loses_nothing);
  test_add_for_backends("/playback/flush", test_a_flush_discards_what_is_held);
  test_add_for_backends("/playback/segments", test_a_segment_is_whole_before_the_next_is_sought);
  test_add_for_backends("/playback/caps-change", test_size_and_format_change_within_a_batch);
  test_add_for_backends("/playback/batch-ends", test_events_and_drains_end_a_batch);
  test_add_for_backends("/playback/tee", test_one_camera_feeds_two_tracers);
  return g_test_run();
}
