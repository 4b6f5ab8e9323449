#include "tests/support/cameras.h"

#include "elements/common/camera_caps.h"

GstElement *test_camera_pipeline(const char *properties, const char *framerate) {
  return test_pipeline_new("geodesiccamsrc name=camera %s ! capsfilter name=rate caps=" GEO_CAMERA_MEDIA_TYPE
                           ",framerate=%s ! " TEST_SINK,
                           properties, framerate);
}

GeoCamera test_sample_camera(GstSample *sample) {
  GeoCamera camera;
  g_assert_nonnull(sample);
  g_assert_cmpuint(gst_buffer_extract(gst_sample_get_buffer(sample), 0, &camera, sizeof camera), ==,
                   sizeof camera);
  return camera;
}

GeoCamera test_pull_camera(GstElement *pipeline) {
  g_autoptr(GstSample) sample = test_pipeline_pull(pipeline);
  return test_sample_camera(sample);
}

gboolean test_runs_ahead(GstElement *pipeline, const char *name) {
  g_autoptr(GstQuery) query =
      gst_query_new_custom(GST_QUERY_CUSTOM, gst_structure_new_empty(GEO_QUERY_RUNS_AHEAD));
  return gst_pad_query(test_pipeline_child(pipeline, name)->srcpads->data, query);
}

GeoCamera test_skip_cameras(GstElement *pipeline, int count) {
  for (int i = 1; i < count; i++)
    test_pull_camera(pipeline);
  return test_pull_camera(pipeline);
}
