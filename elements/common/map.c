#include "elements/common/map.h"

#define RECIPE_META "GstGeodesicMapMeta"

const GeoPlaneLabel geo_ray_plane_labels[GEO_RAY_PLANES] = {
    {"HIT"},   {"SKY_THETA", "rad"}, {"SKY_PHI", "rad"}, {"DISK_R", "M"}, {"DISK_PHI", "rad"}, {"REDSHIFT"},
    {"ORDER"}, {"DELAY", "M"},
};

const GeoPlaneLabel geo_light_plane_labels[GEO_LIGHT_PLANES] = {
    {"R"}, {"G"}, {"B"}, {"disk.R"}, {"disk.G"}, {"disk.B"}, {"sky.R"}, {"sky.G"}, {"sky.B"}, {"shadow.Y"},
};

static void register_meta(void) {
  static gsize registered;
  if (g_once_init_enter(&registered)) {
    static const gchar *tags[] = {NULL};
    gst_meta_register_custom(RECIPE_META, tags, NULL, NULL, NULL);
    g_once_init_leave(&registered, 1);
  }
}

void geo_map_attach_recipe(GstBuffer *buffer, guint planes, GstStructure *camera, GstStructure *tracer) {
  register_meta();
  GstStructure *fields = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, RECIPE_META));
  gst_structure_set(fields, "planes", G_TYPE_UINT, planes, "camera", GST_TYPE_STRUCTURE, camera, "tracer",
                    GST_TYPE_STRUCTURE, tracer, NULL);
  gst_structure_free(camera);
  gst_structure_free(tracer);
}

gboolean geo_map_read_recipe(GstBuffer *buffer, GeoMapRecipe *recipe) {
  register_meta();
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, RECIPE_META);
  if (!meta)
    return FALSE;
  const GstStructure *fields = gst_custom_meta_get_structure(meta);
  if (!gst_structure_get_uint(fields, "planes", &recipe->planes) ||
      !gst_structure_has_field_typed(fields, "camera", GST_TYPE_STRUCTURE) ||
      !gst_structure_has_field_typed(fields, "tracer", GST_TYPE_STRUCTURE))
    return FALSE;
  recipe->camera = gst_value_get_structure(gst_structure_get_value(fields, "camera"));
  recipe->tracer = gst_value_get_structure(gst_structure_get_value(fields, "tracer"));
  return TRUE;
}
