/* Threads seek, set properties, ask questions and change the state, all at once. Nothing fails or hangs, and
 * every frame is one that a calm pipeline makes for that time. `-m thorough` makes the storm last longer. */
#include "tests/support/files.h"
#include "tests/support/pipeline.h"

#include <gst/base/gstbasetransform.h>

#define STARTS 5000
#define FRAMES 6
#define PERIOD ((gint64)GST_SECOND / 10)
#define RESTARTS (g_test_thorough() ? 1000 : 8)
/* Between restarts come this many frames, or where they are slow, as many as a second brings. */
#define FRAMES_A_RESTART 40
#define CAMERA "geodesiccamsrc name=camera turn-rate=40 duration=0.6"
#define SMALL "video/x-raw,format=I420,width=16,height=16,framerate=10/1"
#define LARGE "video/x-raw,format=NV12,width=32,height=18,framerate=10/1"

/* Each takes one of two values, which makes a picture of its own. */
static const struct {
  const char *element, *property, *values[2];
} knobs[] = {
    {"camera", "yaw", {"0", "10"}},
    {"tracer", "quality", {"draft", "normal"}},
    /* A change of preference, as a window's: a capsfilter that turns against caps on their way fails. */
    {"filter", "caps", {SMALL "; " LARGE, LARGE "; " SMALL}},
};
#define KNOBS G_N_ELEMENTS(knobs)
#define LOOKS (1 << KNOBS)

typedef struct {
  GstElement *pipeline;
  gboolean reverses;
  GHashTable *calm_frames; /* "time checksum"; only read once `learning` is over */
  /* Atomic. */
  gboolean learning, raging, stopping;
  int frames;
} Storm;

static GstPadProbeReturn judge_frame(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info, gpointer data) {
  Storm *storm = data;
  GstMapInfo map;
  g_assert_true(gst_buffer_map(info->data, &map, GST_MAP_READ));
  g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_MD5, map.data, map.size);
  gst_buffer_unmap(info->data, &map);
  g_autofree char *frame = g_strdup_printf("%" G_GUINT64_FORMAT " %s", GST_BUFFER_PTS(info->data), checksum);
  if (g_atomic_int_get(&storm->learning))
    g_hash_table_add(storm->calm_frames, g_steal_pointer(&frame));
  else if (!g_hash_table_contains(storm->calm_frames, frame))
    g_error("No settings give this frame: %s", frame);
  g_atomic_int_inc(&storm->frames);
  return GST_PAD_PROBE_OK;
}

/* GStreamer stops a filter's pads in turn, and makes a flow error of a segment that comes in between. An
 * element with a real error posts that first. */
static gboolean is_caused_by_stopping(Storm *storm, GstMessage *message) {
  const GstStructure *details;
  int flow = GST_FLOW_OK;
  gst_message_parse_error_details(message, &details);
  return g_atomic_int_get(&storm->stopping) && details &&
         gst_structure_get_int(details, "flow-return", &flow) && flow == GST_FLOW_ERROR;
}

static GstBusSyncReply allow_no_error(G_GNUC_UNUSED GstBus *bus, GstMessage *message, gpointer storm) {
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR && !is_caused_by_stopping(storm, message))
    test_fail_with_message(message);
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
    return GST_BUS_PASS;
  gst_message_unref(message);
  return GST_BUS_DROP;
}

static void turn(const Storm *storm, guint knob, guint value) {
  gst_util_set_object_arg(G_OBJECT(test_pipeline_child(storm->pipeline, knobs[knob].element)),
                          knobs[knob].property, knobs[knob].values[value]);
}

static gboolean seek(const Storm *storm, double rate, int first) {
  return gst_element_seek(storm->pipeline, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                          first * PERIOD, GST_SEEK_TYPE_SET, FRAMES * PERIOD);
}

static void play_every_look(Storm *storm) {
  for (guint look = 0; look < LOOKS; look++) {
    test_pipeline_set_state(storm->pipeline, GST_STATE_PAUSED);
    for (guint knob = 0; knob < KNOBS; knob++)
      turn(storm, knob, look >> knob & 1);
    gst_bus_set_flushing(GST_ELEMENT_BUS(storm->pipeline), TRUE);
    gst_bus_set_flushing(GST_ELEMENT_BUS(storm->pipeline), FALSE);
    const int before = g_atomic_int_get(&storm->frames);
    g_assert_true(seek(storm, 1, 0));
    g_assert_null(test_pipeline_finish(storm->pipeline));
    g_assert_cmpint(g_atomic_int_get(&storm->frames) - before, >=, FRAMES);
  }
}

static void seek_anywhere(const Storm *storm, GRand *random) {
  seek(storm, storm->reverses && g_rand_int_range(random, 0, 4) == 0 ? -1 : 1,
       g_rand_int_range(random, 0, FRAMES));
}

static void turn_any_knob(const Storm *storm, GRand *random) {
  turn(storm, g_rand_int_range(random, 0, KNOBS), g_rand_boolean(random));
  g_object_set(test_pipeline_child(storm->pipeline, "tracer"), "batch", g_rand_int_range(random, 1, 4),
               "post-stats", g_rand_boolean(random), "far-sky-location",
               g_rand_boolean(random) ? "unread.png" : NULL, NULL);
}

static void pause_or_play(const Storm *storm, GRand *random) {
  gst_element_set_state(storm->pipeline,
                        g_rand_int_range(random, 0, 4) ? GST_STATE_PLAYING : GST_STATE_PAUSED);
}

static void ask(const Storm *storm, G_GNUC_UNUSED GRand *random) {
  gint64 time;
  gst_element_query_position(storm->pipeline, GST_FORMAT_TIME, &time);
  gst_element_query_duration(storm->pipeline, GST_FORMAT_TIME, &time);
  g_autoptr(GstQuery) latency = gst_query_new_latency();
  gst_element_query(storm->pipeline, latency);
  GstElement *tracer = test_pipeline_child(storm->pipeline, "tracer");
  gst_caps_unref(gst_pad_query_caps(tracer->srcpads->data, NULL));
  g_autoptr(GstStructure) stats = NULL;
  g_autofree char *text = NULL;
  g_object_get(tracer, "stats", &stats, "far-sky-location", &text, NULL);
}

typedef struct {
  void (*blow)(const Storm *storm, GRand *random);
  Storm *storm;
  guint32 seed;
  GThread *thread;
} Wind;

/* The longer no frame has come, the longer the lulls, so that the slowest pipeline gets one through. */
static gpointer keep_blowing(gpointer data) {
  const Wind *wind = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(wind->seed);
  gint64 last_frame = 0;
  for (int seen = -1; g_atomic_int_get(&wind->storm->raging);) {
    wind->blow(wind->storm, random);
    const int frames = g_atomic_int_get(&wind->storm->frames);
    if (frames != seen)
      seen = frames, last_frame = g_get_monotonic_time();
    g_usleep((1 << g_rand_int_range(random, 4, 15)) + g_get_monotonic_time() - last_frame);
  }
  return NULL;
}

static void wait_for_frames(Storm *storm) {
  const int before = g_atomic_int_get(&storm->frames);
  for (const gint64 start = g_get_monotonic_time();; g_usleep(1000)) {
    const gint64 waited = g_get_monotonic_time() - start;
    if (g_atomic_int_get(&storm->frames) - before >= (waited < G_USEC_PER_SEC ? FRAMES_A_RESTART : 1))
      return;
    g_assert_cmpint(waited, <, GST_TIME_AS_USECONDS(TEST_TIMEOUT));
  }
}

static void rage(Storm *storm) {
  Wind winds[] = {{seek_anywhere}, {seek_anywhere}, {turn_any_knob}, {turn_any_knob}, {pause_or_play}, {ask}};
  g_atomic_int_set(&storm->raging, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS(winds); i++) {
    winds[i].storm = storm, winds[i].seed = i;
    winds[i].thread = g_thread_new("wind", keep_blowing, &winds[i]);
  }
  for (int i = 0; i < RESTARTS; i++) {
    g_atomic_int_set(&storm->stopping, TRUE);
    gst_element_set_state(storm->pipeline, i % 2 ? GST_STATE_READY : GST_STATE_NULL);
    g_atomic_int_set(&storm->stopping, FALSE);
    wait_for_frames(storm);
  }
  g_atomic_int_set(&storm->raging, FALSE);
  for (guint i = 0; i < G_N_ELEMENTS(winds); i++)
    g_thread_join(winds[i].thread);
}

static void weather(const char *source, const char *backend, const char *tail) {
  g_autoptr(GHashTable) calm_frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  /* Sought backwards before it has caps, videotestsrc ends without a frame. */
  Storm storm = {.reverses = !strstr(source, "videotestsrc"), .calm_frames = calm_frames, .learning = TRUE};
  g_autoptr(TestPipeline) pipeline = storm.pipeline = test_pipeline_new(
      "%s ! geodesictrace name=tracer backend=%s sky=grid ! capsfilter name=filter caps=" SMALL
      " ! %s ! fakesink name=sink",
      source, backend, tail);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), allow_no_error, &storm, NULL);
  gst_pad_add_probe(test_pipeline_child(pipeline, "sink")->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
                    judge_frame, &storm, NULL);
  play_every_look(&storm);
  g_assert_cmpuint(g_hash_table_size(calm_frames), ==, FRAMES * LOOKS);
  g_atomic_int_set(&storm.learning, FALSE);
  rage(&storm);
  play_every_look(&storm);
}

static void test_camera(const char *backend) {
  weather(CAMERA, backend, "queue");
}

static void test_keyframes(const char *backend) {
  g_autoptr(TestFile) path = test_file_new("time,azimuth\n0,0\n0.5,20\n", -1);
  g_autofree char *source = g_strdup_printf("filesrc location=\"%s\" ! geodesiccamparse name=camera", path);
  weather(source, backend, "identity");
}

static void test_video_sky(const char *backend) {
  weather("videotestsrc pattern=ball ! video/x-raw,width=64,height=32,framerate=10/1 ! mux.sky " CAMERA
          " ! mux.camera geodesicskymux name=mux",
          backend, "identity");
}

static void test_encoder(const char *backend) {
  weather(CAMERA, backend,
          g_str_equal(backend, "cpu") ? "geodesicenc encoder=jpegenc" : "geodesicenc ! image/jpeg");
}

static gpointer keep_asking(gpointer data) {
  Storm *storm = data;
  GstElement *tracer = test_pipeline_child(storm->pipeline, "tracer");
  g_autoptr(GstQuery) latency = gst_query_new_latency();
  /* Past the pad, which would turn most of them away for being inactive. */
  GstBaseTransformClass *class = GST_BASE_TRANSFORM_GET_CLASS(tracer);
  while (g_atomic_int_get(&storm->raging)) {
    g_autoptr(GstStructure) stats = NULL;
    g_object_get(tracer, "stats", &stats, NULL);
    g_assert_nonnull(gst_structure_get_string(stats, "backend"));
    g_assert_true(class->query(GST_BASE_TRANSFORM(tracer), GST_PAD_SRC, latency));
  }
  return NULL;
}

/* A muxer's thread asks for the latency while the elements before it are still starting. */
static void test_questions_while_starting(void) {
  g_autoptr(TestPipeline) pipeline =
      test_pipeline_new("appsrc ! geodesictrace name=tracer backend=cpu threads=1 ! fakesink");
  Storm storm = {pipeline, .raging = TRUE};
  GThread *asker = g_thread_new("asker", keep_asking, &storm);
  GstElement *tracer = test_pipeline_child(pipeline, "tracer");
  for (int i = 0; i < STARTS; i++) {
    g_assert_cmpint(gst_element_set_state(tracer, GST_STATE_PAUSED), ==, GST_STATE_CHANGE_SUCCESS);
    gst_element_set_state(tracer, GST_STATE_READY);
  }
  g_atomic_int_set(&storm.raging, FALSE);
  g_thread_join(asker);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/storm/camera", test_camera);
  test_add_for_backends("/storm/keyframes", test_keyframes);
  test_add_for_backends("/storm/video-sky", test_video_sky);
  test_add_for_backends("/storm/encoder", test_encoder);
  g_test_add_func("/storm/questions-while-starting", test_questions_while_starting);
  return g_test_run();
}
