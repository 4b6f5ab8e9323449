/* geodesic:// in the players that applications use. */
#include "tests/support/pipeline.h"

#include <string.h>

#define SCENE "spin=0.9&disk=thick&sky=grid&quality=draft&turn-rate=90&duration=1"
#define URI "geodesic://?" SCENE "&width=16&height=8&framerate=10"
#define FRAMES 10
#define FRAME_TIME (GST_SECOND / 10)
#define VIDEO "video/x-raw,format=NV12"

static GPtrArray *pull_all(GstAppSink *sink) {
  GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);
  for (GstSample *sample; (sample = gst_app_sink_try_pull_sample(sink, TEST_TIMEOUT));
       gst_sample_unref(sample))
    g_ptr_array_add(samples, gst_sample_copy(sample));
  g_assert_true(gst_app_sink_is_eos(sink));
  return samples;
}

static GPtrArray *play(GstElement *pipeline) {
  test_pipeline_set_state(pipeline, GST_STATE_PLAYING);
  return pull_all(GST_APP_SINK(test_pipeline_child(pipeline, "sink")));
}

static GPtrArray *render(const char *camera, const char *tracer) {
  g_autoptr(TestPipeline) pipeline = test_pipeline_new("geodesiccamsrc %s ! geodesictrace %s ! " VIDEO
                                                       ",width=16,height=8,framerate=10/1 ! " TEST_SINK,
                                                       camera, tracer);
  return play(pipeline);
}

static void assert_frames(const GPtrArray *frames, const GPtrArray *expected, guint first) {
  g_assert_cmpuint(frames->len, ==, expected->len - first);
  for (guint i = 0; i < frames->len; i++)
    g_assert_true(test_samples_equal(frames->pdata[i], expected->pdata[first + i]));
}

static void test_player_seeks_to_the_frames_of_a_pipeline(gconstpointer name) {
  g_autoptr(GPtrArray) expected =
      render("spin=0.9 turn-rate=90 duration=1", "disk=thick sky=grid quality=draft");
  g_assert_cmpuint(expected->len, ==, FRAMES);
  g_assert_false(test_samples_equal(expected->pdata[0], expected->pdata[1]));
  g_autoptr(GstElement) sink = gst_object_ref_sink(gst_parse_launch(TEST_SINK " caps=" VIDEO, NULL));
  const gboolean is_playbin = g_str_has_prefix(name, "playbin");
  g_autoptr(TestPipeline) player =
      test_pipeline_new(is_playbin ? "%s uri=%s flags=video+native-video" : "%s uri=%s ! queue name=tail",
                        (const char *)name, URI);
  if (is_playbin) {
    g_object_set(player, "video-sink", sink, NULL);
  } else {
    gst_bin_add(GST_BIN(player), sink);
    gst_element_link(test_pipeline_child(player, "tail"), sink);
  }
  test_pipeline_set_state(player, GST_STATE_PAUSED);
  gint64 duration;
  g_assert_true(gst_element_query_duration(player, GST_FORMAT_TIME, &duration));
  g_assert_cmpint(duration, ==, GST_SECOND);

  /* To a frame's start, into the middle of one, and back to the beginning. */
  static const GstClockTime times[] = {7 * FRAME_TIME, 3 * FRAME_TIME + FRAME_TIME / 2, 0};
  test_pipeline_set_state(player, GST_STATE_PLAYING);
  g_autoptr(GPtrArray) whole = pull_all(GST_APP_SINK(sink));
  assert_frames(whole, expected, 0);
  for (guint i = 0; i < G_N_ELEMENTS(times); i++) {
    g_assert_true(gst_element_seek_simple(player, GST_FORMAT_TIME,
                                          GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, (gint64)times[i]));
    g_assert_cmpint(gst_element_get_state(player, NULL, NULL, TEST_TIMEOUT), ==, GST_STATE_CHANGE_SUCCESS);
    g_autoptr(GPtrArray) rest = pull_all(GST_APP_SINK(sink));
    assert_frames(rest, expected, times[i] / FRAME_TIME);
    g_assert_cmpuint(test_sample_time(rest->pdata[1]), ==, (times[i] / FRAME_TIME + 1) * FRAME_TIME);
  }
}

static void test_preset_comes_first_and_a_new_uri_starts_afresh(void) {
  g_autoptr(GPtrArray) expected =
      render("num-buffers=2", "disk-surface=marked beaming=0 auto-exposure=0 bloom=0 tone-map=filmic "
                              "disk-outer=12 sky=none dither=false");
  g_autoptr(TestPipeline) pipeline =
      test_pipeline_new("geodesicsrc name=source uri=" URI " ! " VIDEO " ! " TEST_SINK);
  g_ptr_array_unref(play(pipeline));
  GstURIHandler *source = GST_URI_HANDLER(test_pipeline_child(pipeline, "source"));
  const char *uri = "GEODESIC:///?sky=N%6fne&disk_outer=1.2e+1&preset=teaching&dither=off&&num-buffers=2&"
                    "width=16&height=8&framerate=20/2&";
  g_autoptr(GError) error = NULL;
  g_assert_false(gst_uri_handler_set_uri(source, uri, &error));
  g_assert_error(error, GST_URI_ERROR, GST_URI_ERROR_BAD_STATE);
  test_pipeline_set_state(pipeline, GST_STATE_NULL);
  g_assert_true(gst_uri_handler_set_uri(source, uri, NULL));
  g_autoptr(GPtrArray) frames = play(pipeline);
  assert_frames(frames, expected, 0);
}

static GstElement *open_query(const char *query, GError **error) {
  g_autofree char *uri = g_strconcat("geodesic://", query, NULL);
  GstElement *source = gst_element_make_from_uri(GST_URI_SRC, uri, NULL, error);
  return source ? gst_object_ref_sink(source) : NULL;
}

static void test_caps_are_fixed_and_in_system_memory(void) {
  static const char *const cases[][2] = {
      {"", "width=1280,height=720,framerate=30/1"},
      {"?width=1920&framerate=30000/1001", "width=1920,height=1080,framerate=30000/1001"},
      {"?height=480&framerate=12.5", "width=854,height=480,framerate=25/2"},
      {"?width=1", "width=1,height=1,framerate=30/1"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GstElement) source = open_query(cases[i][0], NULL);
    g_autofree char *text = g_strconcat("video/x-raw,", cases[i][1], NULL);
    g_autoptr(GstCaps) caps = gst_pad_query_caps(source->srcpads->data, NULL),
                       expected = gst_caps_from_string(text);
    g_assert_false(gst_caps_is_empty(caps));
    g_assert_true(gst_caps_is_subset(caps, expected));
  }
}

static void assert_refused(const char *query, const char *cause) {
  g_autoptr(GError) error = NULL;
  g_assert_null(open_query(query, &error));
  g_assert_error(error, GST_URI_ERROR, GST_URI_ERROR_BAD_URI);
  if (!strstr(error->message, cause))
    g_error("\"%s\" lacks \"%s\"", error->message, cause);
}

static void test_refusals_name_their_cause(void) {
  static const char *const cases[][2] = {
      {"?spinn=0.9", "unknown name \"spinn\"; did you mean \"spin\"?"},
      {"?parent=x", "unknown name \"parent\""},
      {"?=1", "unknown name \"\""},
      {"?disk-outer=9&disk%5Fouter=9", "\"disk-outer\" is given twice"},
      {"?spin", "\"spin\" has no value"},
      {"?spin=", "spin: \"\" is not a number"},
      {"?spin=0,9", "spin: \"0,9\" is not a number"},
      {"?spin=nan", "spin: \"nan\" is not a number"},
      {"?spin=0.9%20!%20fakesink", "is not a number"},
      {"?exposure=65", "exposure=65 is outside its valid range"},
      {"?seed=1.5", "seed: \"1.5\" is not a whole number"},
      {"?disk=fat", "disk: \"fat\" is not one of: thin"},
      {"?dither=2", "dither: \"2\" is not one of"},
      {"?planes=all-of-them", "planes: \"all-of-them\""},
      {"?preset=../x", "preset: \"../x\" is not one of: "},
      {"?spin=0.9&charge=0.9", "leave no horizon"},
      {"?spin=%zz", "\"spin=%zz\" is badly escaped"},
      {"?spin=0.9%", "badly escaped"},
      {"?spin=0%001", "badly escaped"},
      {"?disk=%ff", "badly escaped"},
      {"spin=0.9", "\"spin=0.9\" is no part of the query"},
      {"?spin=0.9#t=1", "\"#t=1\" is no part of the query"},
      {"?width=0", "width=0 is outside"},
      {"?height=16384", "height=16384 is outside"},
      {"?width=8192", "width * height is 37748736, past a URI's limit"},
      {"?batch=10", "batch is 9216000, past"},
      {"?samples=256", "samples is 235929600, past"},
      {"?threads=65", "threads is 65, past"},
      {"?max-launch-time=1000", "max-launch-time is 1000, past"},
      {"?framerate=1000", "framerate=1000 is outside"},
      {"?framerate=1/0", "framerate=inf is outside"},
      {"?framerate=fast", "framerate: \"fast\" is not a rate"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(cases[i][0], cases[i][1]);
  g_autofree char *endless = g_strnfill(20000, '&');
  assert_refused(endless, "longer than the limit");
}

static void test_each_property_is_taken_unless_it_is_text(gconstpointer name) {
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(name, NULL));
  g_autoptr(GString) defaults = g_string_new("?");
  guint count;
  g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);
  for (GParamSpec **spec = specs; spec < specs + count; spec++) {
    if ((*spec)->value_type == G_TYPE_STRING) {
      g_autofree char *query = g_strdup_printf("?%s=a.png", (*spec)->name);
      assert_refused(query, (*spec)->owner_type == GST_TYPE_OBJECT ? "unknown name" : "names no files");
    } else if ((*spec)->flags & (GST_PARAM_MUTABLE_READY | GST_PARAM_MUTABLE_PLAYING)) {
      g_autofree char *text = gst_value_serialize(g_param_spec_get_default_value(*spec));
      g_string_append_printf(defaults, "%s=%s&", (*spec)->name, text);
    }
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) source = open_query(defaults->str, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(defaults->len, >, 500);
}

int main(int argc, char **argv) {
  static const char *const players[] = {"playbin", "playbin3", "uridecodebin", "uridecodebin3"};
  test_init(&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS(players); i++) {
    g_autofree char *path = g_strconcat("/uri/players/", players[i], NULL);
    g_test_add_data_func(path, players[i], test_player_seeks_to_the_frames_of_a_pipeline);
  }
  g_test_add_func("/uri/preset-and-new-uri", test_preset_comes_first_and_a_new_uri_starts_afresh);
  g_test_add_func("/uri/caps", test_caps_are_fixed_and_in_system_memory);
  g_test_add_func("/uri/refusals", test_refusals_name_their_cause);
  g_test_add_data_func("/uri/properties/camera", "geodesiccamsrc",
                       test_each_property_is_taken_unless_it_is_text);
  g_test_add_data_func("/uri/properties/tracer", "geodesictrace",
                       test_each_property_is_taken_unless_it_is_text);
  return g_test_run();
}
