/* Faults on a real GPU. Run this alone: it takes all of the device's memory. */
#include "elements/common/cuda_context.h"
#include "kernels/cuda/driver.h"
#include "tests/driver/outcome.h"

#include <gst/cuda/gstcudaloader.h>

#define FILM "geodesiccamsrc num-buffers=%d ! geodesictrace backend=%s sky=grid ! %s ! fakesink name=sink"
#define SMALL "video/x-raw,width=64,height=36"
#define MEGABYTE ((gsize)1 << 20)

/* A kernel of the application's that faults, which spoils the context that it shares with the tracer. */
static const char trapping_module[] =
    ".version 6.3\n.target sm_75\n.address_size 64\n.entry fault() { trap; }\n";

static GstCudaContext *new_context(void) {
  g_assert_true(geo_cuda_driver(NULL) && gst_cuda_load_library());
  GstCudaContext *context = gst_cuda_context_new(0);
  g_assert_nonnull(context);
  return context;
}

/* Takes all memory but `spare`. It is freed with the context. */
static GstCudaContext *hoard(gsize spare) {
  GstCudaContext *context = new_context();
  const GeoCudaDriver *driver = geo_cuda_driver(NULL);
  CUdeviceptr spared = 0, block;
  gst_cuda_context_push(context);
  g_assert_cmpint(driver->cuMemAlloc(&spared, spare), ==, CUDA_SUCCESS);
  for (gsize size = 16384 * MEGABYTE; size >= 2 * MEGABYTE;)
    size /= driver->cuMemAlloc(&block, size) == CUDA_SUCCESS ? 1 : 2;
  driver->cuMemFree(spared);
  gst_cuda_context_pop(NULL);
  return context;
}

static void run_out_of_memory(gsize spare, const char *caps, const char *cause) {
  if (!test_need_cuda())
    return;
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(FILM, 2, "cuda", caps);
  GstCudaContext *hoarder = hoard(spare);
  g_autofree char *message = play_and_stop(pipeline);
  g_test_message("%s", message);
  assert_mentions(message, cause);
  gst_object_unref(hoarder);
  g_assert_null(play_and_stop(pipeline));
}

static void test_no_memory_for_a_context(void) {
  run_out_of_memory(MEGABYTE, SMALL, "out of memory");
}

static void test_no_memory_for_the_output(void) {
  run_out_of_memory(900 * MEGABYTE, "video/x-raw(memory:CUDAMemory),format=RGBA,width=16384,height=16384",
                    "No device memory for a frame of 16384x16384");
}

static void test_no_memory_for_the_light(void) {
  run_out_of_memory(1200 * MEGABYTE, "video/x-raw,format=NV12,width=8192,height=8192",
                    "No device memory for a frame's light");
}

static GstPadProbeReturn fault(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info, gpointer context) {
  if (GST_BUFFER_PTS(GST_PAD_PROBE_INFO_BUFFER(info)) < GST_SECOND / 10)
    return GST_PAD_PROBE_OK;
  const GeoCudaDriver *driver = geo_cuda_driver(NULL);
  CUmodule module;
  CUfunction kernel;
  gst_cuda_context_push(context);
  g_assert_cmpint(driver->cuModuleLoadData(&module, trapping_module), ==, CUDA_SUCCESS);
  g_assert_cmpint(driver->cuModuleGetFunction(&kernel, module, "fault"), ==, CUDA_SUCCESS);
  driver->cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
  gst_cuda_context_pop(NULL);
  return GST_PAD_PROBE_REMOVE;
}

/* Whether the process gets a new context afterwards is up to the driver, so the CPU may have to take over. */
static void test_a_kernel_faults_mid_stream(void) {
  if (!test_need_cuda())
    return;
  GstCudaContext *context = new_context();
  GstElement *pipeline =
      test_pipeline_new(FILM, -1, "cuda", "video/x-raw(memory:CUDAMemory),width=1920,height=1080");
  g_autoptr(GstContext) offer = gst_context_new_cuda_context(context);
  gst_element_set_context(pipeline, offer);
  g_clear_pointer(&offer, gst_context_unref);
  GstPad *pad = gst_element_get_static_pad(test_pipeline_child(pipeline, "sink"), "sink");
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, fault, context, NULL);
  gst_object_unref(pad);
  g_autofree char *message = play_and_stop(pipeline);
  g_test_message("%s", message);
  assert_mentions(message, "CUDA failed in");
  test_pipeline_free(pipeline);
  g_assert_cmpint(GST_OBJECT_REFCOUNT_VALUE(context), ==, 1);
  gst_object_unref(context);

  g_autoptr(TestPipeline) next = test_pipeline_new(FILM, 2, "auto name=geodesictrace", SMALL);
  g_assert_null(play_and_stop(next));
  g_autoptr(GstStructure) stats = NULL;
  g_object_get(test_pipeline_child(next, "geodesictrace"), "stats", &stats, NULL);
  g_test_message("The next pipeline ran on %s", gst_structure_get_string(stats, "backend"));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/real-faults/no-memory-for-a-context", test_no_memory_for_a_context);
  g_test_add_func("/real-faults/no-memory-for-the-output", test_no_memory_for_the_output);
  g_test_add_func("/real-faults/no-memory-for-the-light", test_no_memory_for_the_light);
  g_test_add_func("/real-faults/a-kernel-faults-mid-stream", test_a_kernel_faults_mid_stream);
  return g_test_run();
}
