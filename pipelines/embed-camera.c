/* An application that makes its own cameras: it circles the hole, and pushes each frame's camera through
 * appsrc into the pipeline that its arguments give. doc/embedding.md shows how to build and run it. */
#include <geodesic-pose.h>
#include <gst/app/gstappsrc.h>
#include <stdlib.h>

#define RATE 30

static GeoCamera camera_of_frame(int frame) {
  GeoCamera camera = geo_camera_new(0.9);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    const double seconds = (frame + (i - GEO_CAMERA_MIDDLE) / 4.0) / RATE;
    const GeoCameraPose pose = {
        .time = 20 * seconds, .distance = 35, .inclination = 80, .azimuth = 15 * seconds, .roll = 10};
    camera.instants[i] = geo_camera_instant(&camera, &pose);
  }
  return camera;
}

static void push_cameras(GstAppSrc *source, int frames) {
  for (int frame = 0; frame < frames; frame++) {
    const GeoCamera camera = camera_of_frame(frame);
    GstBuffer *buffer = gst_buffer_new_memdup(&camera, sizeof camera);
    GST_BUFFER_PTS(buffer) = gst_util_uint64_scale(frame, GST_SECOND, RATE);
    GST_BUFFER_DURATION(buffer) = GST_SECOND / RATE;
    gst_app_src_push_buffer(source, buffer);
  }
  gst_app_src_end_of_stream(source);
}

static void play(GstElement *pipeline, int frames, GError **error) {
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "cameras");
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  push_cameras(GST_APP_SRC(source), frames);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
    gst_message_parse_error(end, error, NULL);
  gst_element_set_state(pipeline, GST_STATE_NULL);
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  gint64 frames = 0;
  if (argc != 3 || !g_ascii_string_to_signed(argv[1], 10, 1, 100000, &frames, NULL)) {
    g_printerr("usage: embed-camera FRAMES 'geodesictrace ! ... ! SINK'\n");
    return 2;
  }
  g_autofree char *description = g_strdup_printf(
      "appsrc name=cameras format=time caps=application/x-geodesic-camera,framerate=%d/1 ! %s", RATE,
      argv[2]);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
  if (!error)
    play(pipeline, (int)frames, &error);
  if (error)
    g_printerr("embed-camera: %s\n", error->message);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
