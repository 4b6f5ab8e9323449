/* geodesiccamsrc's timestamps, seeks, queries, caps and control curves. */
#include "elements/common/camera_caps.h"
#include "tests/support/cameras.h"

#include <gst/controller/controller.h>
#include <math.h>

#define ASSERT_NEAR(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 1e-7)

static GstClockTime ntsc_time(guint64 frame) {
  return frame * 100100000 / 3;
}

static void assert_frame(GstSample *sample, guint64 frame) {
  g_assert_nonnull(sample);
  const GstBuffer *buffer = gst_sample_get_buffer(sample);
  g_assert_cmpuint(GST_BUFFER_OFFSET(buffer), ==, frame);
  g_assert_cmpuint(GST_BUFFER_PTS(buffer), ==, ntsc_time(frame));
  g_assert_cmpuint(GST_BUFFER_DURATION(buffer), ==, ntsc_time(frame + 1) - ntsc_time(frame));
}

static void test_first_frame_opens_the_segment(void) {
  g_autoptr(TestPipeline) pipeline =
      test_camera_pipeline("first-frame=945000001 num-buffers=4", "30000/1001");
  for (guint64 frame = 945000001; frame < 945000005; frame++) {
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    assert_frame(sample, frame);
    g_assert_cmpuint(gst_sample_get_segment(sample)->start, ==, ntsc_time(945000001));
    g_assert_cmpuint(gst_sample_get_segment(sample)->time, ==, ntsc_time(945000001));
  }
  g_assert_null(test_pipeline_pull(pipeline));
}

static void seek(GstElement *pipeline, double rate, GstFormat format, gint64 start, gint64 stop) {
  g_assert_true(gst_element_seek(pipeline, rate, format, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, start,
                                 GST_SEEK_TYPE_SET, stop));
}

/* The pipeline must give exactly these frames of the full run, and then end. */
static void assert_plays(GstElement *pipeline, const GPtrArray *run, gint first, gint last) {
  const gint step = last < first ? -1 : 1;
  for (gint frame = first; frame != last + step; frame += step) {
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    assert_frame(sample, frame);
    g_assert_true(test_samples_equal(sample, run->pdata[frame]));
  }
  g_assert_null(test_pipeline_pull(pipeline));
}

static void test_seeks_give_the_frames_of_a_full_run(gconstpointer motion) {
  g_autofree char *properties =
      g_strdup_printf("motion=%s duration=1 facing=gyroscope", (const char *)motion);
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline(properties, "30000/1001");
  g_autoptr(GPtrArray) run = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);
  for (GstSample *sample; (sample = test_pipeline_pull(pipeline));)
    g_ptr_array_add(run, sample);
  g_assert_cmpuint(run->len, ==, 30);

  seek(pipeline, 1, GST_FORMAT_TIME, (gint64)ntsc_time(20), -1);
  assert_plays(pipeline, run, 20, 29);
  seek(pipeline, 2, GST_FORMAT_TIME, (gint64)ntsc_time(8) - 1, (gint64)ntsc_time(11));
  assert_plays(pipeline, run, 7, 10);
  seek(pipeline, 1, GST_FORMAT_DEFAULT, 4, 6);
  assert_plays(pipeline, run, 4, 5);
  seek(pipeline, -1, GST_FORMAT_TIME, (gint64)ntsc_time(5), (gint64)ntsc_time(11));
  assert_plays(pipeline, run, 10, 5);
  seek(pipeline, -1, GST_FORMAT_TIME, 0, -1);
  assert_plays(pipeline, run, 29, 0);
  seek(pipeline, 1, GST_FORMAT_TIME, 5 * GST_SECOND, -1);
  g_assert_null(test_pipeline_pull(pipeline));
}

static gint64 duration_of(const char *properties, GstFormat format) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline(properties, "25/1");
  test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
  gint64 duration = -1;
  gst_element_query_duration(pipeline, format, &duration);
  return duration;
}

static void test_duration_is_known(void) {
  g_assert_cmpint(duration_of("duration=0.28", GST_FORMAT_DEFAULT), ==, 7);
  g_assert_cmpint(duration_of("duration=9 first-frame=20 num-buffers=30", GST_FORMAT_TIME), ==,
                  2 * GST_SECOND);
  /* sqrt(2)/3 (18^1.5 - 2^1.5) is 34.67 M. */
  const char *fall = "motion=plunge spin=0 distance=18 end-distance=2 time-scale=25";
  g_assert_cmpint(duration_of(fall, GST_FORMAT_DEFAULT), ==, 35);
  g_assert_cmpint(duration_of("duration=2 end=loop", GST_FORMAT_TIME), ==, -1);
  g_assert_cmpint(duration_of("motion=orbit", GST_FORMAT_TIME), ==, -1);
}

static void test_an_endless_stream_has_no_end_to_rewind_from(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("", "30/1");
  test_pipeline_set_state(pipeline, GST_STATE_PAUSED);
  g_assert_false(gst_element_seek(pipeline, -1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0,
                                  GST_SEEK_TYPE_NONE, -1));
}

static void test_restarts_from_the_beginning(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("first-frame=3", "30000/1001");
  for (int run = 0; run < 3; run++) {
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    assert_frame(sample, 3);
    test_pipeline_set_state(pipeline, GST_STATE_NULL);
  }
}

static void test_live_frames_keep_their_timestamps_and_never_come_early(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("is-live=true first-frame=3000", "30000/1001");
  for (guint64 frame = 3000; frame < 3005; frame++) {
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    assert_frame(sample, frame);
    const GstClockTime due =
        gst_segment_to_running_time(gst_sample_get_segment(sample), GST_FORMAT_TIME, ntsc_time(frame));
    g_assert_cmpuint(gst_element_get_current_running_time(pipeline), >=, due);
  }
  g_assert_false(test_runs_ahead(pipeline, "camera"));
  g_autoptr(TestPipeline) recorded = test_camera_pipeline("", "30/1");
  test_pipeline_set_state(recorded, GST_STATE_PAUSED);
  g_assert_true(test_runs_ahead(recorded, "camera"));
}

static void test_a_live_source_stops_while_it_waits(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("is-live=true", "1/100000");
  test_pull_camera(pipeline);
  test_pipeline_set_state(pipeline, GST_STATE_READY);
  g_assert_cmpint(GST_STATE(test_pipeline_child(pipeline, "camera")), ==, GST_STATE_READY);
}

static void test_drop_late_catches_up(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("is-live=true drop-late=true", "1000/1");
  test_pull_camera(pipeline);
  g_usleep(G_USEC_PER_SEC / 10);
  test_skip_cameras(pipeline, TEST_CAMERAS_QUEUED);
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  g_assert_cmpuint(GST_BUFFER_OFFSET(gst_sample_get_buffer(sample)), >=, 90);
}

static void test_caps_follow_stereo(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("stereo=top-bottom", "30/1");
  static const char *const modes[] = {NULL, "side-by-side", "top-bottom"};
  for (int stereo = GEO_STEREO_TOP_BOTTOM; stereo >= GEO_STEREO_NONE; stereo--) {
    g_object_set(test_pipeline_child(pipeline, "camera"), "stereo", stereo, NULL);
    GeoCamera camera;
    for (int i = 0; i <= TEST_CAMERAS_QUEUED; i++) {
      g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
      camera = test_sample_camera(sample);
      const GstStructure *caps = gst_caps_get_structure(gst_sample_get_caps(sample), 0);
      g_assert_cmpstr(gst_structure_get_string(caps, "multiview-mode"), ==, modes[camera.stereo]);
    }
    g_assert_cmpint(camera.stereo, ==, stereo);
  }
}

static void test_a_new_frame_rate_goes_on_from_the_same_time(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("", "10/1");
  test_skip_cameras(pipeline, 20);
  g_autoptr(GstCaps) faster = gst_caps_from_string(GEO_CAMERA_MEDIA_TYPE ", framerate=50/1");
  g_object_set(test_pipeline_child(pipeline, "rate"), "caps", faster, NULL);
  GstClockTime next = 2 * GST_SECOND, length = 0;
  for (int i = 0; i < 10; i++) {
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    g_assert_cmpuint(test_sample_time(sample), ==, next);
    length = GST_BUFFER_DURATION(gst_sample_get_buffer(sample));
    next += length;
  }
  g_assert_cmpuint(length, ==, GST_SECOND / 50);
}

/* A straight line over the first second. */
static void add_ramp(GstElement *pipeline, const char *property, double from, double to) {
  GstObject *camera = GST_OBJECT(test_pipeline_child(pipeline, "camera"));
  g_autoptr(GstControlSource) curve = gst_interpolation_control_source_new();
  g_object_set(curve, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), 0, from);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), GST_SECOND, to);
  g_assert_true(gst_object_add_control_binding(
      camera, gst_direct_control_binding_new_absolute(camera, property, curve)));
}

static void test_curves_reach_every_instant(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("first-frame=5 num-buffers=1", "10/1");
  add_ramp(pipeline, "distance", 30, 10);
  add_ramp(pipeline, "fov", 40, 80);
  add_ramp(pipeline, "spin", 0, 1);
  const GeoCamera camera = test_pull_camera(pipeline);
  ASSERT_NEAR(camera.spin, 0.5);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    ASSERT_NEAR(camera.instants[i].position[0], 21 - 0.5 * i);
    ASSERT_NEAR(camera.instants[i].field, (58 + i) * M_PI / 180);
  }
  double distance;
  g_object_get(test_pipeline_child(pipeline, "camera"), "distance", &distance, NULL);
  ASSERT_NEAR(distance, 20);
}

static void test_a_curve_is_a_path(void) {
  g_autoptr(TestPipeline) pipeline =
      test_camera_pipeline("motion=none observer=path spin=0 first-frame=5", "10/1");
  add_ramp(pipeline, "distance", 12, 8);
  const GeoCameraInstant instant = test_pull_camera(pipeline).instants[GEO_CAMERA_MIDDLE];
  /* dr/dt over 1 - 2/r. */
  ASSERT_NEAR(instant.velocity[1] / instant.velocity[0], 4.0 / 20 / 0.8);
}

static void test_a_curve_reshapes_an_orbit(void) {
  g_autoptr(TestPipeline) curved = test_camera_pipeline("motion=orbit first-frame=5", "10/1");
  g_autoptr(TestPipeline) fixed =
      test_camera_pipeline("motion=orbit first-frame=5 eccentricity=0.25", "10/1");
  add_ramp(curved, "eccentricity", 0, 0.5);
  const GeoCamera camera = test_pull_camera(curved), expected = test_pull_camera(fixed);
  g_assert_cmpmem(&camera.instants[2], sizeof(GeoCameraInstant), &expected.instants[2],
                  sizeof(GeoCameraInstant));
  g_assert_cmpfloat(camera.instants[4].position[0], <, expected.instants[4].position[0]);
}

static void test_a_curve_into_the_impossible_is_an_error(void) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new("geodesiccamsrc name=camera duration=1 ! fakesink");
  add_ramp(pipeline, "spin", 0, 2);
  g_autofree char *message = test_pipeline_finish(pipeline);
  g_assert_true(g_str_has_prefix(message, "spin=1.06"));
}

static void test_properties_set_together_arrive_together(void) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline("spin=0.9", "30/1");
  GObject *source = G_OBJECT(test_pipeline_child(pipeline, "camera"));
  test_pull_camera(pipeline);
  /* This is the inside of one g_object_set(), drawn out. Half way, the hole is impossible. */
  g_object_freeze_notify(source);
  g_object_set(source, "charge", 0.9, NULL);
  g_assert_cmpfloat(test_skip_cameras(pipeline, 2 * TEST_CAMERAS_QUEUED).charge, ==, 0);
  g_object_set(source, "spin", 0.0, NULL);
  g_object_thaw_notify(source);
  g_assert_cmpfloat(test_skip_cameras(pipeline, 2 * TEST_CAMERAS_QUEUED).charge, ==, 0.9);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/camsrc/first-frame", test_first_frame_opens_the_segment);
  g_test_add_data_func("/camsrc/seek/turntable", "turntable", test_seeks_give_the_frames_of_a_full_run);
  g_test_add_data_func("/camsrc/seek/orbit", "orbit", test_seeks_give_the_frames_of_a_full_run);
  g_test_add_data_func("/camsrc/seek/plunge", "plunge", test_seeks_give_the_frames_of_a_full_run);
  g_test_add_func("/camsrc/seek/endless", test_an_endless_stream_has_no_end_to_rewind_from);
  g_test_add_func("/camsrc/duration", test_duration_is_known);
  g_test_add_func("/camsrc/restart", test_restarts_from_the_beginning);
  g_test_add_func("/camsrc/live/timestamps", test_live_frames_keep_their_timestamps_and_never_come_early);
  g_test_add_func("/camsrc/live/stop", test_a_live_source_stops_while_it_waits);
  g_test_add_func("/camsrc/live/drop-late", test_drop_late_catches_up);
  g_test_add_func("/camsrc/caps/stereo", test_caps_follow_stereo);
  g_test_add_func("/camsrc/caps/rate", test_a_new_frame_rate_goes_on_from_the_same_time);
  g_test_add_func("/camsrc/curves/instants", test_curves_reach_every_instant);
  g_test_add_func("/camsrc/curves/path", test_a_curve_is_a_path);
  g_test_add_func("/camsrc/curves/orbit", test_a_curve_reshapes_an_orbit);
  g_test_add_func("/camsrc/curves/impossible", test_a_curve_into_the_impossible_is_an_error);
  g_test_add_func("/camsrc/no-tearing", test_properties_set_together_arrive_together);
  return g_test_run();
}
