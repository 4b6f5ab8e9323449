/* Eight tracers in one process each give the frames that they would alone. */
#include "tests/support/pipeline.h"

#define FRAMES 3
#define CAMERA "geodesiccamsrc spin=0.9 turn-rate=40 num-buffers=" G_STRINGIFY(FRAMES)
#define VIDEO " ! video/x-raw,width=32,height=18"
#define MAP " ! application/x-geodesic-map,width=16,height=9"

/* Between them, all that a process makes only once. */
static const char *const looks[] = {
    "sky=stars" VIDEO,
    "sky=stars quality=draft batch=2" VIDEO,
    "sky=grid shutter=180" VIDEO ",format=P010_10LE",
    "sky=grid integrator=hamiltonian samples=1" VIDEO,
    "sky=none disk=thick samples=1" VIDEO,
    "disk=flow samples=1" VIDEO,
    "precision=double" MAP " ! geodesicfitsenc",
    "sky=grid" MAP " ! geodesicexrenc",
};
#define TRACERS G_N_ELEMENTS(looks)

typedef struct {
  GstElement *pipeline;
  GstSample *frames[FRAMES];
} Film;

static GstElement *own_pipeline(const char *backend, guint look) {
  return test_pipeline_new(CAMERA " ! geodesictrace backend=%s %s ! appsink name=sink sync=false", backend,
                           looks[look]);
}

static gpointer play(gpointer data) {
  Film *film = data;
  for (int i = 0; i < FRAMES; i++)
    film->frames[i] = test_pipeline_pull(film->pipeline);
  return NULL;
}

static void expect_as_alone(const char *backend, guint look, Film *film) {
  g_autoptr(TestPipeline) alone = own_pipeline(backend, look);
  for (int i = 0; i < FRAMES; i++) {
    g_autoptr(GstSample) expected = test_pipeline_pull(alone), actual = film->frames[i];
    g_assert_nonnull(actual);
    if (!test_samples_equal(actual, expected))
      g_test_fail_printf("Frame %d differs with %s", i, looks[look]);
  }
}

/* This comes first, so that the threads race to make what is shared. */
static void test_pipelines_in_threads(const char *backend) {
  Film films[TRACERS];
  GThread *threads[TRACERS];
  for (guint i = 0; i < TRACERS; i++)
    films[i].pipeline = own_pipeline(backend, i);
  for (guint i = 0; i < TRACERS; i++)
    threads[i] = g_thread_new("player", play, &films[i]);
  for (guint i = 0; i < TRACERS; i++)
    g_thread_join(threads[i]);
  for (guint i = 0; i < TRACERS; i++) {
    expect_as_alone(backend, i, &films[i]);
    test_pipeline_free(films[i].pipeline);
  }
}

/* On a GPU these share one context. */
static void test_branches_of_one_pipeline(const char *backend) {
  g_autoptr(GString) branches = g_string_new(NULL);
  for (guint i = 0; i < TRACERS; i++)
    g_string_append_printf(branches,
                           " tee. ! queue ! geodesictrace backend=%s %s ! appsink name=%u sync=false",
                           backend, looks[i], i);
  g_autoptr(TestPipeline) pipeline = test_pipeline_new(CAMERA " ! tee name=tee %s", branches->str);
  test_pipeline_set_state(pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < TRACERS; i++) {
    g_autofree char *name = g_strdup_printf("%u", i);
    GstAppSink *sink = GST_APP_SINK(test_pipeline_child(pipeline, name));
    Film film;
    for (int frame = 0; frame < FRAMES; frame++)
      film.frames[frame] = gst_app_sink_try_pull_sample(sink, TEST_TIMEOUT);
    expect_as_alone(backend, i, &film);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  test_add_for_backends("/crowd/pipelines-in-threads", test_pipelines_in_threads);
  test_add_for_backends("/crowd/branches-of-one-pipeline", test_branches_of_one_pipeline);
  return g_test_run();
}
