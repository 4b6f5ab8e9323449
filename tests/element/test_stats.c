/* What the tracer says of its work, and by that what crosses PCIe. */
#include "tests/support/pipeline.h"

#define WIDTH 64
#define HEIGHT 36
#define DEVICE_VIDEO "video/x-raw(memory:CUDAMemory),format=NV12,width=1920,height=1080"
#define FULL_HD_BYTES (1920 * 1080 * 3 / 2)
/* Room for a frame's description and its counters: a hundredth of its pixels. */
#define FEW_BYTES (FULL_HD_BYTES / 100)

static const char *const counters[] = {
    "frames",          "rays",          "steps",       "unresolved-rays",   "sky-time",
    "bytes-to-device", "trace-time",    "refine-time", "bytes-from-device", "bloom-time",
    "develop-time",    "download-time", "launches"};

static guint64 count_of(const GstStructure *stats, const char *field) {
  guint64 count = 0;
  if (!gst_structure_get_uint64(stats, field, &count))
    g_error("No %s in %s", field, gst_structure_to_string(stats));
  return count;
}

/* Plays to the end, and returns the messages of the element named "tracer". */
static GPtrArray *reports_of(GstElement *pipeline) {
  GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)gst_structure_free);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
        bus, TEST_TIMEOUT, GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    g_assert_nonnull(message);
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
      g_error("%s", gst_structure_to_string(gst_message_get_structure(message)));
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
      return reports;
    if (gst_message_has_name(message, "geodesic-stats") &&
        g_str_equal(GST_MESSAGE_SRC_NAME(message), "tracer"))
      g_ptr_array_add(reports, gst_structure_copy(gst_message_get_structure(message)));
  }
}

static GstElement *small_film(const char *backend, const char *tracer) {
  return test_pipeline_new(
      "geodesiccamsrc num-buffers=5 ! geodesictrace name=tracer backend=%s sky=grid %s ! "
      "video/x-raw,width=%d,height=%d,framerate=10/1 ! fakesink",
      backend, tracer, WIDTH, HEIGHT);
}

static void test_nothing_is_posted_unless_asked(const char *backend) {
  g_autoptr(TestPipeline) pipeline = small_film(backend, "quality=draft");
  g_autoptr(GPtrArray) reports = reports_of(pipeline);
  g_assert_cmpuint(reports->len, ==, 0);
}

static void test_draft_is_one_ray_a_pixel(const char *backend) {
  g_autoptr(TestPipeline) pipeline = small_film(backend, "post-stats=true quality=draft auto-exposure=0");
  g_autoptr(GPtrArray) reports = reports_of(pipeline);
  g_assert_cmpuint(reports->len, ==, 5);
  for (guint i = 0; i < reports->len; i++) {
    const GstStructure *report = reports->pdata[i];
    g_assert_cmpuint(count_of(report, "timestamp"), ==, i * GST_SECOND / 10);
    g_assert_cmpuint(count_of(report, "frames"), ==, 1);
    g_assert_cmpuint(count_of(report, "rays"), ==, (guint64)WIDTH * HEIGHT);
    g_assert_cmpuint(count_of(report, "steps"), >, count_of(report, "rays"));
    g_assert_cmpuint(count_of(report, "unresolved-rays"), ==, 0);
    g_assert_cmpuint(count_of(report, "trace-time"), >, 0);
    g_assert_cmpuint(count_of(report, "bloom-time") + count_of(report, "refine-time"), ==, 0);
    g_assert_cmpuint(count_of(report, "launches"), ==, g_str_equal(backend, "cuda"));
    g_assert_cmpuint(count_of(report, "longest-launch") > 0, ==, g_str_equal(backend, "cuda"));
    g_assert_cmpstr(gst_structure_get_string(report, "quality"), ==, "draft");
    g_assert_cmpstr(gst_structure_get_string(report, "backend"), ==, backend);
    if (g_str_equal(backend, "cpu"))
      g_assert_cmpuint(count_of(report, "bytes-to-device") + count_of(report, "bytes-from-device"), ==, 0);
  }
}

static GstStructure *checked_totals(const char *backend, const char *tracer) {
  g_autoptr(TestPipeline) pipeline = small_film(backend, tracer);
  g_autoptr(GPtrArray) reports = reports_of(pipeline);
  GstStructure *totals = NULL;
  g_object_get(test_pipeline_child(pipeline, "tracer"), "stats", &totals, NULL);
  for (guint field = 0; field < G_N_ELEMENTS(counters); field++) {
    guint64 sum = 0;
    for (guint i = 0; i < reports->len; i++)
      sum += count_of(reports->pdata[i], counters[field]);
    g_assert_cmpuint(count_of(totals, counters[field]), ==, sum);
  }
  g_assert_cmpuint(count_of(totals, "frames"), ==, 5);
  return totals;
}

static void test_the_property_sums_the_messages(const char *backend) {
  g_autoptr(GstStructure) single = checked_totals(backend, "post-stats=true");
  g_autoptr(GstStructure) batched = checked_totals(backend, "post-stats=true batch=3");
  g_assert_cmpuint(count_of(single, "rays"), >, (guint64)5 * WIDTH * HEIGHT);
  g_assert_cmpuint(count_of(batched, "rays"), ==, count_of(single, "rays"));
  static const char *const stages[] = {"trace-time", "refine-time", "bloom-time", "develop-time"};
  for (guint i = 0; i < G_N_ELEMENTS(stages); i++)
    g_assert_cmpuint(count_of(single, stages[i]), >, 0);
}

/* The first frame also sends up tables and the built-in sky. */
static void expect_traffic(const char *head, const char *tail, guint64 up, guint64 down) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(
      "%s ! geodesictrace name=tracer backend=cuda post-stats=true ! %s ! fakesink", head, tail);
  g_autoptr(GPtrArray) reports = reports_of(pipeline);
  g_assert_cmpuint(reports->len, ==, 6);
  for (guint i = 1; i < reports->len; i++) {
    g_assert_cmpuint(count_of(reports->pdata[i], "bytes-to-device"), >=, up);
    g_assert_cmpuint(count_of(reports->pdata[i], "bytes-to-device"), <, up + FEW_BYTES);
    g_assert_cmpuint(count_of(reports->pdata[i], "bytes-from-device"), >=, down);
    g_assert_cmpuint(count_of(reports->pdata[i], "bytes-from-device"), <, down + FEW_BYTES);
  }
}

#define CAMERA "geodesiccamsrc num-buffers=6"
#define UNDER(sky) CAMERA " ! mux.camera " sky " ! mux.sky geodesicskymux name=mux"
#define SKY_VIDEO "videotestsrc pattern=ball ! video/x-raw,format=NV12,width=1920,height=1080"

static void test_no_pixel_crosses_pcie(void) {
  if (!test_need_cuda())
    return;
  expect_traffic(CAMERA, DEVICE_VIDEO, 0, 0);
  expect_traffic(UNDER(SKY_VIDEO " ! cudaupload ! " DEVICE_VIDEO), DEVICE_VIDEO, 0, 0);
  expect_traffic(UNDER("geodesiccamsrc projection=equirectangular ! geodesictrace quality=draft"),
                 DEVICE_VIDEO, 0, 0);
}

static void test_pixels_that_cross_are_counted(void) {
  if (!test_need_cuda())
    return;
  expect_traffic(CAMERA, "video/x-raw,format=NV12,width=1920,height=1080", 0, FULL_HD_BYTES);
  expect_traffic(UNDER(SKY_VIDEO), DEVICE_VIDEO, FULL_HD_BYTES, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/stats/only-on-request", test_nothing_is_posted_unless_asked);
  test_add_for_backends("/stats/draft", test_draft_is_one_ray_a_pixel);
  test_add_for_backends("/stats/totals", test_the_property_sums_the_messages);
  g_test_add_func("/stats/no-pixel-crosses-pcie", test_no_pixel_crosses_pcie);
  g_test_add_func("/stats/pixels-that-cross-are-counted", test_pixels_that_cross_are_counted);
  return g_test_run();
}
