#include "elements/camera/request.h"

#include <string.h>

// clang-format off
static const GeoParameter rows[] = {
  {"end", NULL, "What follows the end of the programme",
   GEO_PARAMETER_CHOICE, offsetof(GeoSourceSettings, end), GEO_END_EOS, .choices = geo_end_type},
  {"first-frame", NULL, "Starts at this frame of the full run, with its timestamp",
   GEO_PARAMETER_COUNT, offsetof(GeoSourceSettings, first_frame), 0, "frames", 0, 1e15, .set_up_only = TRUE},
};
// clang-format on

static void append_rows(GArray *all, const GeoParameterTable *part, gsize offset) {
  for (guint i = 0; i < part->count; i++) {
    GeoParameter row = part->rows[i];
    row.offset += offset;
    g_array_append_val(all, row);
  }
}

GeoParameterTable geo_source_parameters_join(const GeoParameterTable *own) {
  GArray *all = g_array_new(FALSE, FALSE, sizeof(GeoParameter));
  append_rows(all, &geo_camera_parameters, offsetof(GeoSourceSettings, camera));
  append_rows(all, &geo_navigation_parameters, offsetof(GeoSourceSettings, navigation));
  append_rows(all, &(GeoParameterTable){rows, G_N_ELEMENTS(rows)}, 0);
  append_rows(all, own, 0);
  const guint count = all->len;
  return (GeoParameterTable){(gpointer)g_array_free(all, FALSE), count, own->settings_size};
}

double geo_request_seconds(const GeoFrameRequest *request, int instant) {
  return geo_frame_seconds(request->rate, request->frame, instant);
}

void geo_request_settings_at(const GeoFrameRequest *request, double seconds, gpointer settings) {
  const GeoParameterTable *table = request->parameters;
  memcpy(settings, request->settings, table->settings_size);
  if (!gst_object_has_active_control_bindings(request->source))
    return;
  const GstClockTime time = (GstClockTime)nearbyint(fmax(seconds, 0) * GST_SECOND);
  for (const GeoParameter *row = table->rows; row < table->rows + table->count; row++) {
    g_autoptr(GstControlBinding) binding = gst_object_get_control_binding(request->source, row->name);
    if (!binding || gst_control_binding_is_disabled(binding))
      continue;
    g_autofree GValue *value = gst_control_binding_get_value(binding, time);
    if (value) {
      geo_parameter_set(row, settings, value);
      g_value_unset(value);
    }
  }
}

GeoSteering geo_request_steering(const GeoFrameRequest *request, const GeoCameraSettings *middle,
                                 gboolean on_rails) {
  return geo_navigator_advance(request->navigator, &request->settings->navigation,
                               geo_request_seconds(request, GEO_CAMERA_MIDDLE), middle, on_rails);
}
