/* Renders into this program's own CUDA context, and reads each frame there with its own kernel.
 *
 *   GST_PLUGIN_PATH=build/plugin build/pipelines/embed-cuda
 */
#define GST_USE_UNSTABLE_API
#include "embed-kernel.h"

#include <gst/app/app.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <stdlib.h>

#define DEVICE 0
#define PIPELINE                                                                                             \
  "geodesiccamsrc num-buffers=5 ! geodesictrace backend=cuda "                                               \
  "! video/x-raw(memory:CUDAMemory),format=RGBA,width=1366,height=768 "                                      \
  "! appsink name=sink sync=false max-buffers=2"

static void stop_if(const char *problem) {
  if (problem) {
    g_printerr("embed-cuda: %s\n", problem);
    exit(1);
  }
}

static GstCudaContext *wrap_primary_context(void) {
  CUcontext primary;
  stop_if(open_primary_context(DEVICE, &primary));
  stop_if(gst_cuda_load_library() ? NULL : "GStreamer cannot load the NVIDIA driver");
  GstCudaContext *context = gst_cuda_context_new_wrapped(primary, DEVICE);
  stop_if(context ? NULL : "GStreamer cannot use the context");
  return context;
}

static void read_frame(GstSample *sample, const GstCudaContext *context) {
  GstBuffer *buffer = gst_sample_get_buffer(sample);
  GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
  if (!gst_is_cuda_memory(memory) || GST_CUDA_MEMORY_CAST(memory)->context != context)
    stop_if("the frame is not in this program's context");

  /* With GST_MAP_CUDA the planes are device pointers. Without it, mapping would download the frame. */
  GstVideoInfo info;
  GstVideoFrame frame;
  if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) ||
      !gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ | GST_MAP_CUDA))
    stop_if("the frame cannot be mapped");
  unsigned long long sums[3];
  stop_if(sum_colours(GST_VIDEO_FRAME_PLANE_DATA(&frame, 0), GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0),
                      info.width, info.height, sums));
  printf("%" GST_TIME_FORMAT " at %p: red %llu green %llu blue %llu\n", GST_TIME_ARGS(GST_BUFFER_PTS(buffer)),
         GST_VIDEO_FRAME_PLANE_DATA(&frame, 0), sums[0], sums[1], sums[2]);
  gst_video_frame_unmap(&frame);
}

static void stop_on_error(GstElement *pipeline) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
  g_autoptr(GError) error = NULL;
  if (message)
    gst_message_parse_error(message, &error, NULL);
  stop_if(error ? error->message : NULL);
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  /* Never released: GStreamer would try to destroy the context with its wrapper. */
  static GstCudaContext *context;
  context = wrap_primary_context();

  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(PIPELINE, &error);
  stop_if(error ? error->message : NULL);
  g_autoptr(GstContext) offer = gst_context_new_cuda_context(context);
  gst_element_set_context(pipeline, offer);

  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  do {
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 100 * GST_MSECOND);
    stop_on_error(pipeline);
    if (sample)
      read_frame(sample, context);
  } while (!gst_app_sink_is_eos(GST_APP_SINK(sink)));
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return 0;
}
