/* Pipelines for GLib tests. Every function fails the test rather than return an error or wait for ever. */
#pragma once

#include <gst/app/app.h>
#include <gst/gst.h>

#define TEST_TIMEOUT (60 * GST_SECOND)
#define TEST_SINK "appsink name=sink sync=false max-buffers=1"

/* Call first, in place of g_test_init and gst_init. A GStreamer object that outlives main() fails the
 * program; GST_DEBUG=GST_TRACER:7 names it. */
void test_init(int *argc, char ***argv);

/* Adds PATH/cpu and PATH/cuda, which get that back end's name. The second is skipped without a GPU, or fails
 * if GEODESIC_REQUIRE_GPU is set. */
void test_add_for_backends(const char *path, void (*test)(const char *backend));
/* If this returns FALSE, the test is already marked skipped or failed. */
gboolean test_need_cuda(void);

/* Parses a gst-launch-1.0 line. An appsink that samples are pulled from must be named "sink". */
GstElement *test_pipeline_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The pipeline keeps the reference. */
GstElement *test_pipeline_child(GstElement *pipeline, const char *name);
/* Waits for the change to finish, so the pipeline must be able to preroll. */
void test_pipeline_set_state(GstElement *pipeline, GstState state);
/* Plays the pipeline if it is not playing. NULL at the end of the stream. */
GstSample *test_pipeline_pull(GstElement *pipeline);
/* Plays to the end of the stream, and returns NULL or the first error's message. */
char *test_pipeline_finish(GstElement *pipeline);
void test_pipeline_free(GstElement *pipeline);
void test_fail_with_message(GstMessage *error);

typedef GstElement TestPipeline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestPipeline, test_pipeline_free)

GstClockTime test_sample_time(GstSample *sample);
GstClockTime test_sample_running_time(GstSample *sample);
gboolean test_samples_equal(GstSample *first, GstSample *second);
