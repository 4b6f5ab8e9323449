/* Frames in CUDAMemory belong to the application's context. */
#include "tests/support/pipeline.h"

#include "elements/common/cuda_context.h"

#if HAVE_CUDA
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>

#define TRACER "geodesiccamsrc num-buffers=3 ! geodesictrace backend=cuda sky=grid ! "
#define DEVICE_VIDEO "video/x-raw(memory:CUDAMemory),format=NV12,width=200,height=100"

static void play_in_context(GstCudaContext *context, GstSample *expected) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      TRACER DEVICE_VIDEO " ! tee name=tee ! queue ! appsink name=device sync=false "
                          "tee. ! queue ! cudadownload ! video/x-raw ! appsink name=sink sync=false");
  g_autoptr(GstContext) offer = gst_context_new_cuda_context(context);
  gst_element_set_context(pipeline, offer);

  g_autoptr(GstSample) downloaded = test_pipeline_pull(pipeline);
  g_assert_true(test_samples_equal(downloaded, expected));
  g_autoptr(GstSample) on_device =
      gst_app_sink_try_pull_sample(GST_APP_SINK(test_pipeline_child(pipeline, "device")), TEST_TIMEOUT);
  GstMemory *memory = gst_buffer_peek_memory(gst_sample_get_buffer(on_device), 0);
  g_assert_true(gst_is_cuda_memory(memory));
  g_assert_true(GST_CUDA_MEMORY_CAST(memory)->context == context);
}

static void play_three_pipelines(void) {
  g_autoptr(TestPipeline) plain =
      test_pipeline_new(TRACER "video/x-raw,format=NV12,width=200,height=100 ! appsink name=sink sync=false");
  g_autoptr(GstSample) expected = test_pipeline_pull(plain);

  g_assert_true(gst_cuda_load_library());
  GstCudaContext *context = gst_cuda_context_new(0);
  g_assert_nonnull(context);
  for (int i = 0; i < 3; i++) {
    play_in_context(context, expected);
    g_assert_cmpint(GST_OBJECT_REFCOUNT_VALUE(context), ==, 1);
  }
  gst_object_unref(context);
}
#endif

static void test_one_context_serves_three_pipelines(void) {
  if (!test_need_cuda())
    return;
#if HAVE_CUDA
  play_three_pipelines();
#endif
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/cuda-context/one-serves-three-pipelines", test_one_context_serves_three_pipelines);
  return g_test_run();
}
