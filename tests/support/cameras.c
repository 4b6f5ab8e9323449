#include "tests/support/cameras.h"

#include "elements/common/camera_caps.h"

GstElement *test_camera_pipeline(const char *properties, const char *framerate) {
  return test_pipeline_new("geodesiccamsrc name=camera %s ! capsfilter name=rate caps=" GEO_CAMERA_MEDIA_TYPE
                           ",framerate=%s ! appsink name=sink sync=false max-buffers=1",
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

GeoCamera test_skip_cameras(GstElement *pipeline, int count) {
  for (int i = 1; i < count; i++)
    test_pull_camera(pipeline);
  return test_pull_camera(pipeline);
}
