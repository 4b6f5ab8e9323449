#include "elements/common/sky_frame.h"

#include "elements/common/custom_meta.h"

#define SKY_META "GstGeodesicSkyMeta"

void geo_camera_attach_sky(GstBuffer *camera, GstSample *frame) {
  gst_structure_set(geo_custom_meta_ensure(camera, SKY_META), "frame", GST_TYPE_SAMPLE, frame, NULL);
}

GstSample *geo_camera_get_sky(GstBuffer *camera) {
  const GstStructure *fields = geo_custom_meta_find(camera, SKY_META);
  if (!fields || !gst_structure_has_field_typed(fields, "frame", GST_TYPE_SAMPLE))
    return NULL;
  return gst_value_get_sample(gst_structure_get_value(fields, "frame"));
}
