/* geodesictrace as an application drives it. */
#include "tests/support/pipeline.h"

#include "elements/common/camera_caps.h"
#include "kernels/geodesic-camera.h"

#include <gst/controller/controller.h>
#include <math.h>
#include <string.h>

#define VIDEO "video/x-raw,format=RGBA,width=48,height=26"
#define SINK "appsink name=sink sync=false max-buffers=1"
#define FILM                                                                                                 \
  "geodesiccamsrc turn-rate=60 %s ! geodesictrace backend=%s sky=grid shutter=180 ! " VIDEO " ! " SINK

#define NAMED_TRACER                                                                                         \
  "geodesiccamsrc %s ! geodesictrace name=tracer backend=%s sky=grid %s ! " VIDEO " ! " SINK

static GstClockTime timestamp(GstSample *sample) {
  return GST_BUFFER_PTS(gst_sample_get_buffer(sample));
}

static GstSample *frame_of_full_run(const char *backend, int frame) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(FILM, "", backend);
  g_autoptr(GstSample) before = NULL;
  for (int i = 0; i < frame; i++) {
    g_clear_pointer(&before, gst_sample_unref);
    before = test_pipeline_pull(pipeline);
  }
  GstSample *sample = test_pipeline_pull(pipeline);
  g_assert_false(test_samples_equal(sample, before));
  return sample;
}

static void test_control_curve_equals_property(const char *backend) {
  g_autoptr(TestPipeline) ridden = test_pipeline_new(NAMED_TRACER, "", backend, "");
  g_autoptr(GstControlSource) curve = gst_interpolation_control_source_new();
  g_object_set(curve, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), 0, 20);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), GST_SECOND / 5, 8);
  GstObject *tracer = GST_OBJECT(test_pipeline_child(ridden, "tracer"));
  gst_object_add_control_binding(tracer,
                                 gst_direct_control_binding_new_absolute(tracer, "disk-outer", curve));
  for (int i = 0; i < 3; i++)
    gst_sample_unref(test_pipeline_pull(ridden));

  g_autoptr(TestPipeline) fixed = test_pipeline_new(NAMED_TRACER, "first-frame=3", backend, "disk-outer=14");
  g_autoptr(GstSample) halfway = test_pipeline_pull(ridden), expected = test_pipeline_pull(fixed);
  g_assert_true(test_samples_equal(halfway, expected));
}

static void test_first_frame_equals_full_run(const char *backend) {
  g_autoptr(GstSample) expected = frame_of_full_run(backend, 7);
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(FILM, "first-frame=7 num-buffers=1", backend);
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  g_assert_true(test_samples_equal(sample, expected));
  g_assert_cmpuint(timestamp(sample), ==, timestamp(expected));
  g_assert_cmpuint(gst_sample_get_segment(sample)->start, ==, timestamp(expected));
  g_assert_null(test_pipeline_pull(pipeline));
}

static void test_seek_equals_full_run(const char *backend) {
  g_autoptr(GstSample) expected = frame_of_full_run(backend, 6);
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(FILM, "", backend);
  gst_sample_unref(test_pipeline_pull(pipeline));
  for (int direction = 0; direction < 2; direction++) {
    g_assert_true(
        gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, timestamp(expected)));
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    g_assert_cmpuint(timestamp(sample), ==, timestamp(expected));
    g_assert_true(test_samples_equal(sample, expected));
    for (int i = 0; i < 3; i++)
      gst_sample_unref(test_pipeline_pull(pipeline));
  }
}

static GstElement *still_life(const char *backend, const char *caps) {
  return test_pipeline_new("geodesiccamsrc motion=none time-scale=0 ! geodesictrace backend=%s sky=grid ! "
                           "capsfilter name=filter caps=\"%s\" ! " SINK,
                           backend, caps);
}

static void test_caps_change_while_playing(const char *backend) {
  static const char *const changes[] = {"video/x-raw,format=RGBA,width=130,height=70",
                                        "video/x-raw,format=NV12,width=32,height=18",
                                        "application/x-geodesic-map,width=41,height=23", VIDEO};
  g_autoptr(TestPipeline) pipeline = still_life(backend, VIDEO);
  GstSample *sample = test_pipeline_pull(pipeline);
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GstCaps) caps = gst_caps_from_string(changes[i]);
    g_object_set(test_pipeline_child(pipeline, "filter"), "caps", caps, NULL);
    for (int frames = 0; !gst_caps_is_subset(gst_sample_get_caps(sample), caps); frames++) {
      g_assert_cmpint(frames, <, 10);
      const GstClockTime end = timestamp(sample) + GST_BUFFER_DURATION(gst_sample_get_buffer(sample));
      gst_sample_unref(sample);
      sample = test_pipeline_pull(pipeline);
      g_assert_cmpuint(timestamp(sample), ==, end);
    }
    g_autoptr(TestPipeline) fresh = still_life(backend, changes[i]);
    g_autoptr(GstSample) expected = test_pipeline_pull(fresh);
    g_assert_true(test_samples_equal(sample, expected));
  }
  gst_sample_unref(sample);
}

/* Built by hand, as the header tells an application to. */
static GeoCamera camera_at_rest(void) {
  GeoCamera camera = {.magic = GEO_CAMERA_MAGIC, .version = GEO_CAMERA_VERSION, .spin = 0.5};
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    camera.instants[i] = (GeoCameraInstant){
        .position = {20, M_PI / 3, 0}, .velocity = {1}, .orientation = {1}, .field = M_PI_2};
  return camera;
}

static GstElement *fed_by_application(const char *backend) {
  return test_pipeline_new("appsrc name=source format=time caps=" GEO_CAMERA_MEDIA_TYPE ",framerate=30/1 ! "
                           "geodesictrace backend=%s sky=grid ! " VIDEO " ! " SINK,
                           backend);
}

static void push_camera(GstElement *pipeline, const void *camera, gsize size, int frame) {
  GstBuffer *buffer = gst_buffer_new_memdup(camera, size);
  GST_BUFFER_PTS(buffer) = gst_util_uint64_scale_int(frame, GST_SECOND, 30);
  GstAppSrc *source = GST_APP_SRC(test_pipeline_child(pipeline, "source"));
  g_assert_cmpint(gst_app_src_push_buffer(source, buffer), ==, GST_FLOW_OK);
}

static void test_one_buffer_in_gives_one_frame_out(const char *backend) {
  g_autoptr(TestPipeline) source = test_pipeline_new(
      "geodesiccamsrc spin=0.5 distance=20 inclination=60 fov=90 motion=none time-scale=0 ! "
      "geodesictrace backend=%s sky=grid ! " VIDEO " ! " SINK,
      backend);
  g_autoptr(GstSample) expected = test_pipeline_pull(source);
  g_autoptr(TestPipeline) pipeline = fed_by_application(backend);
  const GeoCamera camera = camera_at_rest();
  for (int frame = 0; frame < 3; frame++) {
    push_camera(pipeline, &camera, sizeof camera, frame);
    g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
    g_assert_cmpuint(timestamp(sample), ==, gst_util_uint64_scale_int(frame, GST_SECOND, 30));
    g_assert_true(test_samples_equal(sample, expected));
  }
  gst_app_src_end_of_stream(GST_APP_SRC(test_pipeline_child(pipeline, "source")));
  g_assert_null(test_pipeline_pull(pipeline));
}

static void assert_refused(const GeoCamera *camera, gsize size, const char *cause) {
  g_autoptr(TestPipeline) pipeline = fed_by_application("cpu");
  push_camera(pipeline, camera, size, 0);
  gst_app_src_end_of_stream(GST_APP_SRC(test_pipeline_child(pipeline, "source")));
  g_object_set(test_pipeline_child(pipeline, "sink"), "wait-on-eos", FALSE, NULL);
  g_autofree char *message = test_pipeline_finish(pipeline);
  if (!message || !g_regex_match_simple(cause, message, G_REGEX_CASELESS, 0)) {
    g_test_message("Expected an error about '%s', and got: %s", cause, message ? message : "a frame");
    g_test_fail();
  }
}

#define ASSERT_REFUSED(cause, ...)                                                                           \
  do {                                                                                                       \
    GeoCamera camera = camera_at_rest();                                                                     \
    for (GeoCameraInstant *at = camera.instants; at < camera.instants + GEO_CAMERA_INSTANTS; at++)           \
      __VA_ARGS__;                                                                                           \
    assert_refused(&camera, sizeof camera, cause);                                                           \
  } while (0)

static void test_bad_header_is_refused(void) {
  const GeoCamera whole = camera_at_rest();
  assert_refused(&whole, 4, "bytes|size");
  assert_refused(&whole, sizeof whole - 1, "bytes|size");
  ASSERT_REFUSED("magic|not a camera", camera.magic = 0);
  ASSERT_REFUSED("version", camera.version = 2);
  ASSERT_REFUSED("metric", camera.metric = 99);
  ASSERT_REFUSED("coordinates", camera.coordinates = 99);
  ASSERT_REFUSED("reference", camera.reference = 99);
  ASSERT_REFUSED("projection", camera.projection = 99);
  ASSERT_REFUSED("stereo", camera.stereo = 99);
  ASSERT_REFUSED("spin", camera.spin = 1.5);
  ASSERT_REFUSED("NaN", camera.spin = NAN);
  ASSERT_REFUSED("charge", camera.charge = 0.9);
}

static void test_bad_instant_is_refused(void) {
  ASSERT_REFUSED("infinity", at->time = INFINITY);
  ASSERT_REFUSED("NaN", camera.instants[0].position[0] = NAN);
  ASSERT_REFUSED("position|distance|horizon", at->position[0] = -5);
  ASSERT_REFUSED("position|distance", at->position[0] = 1e300);
  ASSERT_REFUSED("horizon", at->position[0] = 1.5);
  ASSERT_REFUSED("inclination", at->position[1] = 4);
  ASSERT_REFUSED("velocity", at->velocity[1] = 2);
  ASSERT_REFUSED("velocity", at->velocity[0] = -1);
  ASSERT_REFUSED("orientation", at->orientation[0] = 0);
  ASSERT_REFUSED("field", at->field = 0);
  ASSERT_REFUSED("field", at->field = 4);
}

static void test_bad_override_is_refused(void) {
  ASSERT_REFUSED("override", camera.override_count = GEO_CAMERA_MAX_OVERRIDES + 1);
  ASSERT_REFUSED("exposer", camera.override_count = 1, camera.overrides[0] = (GeoCameraOverride){"exposer"});
  ASSERT_REFUSED("threads", camera.override_count = 1, camera.overrides[0] = (GeoCameraOverride){"threads"});
  ASSERT_REFUSED("bloom", camera.override_count = 1, camera.overrides[0] = (GeoCameraOverride){"bloom", NAN});
  ASSERT_REFUSED("override", camera.override_count = 1,
                 memset(camera.overrides, 'x', sizeof camera.overrides));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/trace/first-frame-equals-full-run", test_first_frame_equals_full_run);
  test_add_for_backends("/trace/seek-equals-full-run", test_seek_equals_full_run);
  test_add_for_backends("/trace/control-curve-equals-property", test_control_curve_equals_property);
  test_add_for_backends("/trace/caps-change-while-playing", test_caps_change_while_playing);
  test_add_for_backends("/trace/one-buffer-in-gives-one-frame-out", test_one_buffer_in_gives_one_frame_out);
  g_test_add_func("/trace/bad-header-is-refused", test_bad_header_is_refused);
  g_test_add_func("/trace/bad-instant-is-refused", test_bad_instant_is_refused);
  g_test_add_func("/trace/bad-override-is-refused", test_bad_override_is_refused);
  return g_test_run();
}
