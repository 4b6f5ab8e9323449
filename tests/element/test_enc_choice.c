/* How geodesicenc chooses and drives NVENC, with stand-ins that have the real elements' names, caps and
 * properties. They encode nothing. */
#include "tests/support/pipeline.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#define DEVICE "video/x-raw(memory:CUDAMemory)"
#define LIMITS ", width = (int) [ 160, 4096 ], height = (int) [ 64, 4096 ]"
#define NVENC_INPUT(formats) DEVICE ", format = " formats LIMITS "; video/x-raw, format = " formats LIMITS
#define FRAME ", width = 320, height = 180, framerate = 30/1"

typedef enum { WORKS, DOES_NOT_START, REFUSES, DOWNLOADS } Behaviour;

typedef struct {
  const char *name, *input, *output;
  gboolean renamed; /* has the properties of GStreamer 1.26 */
} Model;

static const Model models[] = {
    {"nvcudah264enc", NVENC_INPUT("{ NV12, Y444 }"), "video/x-h264"},
    {"nvcudah264device1enc", NVENC_INPUT("{ NV12, Y444 }"), "video/x-h264"},
    {"nvcudah265enc", NVENC_INPUT("{ NV12, P010_10LE, Y444 }"), "video/x-h265"},
    {"nvh264enc", NVENC_INPUT("{ NV12, Y444, RGBA }"), "video/x-h264", TRUE},
    {"nvh265enc", NVENC_INPUT("{ NV12, P010_10LE, Y444, RGBA }"), "video/x-h265", TRUE},
    {"nvav1enc", NVENC_INPUT("{ NV12, P010_10LE, RGBA }"), "video/x-av1", TRUE},
    {"nvjpegenc", NVENC_INPUT("{ NV12, I420, Y42B, Y444 }"), "image/jpeg"},
    {"cudadownload", DEVICE, "video/x-raw"},
};

/* What the stand-ins are to do, and what they were given. */
static struct {
  Behaviour behaviour;
  GstStructure *properties;
  GstCaps *caps;
  gconstpointer frame;
  int downloads;
} bench;

static Behaviour behaviour_of(gpointer element) {
  return g_str_equal(G_OBJECT_TYPE_NAME(element), "cudadownload") ? DOWNLOADS : bench.behaviour;
}

static gboolean stand_in_event(GstPad *pad, GstObject *element, GstEvent *given) {
  if (GST_EVENT_TYPE(given) != GST_EVENT_CAPS)
    return gst_pad_event_default(pad, element, given);
  g_autoptr(GstEvent) event = given;
  GstCaps *caps;
  gst_event_parse_caps(event, &caps);
  if (behaviour_of(element) == REFUSES) {
    GST_ELEMENT_ERROR(element, STREAM, ENCODE, ("Selected preset not supported"), (NULL));
    return FALSE;
  }
  if (behaviour_of(element) != DOWNLOADS)
    return gst_caps_replace(&bench.caps, caps), TRUE;
  g_autoptr(GstCaps) on_host = gst_caps_new_full(gst_structure_copy(gst_caps_get_structure(caps, 0)), NULL);
  return gst_pad_push_event(GST_ELEMENT(element)->srcpads->data, gst_event_new_caps(on_host));
}

static GstFlowReturn stand_in_chain(G_GNUC_UNUSED GstPad *pad, GstObject *element, GstBuffer *buffer) {
  if (behaviour_of(element) == DOWNLOADS)
    return bench.downloads++, gst_pad_push(GST_ELEMENT(element)->srcpads->data, buffer);
  bench.frame = buffer;
  gst_buffer_unref(buffer);
  return GST_FLOW_OK;
}

static GstStateChangeReturn stand_in_change_state(GstElement *element, GstStateChange transition) {
  if (transition == GST_STATE_CHANGE_NULL_TO_READY && behaviour_of(element) == DOES_NOT_START)
    return GST_STATE_CHANGE_FAILURE;
  return GST_ELEMENT_CLASS(g_type_class_peek(GST_TYPE_ELEMENT))->change_state(element, transition);
}

static void stand_in_set(G_GNUC_UNUSED GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         GParamSpec *spec) {
  if (G_VALUE_HOLDS_ENUM(value))
    gst_structure_set(
        bench.properties, spec->name, G_TYPE_STRING,
        g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, g_value_get_enum(value))->value_nick, NULL);
  else
    gst_structure_set_value(bench.properties, spec->name, value);
}

static GParamSpec *choice(const Model *model, const char *name, const char *nicks) {
  g_auto(GStrv) words = g_strsplit(nicks, " ", 0);
  static GEnumValue store[256];
  static guint used;
  const GEnumValue *values = &store[used];
  for (int i = 0; words[i]; i++)
    store[used++] = (GEnumValue){i, g_intern_string(words[i]), g_intern_string(words[i])};
  used++;
  g_autofree char *type = g_strconcat(model->name, "-", name, NULL);
  return g_param_spec_enum(name, NULL, NULL, g_enum_register_static(type, values), 0, G_PARAM_WRITABLE);
}

static GParamSpec *number(const char *name) {
  return g_param_spec_int(name, NULL, NULL, 0, G_MAXINT, 0, G_PARAM_WRITABLE);
}

static void stand_in_class_init(gpointer klass, gpointer data) {
  const Model *model = data;
  g_autoptr(GstCaps) input = gst_caps_from_string(model->input), output = gst_caps_from_string(model->output);
  gst_element_class_add_pad_template(klass,
                                     gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, input));
  gst_element_class_add_pad_template(klass, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, output));
  gst_element_class_set_static_metadata(klass, "Stand-in", "Testing", "Stands in for an NVIDIA element",
                                        "Tests");
  GST_ELEMENT_CLASS(klass)->change_state = stand_in_change_state;
  G_OBJECT_CLASS(klass)->set_property = stand_in_set;
  const gboolean renamed = model->renamed;
  GParamSpec *specs[] = {
      NULL,
      number("bitrate"),
      number("gop-size"),
      number(renamed ? "qp-const-p" : "qp-p"),
      g_param_spec_boolean(renamed ? "zerolatency" : "zero-reorder-delay", NULL, NULL, FALSE,
                           G_PARAM_WRITABLE),
      choice(model, renamed ? "rc-mode" : "rate-control",
             renamed ? "default constqp cbr vbr" : "vbr cqp cbr"),
      choice(model, "preset", renamed ? "default hq low-latency-hq p3 p4 p5" : "default hq low-latency-hq"),
  };
  g_object_class_install_properties(klass, G_N_ELEMENTS(specs), specs);
}

static void stand_in_init(GTypeInstance *instance, gpointer klass) {
  GstPad *sink = gst_pad_new_from_template(gst_element_class_get_pad_template(klass, "sink"), "sink");
  gst_pad_set_event_function(sink, stand_in_event);
  gst_pad_set_chain_function(sink, stand_in_chain);
  gst_element_add_pad((GstElement *)instance, sink);
  gst_element_add_pad((GstElement *)instance,
                      gst_pad_new_from_template(gst_element_class_get_pad_template(klass, "src"), "src"));
}

static void uninstall(const char *name) {
  g_autoptr(GstPluginFeature) feature = gst_registry_lookup_feature(gst_registry_get(), name);
  if (feature)
    gst_registry_remove_feature(gst_registry_get(), feature);
}

/* Leaves the named stand-ins, and cudadownload's, as the only NVIDIA elements. */
static void install(const char *names, Behaviour behaviour) {
  for (const Model *model = models; model < models + G_N_ELEMENTS(models); model++) {
    uninstall(model->name);
    const GTypeInfo info = {.class_size = sizeof(GstElementClass),
                            .class_init = stand_in_class_init,
                            .class_data = model,
                            .instance_size = sizeof(GstElement),
                            .instance_init = stand_in_init};
    if (!g_type_from_name(model->name))
      g_type_register_static(GST_TYPE_ELEMENT, model->name, &info, 0);
    if (strstr(names, model->name) || g_str_equal(model->name, "cudadownload"))
      g_assert_true(gst_element_register(NULL, model->name, GST_RANK_NONE, g_type_from_name(model->name)));
  }
  gst_clear_structure(&bench.properties);
  gst_clear_caps(&bench.caps);
  bench = (__typeof__(bench)){behaviour, gst_structure_new_empty("set")};
}

/* Unread messages would keep the element alive, and it them. */
static void stop(GstHarness *harness) {
  gst_bus_set_flushing(GST_ELEMENT_BUS(harness->element), TRUE);
  gst_harness_teardown(harness);
}

typedef GstHarness Harness;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harness, stop)

static GstHarness *start(const char *description, const char *downstream) {
  g_autoptr(GstElement) encoder = gst_object_ref_sink(gst_parse_launch(description, NULL));
  g_autoptr(GstBus) bus = gst_bus_new();
  gst_element_set_bus(encoder, bus);
  GstHarness *harness = gst_harness_new_with_element(encoder, "sink", "src");
  gst_harness_set_sink_caps_str(harness, downstream);
  return harness;
}

/* Returns whether a stand-in encoder was given the very buffer that went in. */
static gboolean push(GstHarness *harness, const char *video, GstFlowReturn expected) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(video);
  GstVideoInfo info;
  g_assert_true(gst_video_info_from_caps(&info, caps));
  gst_harness_set_src_caps(harness, gst_caps_ref(caps));
  g_autoptr(GstBuffer) frame = gst_buffer_new_wrapped(g_malloc0(info.size), info.size);
  GST_BUFFER_PTS(frame) = 0;
  g_assert_cmpint(gst_harness_push(harness, gst_buffer_ref(frame)), ==, expected);
  return bench.frame == frame;
}

static void assert_chose(GstHarness *harness, const char *name, int downloads) {
  g_autofree char *active = NULL;
  g_object_get(harness->element, "active-encoder", &active, NULL);
  g_assert_cmpstr(active, ==, name);
  g_assert_cmpint(bench.downloads, ==, downloads);
}

static void assert_first_message(GstHarness *harness, GstMessageType type, const char *pattern) {
  g_autoptr(GstMessage) message =
      gst_bus_pop_filtered(GST_ELEMENT_BUS(harness->element), GST_MESSAGE_INFO | GST_MESSAGE_ERROR);
  g_assert_cmpint(GST_MESSAGE_TYPE(message), ==, type);
  g_autoptr(GError) text = NULL;
  gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &text, NULL);
  if (!g_pattern_match_simple(pattern, text->message))
    g_assert_cmpstr(text->message, ==, pattern);
}

static void test_nvenc_gets_device_memory_under_every_name(void) {
  static const struct {
    const char *installed, *downstream, *chosen, *format;
  } cases[] = {
      {"nvcudah264enc nvh264enc", "ANY", "nvcudah264enc", "NV12"},
      {"nvh264enc nvh265enc", "video/x-h265; video/x-h264", "nvh264enc", "NV12"},
      {"nvcudah265enc nvh265enc", "video/x-h265", "nvcudah265enc", "NV12"},
      {"nvh265enc", "video/x-h265, profile = main-10", "nvh265enc", "P010_10LE"},
      {"nvav1enc", "video/x-av1", "nvav1enc", "NV12"},
      {"nvjpegenc", "image/jpeg", "nvjpegenc", "I420"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    install(cases[i].installed, WORKS);
    g_autoptr(Harness) harness = start("geodesicenc", cases[i].downstream);
    g_autoptr(GstCaps) best = gst_caps_fixate(gst_pad_peer_query_caps(harness->srcpad, NULL));
    if (g_str_equal(cases[i].downstream, "image/jpeg")) /* as the tracer is asked */
      gst_caps_set_simple(best, "colorimetry", G_TYPE_STRING, "1:4:7:1", NULL);
    g_autofree char *text = gst_caps_to_string(best), *video = g_strconcat(text, FRAME, NULL);
    g_assert_true(g_str_has_prefix(video, DEVICE));
    g_assert_true(push(harness, video, GST_FLOW_OK));
    assert_chose(harness, cases[i].chosen, 0);
    g_assert_cmpstr(gst_structure_get_string(gst_caps_get_structure(bench.caps, 0), "format"), ==,
                    cases[i].format);
    g_assert_true(gst_caps_features_contains(gst_caps_get_features(bench.caps, 0), "memory:CUDAMemory"));
    assert_first_message(harness, GST_MESSAGE_INFO, "Encoding * with nv*enc, from * in CUDAMemory.");
  }
}

static void test_settings_reach_old_and_new_properties(void) {
  static const char *const streaming = "geodesicenc bitrate=9000 keyframe-interval=7 low-latency=true";
  const char *const cases[][3] = {
      {"nvcudah264enc", "geodesicenc",
       "set, preset=hq, gop-size=60, rate-control=cqp, qp-p=17, zero-reorder-delay=false"},
      {"nvh264enc", "geodesicenc",
       "set, preset=p5, gop-size=60, rc-mode=constqp, qp-const-p=17, zerolatency=false"},
      {"nvcudah264enc", streaming,
       "set, preset=low-latency-hq, gop-size=7, rate-control=cbr, bitrate=9000, zero-reorder-delay=true"},
      {"nvh264enc", streaming, "set, preset=p3, gop-size=7, rc-mode=cbr, bitrate=9000, zerolatency=true"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    install(cases[i][0], WORKS);
    g_autoptr(Harness) harness = start(cases[i][1], "ANY");
    push(harness, DEVICE ", format = NV12" FRAME, GST_FLOW_OK);
    g_autoptr(GstStructure) expected = gst_structure_from_string(cases[i][2], NULL);
    g_autofree char *set = gst_structure_to_string(bench.properties);
    if (!gst_structure_is_equal(bench.properties, expected))
      g_assert_cmpstr(set, ==, cases[i][2]);
  }
}

static void test_software_takes_over_after_one_download(void) {
  static const struct {
    const char *installed;
    Behaviour behaviour;
    const char *video, *notice;
  } cases[] = {
      {"", WORKS, DEVICE ", format = NV12" FRAME, "*x264enc, from NV12 downloaded from the GPU."},
      {"nvh264enc", DOES_NOT_START, DEVICE ", format = NV12" FRAME, "* nvh264enc did not start."},
      {"nvh264enc", REFUSES, DEVICE ", format = NV12" FRAME, "* nvh264enc refused *preset not supported*"},
      {"nvh264enc", WORKS, DEVICE ", format = P010_10LE" FRAME, "*I420_10LE*nvh264enc does not take 10-bit*"},
      {"nvh264enc", WORKS, DEVICE ", format = NV12, width = 64, height = 64, framerate = 30/1", "*160x64."},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    install(cases[i].installed, cases[i].behaviour);
    g_autoptr(Harness) harness = start("geodesicenc low-latency=true", "video/x-h264");
    push(harness, cases[i].video, GST_FLOW_OK);
    assert_chose(harness, "x264enc", 1);
    assert_first_message(harness, GST_MESSAGE_INFO, cases[i].notice);
    g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 1);
  }
}

static void test_download_needs_no_cudadownload(void) {
  install("", WORKS);
  uninstall("cudadownload");
  g_autoptr(Harness) harness = start("geodesicenc low-latency=true", "ANY");
  push(harness, DEVICE ", format = NV12" FRAME, GST_FLOW_OK);
  assert_first_message(harness, GST_MESSAGE_INFO, "*x264enc, from NV12 downloaded from the GPU.");
  g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 1);
}

static void test_nvenc_is_not_given_rgb(void) {
  install("nvh264enc", WORKS);
  g_autoptr(Harness) harness = start("geodesicenc", "ANY");
  push(harness, DEVICE ", format = RGBA" FRAME, GST_FLOW_OK);
  assert_chose(harness, "nvh264enc", 1);
  g_autoptr(GstCaps) expected = gst_caps_from_string("video/x-raw, format = NV12, colorimetry = 2:3:7:1");
  g_assert_true(gst_caps_is_subset(bench.caps, expected));
}

static GstPadProbeReturn answer_second_gpu(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
                                           G_GNUC_UNUSED gpointer data) {
  if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) != GST_QUERY_CONTEXT)
    return GST_PAD_PROBE_OK;
  g_autoptr(GstContext) context = gst_context_new("gst.cuda.context", TRUE);
  gst_structure_set(gst_context_writable_structure(context), "cuda-device-id", G_TYPE_UINT, 1, NULL);
  gst_query_set_context(GST_PAD_PROBE_INFO_QUERY(info), context);
  return GST_PAD_PROBE_HANDLED;
}

static void test_encoder_is_on_the_frames_gpu(void) {
  install("nvcudah264enc nvcudah264device1enc", WORKS);
  g_autoptr(Harness) harness = start("geodesicenc", "ANY");
  gst_pad_add_probe(harness->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answer_second_gpu, NULL, NULL);
  push(harness, DEVICE ", format = NV12" FRAME, GST_FLOW_OK);
  assert_chose(harness, "nvcudah264device1enc", 0);
}

static void test_missing_encoder_is_named_with_its_package(void) {
  install("", WORKS);
  uninstall("x265enc");
  g_autoptr(Harness) harness = start("geodesicenc", "video/x-h265");
  push(harness, "video/x-raw, format = I420" FRAME, GST_FLOW_NOT_NEGOTIATED);
  assert_first_message(harness, GST_MESSAGE_ERROR, "No encoder makes H.265*x265enc is missing*plugins-bad.");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/enc/nvenc-gets-device-memory", test_nvenc_gets_device_memory_under_every_name);
  g_test_add_func("/enc/settings-reach-old-and-new-properties", test_settings_reach_old_and_new_properties);
  g_test_add_func("/enc/software-takes-over-after-one-download", test_software_takes_over_after_one_download);
  g_test_add_func("/enc/download-needs-no-cudadownload", test_download_needs_no_cudadownload);
  g_test_add_func("/enc/nvenc-is-not-given-rgb", test_nvenc_is_not_given_rgb);
  g_test_add_func("/enc/encoder-is-on-the-frames-gpu", test_encoder_is_on_the_frames_gpu);
  g_test_add_func("/enc/missing-encoder-is-named", test_missing_encoder_is_named_with_its_package);
  const int status = g_test_run();
  gst_clear_caps(&bench.caps);
  return status;
}
