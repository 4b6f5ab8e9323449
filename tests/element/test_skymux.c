/* Which frame of the sky each camera gets. What the tracer makes of it is in test_video_sky.py. */
#include "elements/common/camera_caps.h"
#include "elements/common/sky_frame.h"
#include "tests/support/cameras.h"
#include "tests/support/files.h"

#include <gst/video/video.h>

#define SKY_CAPS "video/x-raw,format=RGBA,width=8,height=4"
#define PUSHED_SKY "appsrc name=sky format=time caps=" SKY_CAPS ",framerate=10/1"
#define TENTH ((GstClockTime)GST_SECOND / 10)

/* Cameras come ten to a second. */
static GstElement *mux_pipeline(const char *camera, const char *sky) {
  return test_pipeline_new(
      "geodesiccamsrc name=camera %s ! " GEO_CAMERA_MEDIA_TYPE ",framerate=10/1 ! mux.camera "
      "%s ! mux.sky geodesicskymux name=mux ! appsink name=sink sync=false max-buffers=1",
      camera, sky);
}

static GstBuffer *sky_of(GstSample *camera) {
  GstSample *sky = geo_camera_get_sky(gst_sample_get_buffer(camera));
  g_assert_nonnull(sky);
  return gst_sample_get_buffer(sky);
}

static void expect_pair(GstElement *pipeline, int camera_frame, GstClockTime sky_time) {
  g_autoptr(GstSample) camera = test_pipeline_pull(pipeline);
  g_assert_nonnull(camera);
  g_assert_cmpuint(test_sample_time(camera), ==, camera_frame * TENTH);
  g_assert_cmpuint(GST_BUFFER_PTS(sky_of(camera)), ==, sky_time);
}

static void push_sky(GstElement *pipeline, GstClockTime timestamp, GstClockTime duration) {
  GstBuffer *frame = gst_buffer_new_allocate(NULL, (gsize)8 * 4 * 4, NULL);
  GST_BUFFER_PTS(frame) = timestamp, GST_BUFFER_DURATION(frame) = duration;
  gst_app_src_push_buffer(GST_APP_SRC(test_pipeline_child(pipeline, "sky")), frame);
}

static void end_sky(GstElement *pipeline) {
  gst_app_src_end_of_stream(GST_APP_SRC(test_pipeline_child(pipeline, "sky")));
}

static void test_matches_any_rate_and_ends_with_the_camera(void) {
  static const int rates[] = {1, 4, 10, 25, 60};
  for (guint i = 0; i < G_N_ELEMENTS(rates); i++) {
    g_autofree char *sky = g_strdup_printf("videotestsrc ! " SKY_CAPS ",framerate=%d/1", rates[i]);
    g_autoptr(TestPipeline) pipeline = mux_pipeline("num-buffers=25", sky);
    for (int frame = 0; frame < 25; frame++)
      expect_pair(pipeline, frame, gst_util_uint64_scale(frame * rates[i] / 10, GST_SECOND, rates[i]));
    g_assert_null(test_pipeline_pull(pipeline));
  }
}

static void test_holds_the_first_and_last_frames(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline(
      "num-buffers=9", "videotestsrc num-buffers=3 timestamp-offset=200000000 ! " SKY_CAPS ",framerate=10/1");
  for (int frame = 0; frame < 9; frame++)
    expect_pair(pipeline, frame, CLAMP(frame, 2, 4) * TENTH);
}

static void test_matches_running_time_and_not_timestamps(void) {
  g_autoptr(TestPipeline) pipeline =
      mux_pipeline("first-frame=50", "videotestsrc ! " SKY_CAPS ",framerate=10/1");
  for (int frame = 0; frame < 4; frame++)
    expect_pair(pipeline, 50 + frame, frame * TENTH);
}

static void test_rounded_times_gaps_and_missing_durations(void) {
  const GstClockTime rounded = TENTH + GST_MSECOND / 2;
  g_autoptr(TestPipeline) pipeline = mux_pipeline("num-buffers=7", PUSHED_SKY);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  push_sky(pipeline, 0, rounded);
  push_sky(pipeline, rounded, TENTH);
  push_sky(pipeline, 4 * TENTH, GST_CLOCK_TIME_NONE);
  push_sky(pipeline, 6 * TENTH, TENTH);
  const GstClockTime expected[] = {0, rounded, rounded, rounded, 4 * TENTH, 4 * TENTH, 6 * TENTH};
  for (int frame = 0; frame < 7; frame++)
    expect_pair(pipeline, frame, expected[frame]);
}

static void test_a_frame_without_a_time_is_a_still(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline("", PUSHED_SKY);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  push_sky(pipeline, GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE);
  for (int frame = 0; frame < 4; frame++)
    expect_pair(pipeline, frame, GST_CLOCK_TIME_NONE);
}

static void test_an_empty_sky_is_an_error(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline("", PUSHED_SKY);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  end_sky(pipeline);
  g_autofree char *error = test_pipeline_finish(pipeline);
  g_assert_cmpstr(error, ==, "The sky video ended without a frame.");
}

static void seek(GstElement *pipeline, double rate, GstClockTime start, GstClockTime stop) {
  g_assert_true(gst_element_seek(pipeline, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                 (gint64)start, GST_SEEK_TYPE_SET, (gint64)stop));
}

static void test_seeks_and_reverse_play_keep_the_pairs(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline("duration=10", "videotestsrc ! " SKY_CAPS ",framerate=5/1");
  expect_pair(pipeline, 0, 0);
  for (int round = 0; round < 20; round++) {
    const int first = round * 38 % 80;
    seek(pipeline, round % 2 ? 1 : 2, first * TENTH, GST_CLOCK_TIME_NONE);
    for (int frame = first; frame < first + 8; frame++)
      expect_pair(pipeline, frame, (frame & ~1) * TENTH);
  }
  seek(pipeline, -1, 20 * TENTH, 30 * TENTH);
  for (int frame = 29; frame >= 20; frame--)
    expect_pair(pipeline, frame, (frame & ~1) * TENTH);
  g_assert_null(test_pipeline_pull(pipeline));

  g_assert_true(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  expect_pair(pipeline, 0, 0);
}

static void test_a_seek_past_the_sky_finds_its_last_frame(void) {
  static const char ten_frames[10 * 8 * 4 * 4];
  g_autoptr(TestFile) path = test_file_new(ten_frames, sizeof ten_frames);
  g_autofree char *sky = g_strdup_printf(
      "filesrc location=\"%s\" ! rawvideoparse format=rgba width=8 height=4 framerate=10/1", path);
  g_autoptr(TestPipeline) pipeline = mux_pipeline("duration=10", sky);
  /* The parser knows its duration only after some frames. */
  for (int frame = 0; frame < 12; frame++)
    expect_pair(pipeline, frame, MIN(frame, 9) * TENTH);
  seek(pipeline, 1, 80 * TENTH, GST_CLOCK_TIME_NONE);
  expect_pair(pipeline, 80, 9 * TENTH);
  expect_pair(pipeline, 81, 9 * TENTH);
  g_assert_true(gst_element_seek_simple(pipeline, GST_FORMAT_DEFAULT, GST_SEEK_FLAG_FLUSH, 4));
  expect_pair(pipeline, 4, 4 * TENTH);
}

static void test_reverse_play_holds_the_last_frame_until_its_time(void) {
  g_autoptr(TestPipeline) pipeline =
      mux_pipeline("duration=3", "videotestsrc num-buffers=20 ! " SKY_CAPS ",framerate=10/1");
  test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
  seek(pipeline, -1, 16 * TENTH, GST_CLOCK_TIME_NONE);
  for (int frame = 29; frame >= 16; frame--)
    expect_pair(pipeline, frame, MIN(frame, 19) * TENTH);
}

static void test_a_sky_that_cannot_seek_goes_on(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline("", PUSHED_SKY);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (int frame = 0; frame < 40; frame++)
    push_sky(pipeline, frame * TENTH, TENTH);
  for (int frame = 0; frame < 20; frame++)
    expect_pair(pipeline, frame, frame * TENTH);
  seek(pipeline, 1, 500 * TENTH, GST_CLOCK_TIME_NONE);
  g_autoptr(GstSample) first = test_pipeline_pull(pipeline);
  const GstClockTime resumed = GST_BUFFER_PTS(sky_of(first));
  g_assert_cmpuint(resumed / TENTH - 19, <=, TEST_CAMERAS_QUEUED);
  for (int frame = 1; frame < 4; frame++)
    expect_pair(pipeline, 500 + frame, resumed + frame * TENTH);
}

static void test_a_live_sky_paces_a_camera_that_is_not(void) {
  g_autoptr(TestPipeline) pipeline =
      mux_pipeline("", "videotestsrc is-live=true ! " SKY_CAPS ",framerate=50/1");
  GstClockTime last = 0;
  for (int frame = 0; frame < 5; frame++) {
    g_autoptr(GstSample) camera = test_pipeline_pull(pipeline);
    const GstBuffer *sky = sky_of(camera);
    g_assert_cmpuint(GST_BUFFER_PTS(sky) + GST_BUFFER_DURATION(sky), >, frame * TENTH);
    g_assert_true(frame == 0 || GST_BUFFER_PTS(sky) == last ||
                  GST_BUFFER_PTS(sky) <= frame * TENTH + GST_MSECOND);
    last = GST_BUFFER_PTS(sky);
  }
  g_autoptr(GstQuery) query = gst_query_new_latency();
  gboolean live;
  GstClockTime latency;
  g_assert_true(gst_element_query(test_pipeline_child(pipeline, "mux"), query));
  gst_query_parse_latency(query, &live, &latency, NULL);
  g_assert_true(live);
  g_assert_cmpuint(latency, ==, GST_SECOND / 50);
  g_assert_false(test_runs_ahead(pipeline, "mux"));
}

static void test_a_live_camera_outlasts_a_stalled_sky(void) {
  for (int live = 0; live < 2; live++) {
    g_autoptr(TestPipeline) pipeline =
        mux_pipeline("is-live=true num-buffers=4", live ? PUSHED_SKY " is-live=true" : PUSHED_SKY);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    push_sky(pipeline, 0, GST_MSECOND);
    for (int frame = 0; frame < 4; frame++)
      expect_pair(pipeline, frame, 0);
    g_assert_null(test_pipeline_pull(pipeline));
  }
}

static void test_a_live_camera_goes_on_without_a_first_frame(void) {
  g_autoptr(TestPipeline) pipeline = mux_pipeline("is-live=true", PUSHED_SKY " is-live=true");
  g_autoptr(GstSample) camera = test_pipeline_pull(pipeline);
  g_assert_null(geo_camera_get_sky(gst_sample_get_buffer(camera)));
}

static void test_held_frames_leave_a_small_pool_free(void) {
  g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
  g_autoptr(GstCaps) caps = gst_caps_from_string(SKY_CAPS);
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, 8 * 4 * 4, 1, 1);
  g_assert_true(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  g_autoptr(TestPipeline) pipeline = mux_pipeline("", PUSHED_SKY);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);

  g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);
  for (int i = 0; i < 5; i++) {
    GstBuffer *frame;
    GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    g_assert_cmpint(gst_buffer_pool_acquire_buffer(pool, &frame, &at_once), ==, GST_FLOW_OK);
    gst_buffer_memset(frame, 0, i, 1);
    GST_BUFFER_PTS(frame) = i * TENTH, GST_BUFFER_DURATION(frame) = TENTH;
    gst_app_src_push_buffer(GST_APP_SRC(test_pipeline_child(pipeline, "sky")), frame);
    g_ptr_array_add(held, test_pipeline_pull(pipeline));
  }
  for (guint8 i = 0; i < 5; i++)
    g_assert_cmpint(gst_buffer_memcmp(sky_of(held->pdata[i]), 0, &i, 1), ==, 0);
  gst_buffer_pool_set_active(pool, FALSE);
}

static void test_navigation_and_queries_pass_through(void) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "geodesiccamsrc motion=none distance=40 duration=100 ! mux.camera videotestsrc ! " SKY_CAPS
      " ! mux.sky "
      "geodesicskymux name=mux ! tee name=tee ! appsink name=sink sync=false max-buffers=1 async=false "
      "tee. ! geodesictrace backend=cpu quality=draft ! video/x-raw,width=4,height=2 ! fakesink async=false");
  g_autoptr(GstSample) first = test_pipeline_pull(pipeline);
  g_assert_true(test_runs_ahead(pipeline, "mux"));
  gint64 duration = 0;
  g_assert_true(gst_element_query_duration(pipeline, GST_FORMAT_TIME, &duration));
  g_assert_cmpint(duration, ==, 100 * GST_SECOND);

  g_autoptr(GstBuffer) empty = gst_buffer_new();
  g_autoptr(GstQuery) check = gst_query_new_custom(
      GST_QUERY_CUSTOM, gst_structure_new(GEO_QUERY_CHECK_CAMERA, "camera", GST_TYPE_BUFFER, empty, NULL));
  g_autoptr(GstPad) pad = gst_element_get_static_pad(test_pipeline_child(pipeline, "mux"), "camera");
  g_assert_true(gst_pad_query(pad, check));
  g_assert_true(gst_structure_has_field(gst_query_get_structure(check), "refusal"));

  gst_element_send_event(test_pipeline_child(pipeline, "sink"),
                         gst_navigation_event_new_mouse_scroll(1, 1, 0, 1, GST_NAVIGATION_MODIFIER_NONE));
  g_assert_cmpfloat(test_skip_cameras(pipeline, 30).instants[GEO_CAMERA_MIDDLE].position[0], <, 39);
}

static void test_stops_while_either_side_waits(void) {
  for (int i = 0; i < 20; i++) {
    g_autoptr(TestPipeline) pipeline = mux_pipeline("", i % 2 ? PUSHED_SKY : "videotestsrc ! " SKY_CAPS);
    for (int run = 0; run < 2; run++) {
      gst_element_set_state(pipeline, GST_STATE_PLAYING);
      if (i % 2)
        push_sky(pipeline, 0, TENTH);
      expect_pair(pipeline, 0, 0);
      test_pipeline_set_state(pipeline, GST_STATE_NULL);
    }
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/skymux/any-rate", test_matches_any_rate_and_ends_with_the_camera);
  g_test_add_func("/skymux/holds-first-and-last", test_holds_the_first_and_last_frames);
  g_test_add_func("/skymux/running-time", test_matches_running_time_and_not_timestamps);
  g_test_add_func("/skymux/irregular-times", test_rounded_times_gaps_and_missing_durations);
  g_test_add_func("/skymux/still", test_a_frame_without_a_time_is_a_still);
  g_test_add_func("/skymux/empty-sky", test_an_empty_sky_is_an_error);
  g_test_add_func("/skymux/seek/keeps-pairs", test_seeks_and_reverse_play_keep_the_pairs);
  g_test_add_func("/skymux/seek/past-the-sky", test_a_seek_past_the_sky_finds_its_last_frame);
  g_test_add_func("/skymux/seek/back-into-the-sky", test_reverse_play_holds_the_last_frame_until_its_time);
  g_test_add_func("/skymux/seek/sky-cannot", test_a_sky_that_cannot_seek_goes_on);
  g_test_add_func("/skymux/live/sky-paces", test_a_live_sky_paces_a_camera_that_is_not);
  g_test_add_func("/skymux/live/stalled-sky", test_a_live_camera_outlasts_a_stalled_sky);
  g_test_add_func("/skymux/live/no-first-frame", test_a_live_camera_goes_on_without_a_first_frame);
  g_test_add_func("/skymux/small-pool", test_held_frames_leave_a_small_pool_free);
  g_test_add_func("/skymux/passes-through", test_navigation_and_queries_pass_through);
  g_test_add_func("/skymux/stops", test_stops_while_either_side_waits);
  return g_test_run();
}
