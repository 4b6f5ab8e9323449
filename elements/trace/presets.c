#include "elements/trace/presets.h"

#include <string.h>

extern const char geo_presets[];

/* GStreamer's own methods, which read the user's and the system's files. Those win. */
static GstPresetInterface stored;

static GKeyFile *built_in(void) {
  GKeyFile *file = g_key_file_new();
  g_key_file_load_from_data(file, geo_presets, strlen(geo_presets), G_KEY_FILE_NONE, NULL);
  g_key_file_remove_group(file, "_presets_", NULL);
  return file;
}

static gboolean is_stored(GstPreset *preset, const char *name) {
  g_auto(GStrv) names = stored.get_preset_names(preset);
  return names && g_strv_contains((const char *const *)names, name);
}

static gchar **get_preset_names(GstPreset *preset) {
  g_autoptr(GKeyFile) file = built_in();
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  g_auto(GStrv) own = g_key_file_get_groups(file, NULL), others = stored.get_preset_names(preset);
  for (char **name = own; *name; name++)
    if (!is_stored(preset, *name))
      g_strv_builder_add(all, *name);
  if (others)
    g_strv_builder_addv(all, (const char **)others);
  return g_strv_builder_end(all);
}

static gboolean load_preset(GstPreset *preset, const gchar *name) {
  if (is_stored(preset, name))
    return stored.load_preset(preset, name);
  g_autoptr(GKeyFile) file = built_in();
  g_auto(GStrv) keys = g_key_file_get_keys(file, name, NULL, NULL);
  for (char **key = keys; key && *key; key++) {
    g_autofree char *value = g_key_file_get_value(file, name, *key, NULL);
    if (!g_str_has_prefix(*key, "_meta/"))
      gst_util_set_object_arg(G_OBJECT(preset), *key, value);
  }
  return keys != NULL;
}

static gboolean get_meta(GstPreset *preset, const gchar *name, const gchar *tag, gchar **value) {
  if (is_stored(preset, name))
    return stored.get_meta(preset, name, tag, value);
  g_autoptr(GKeyFile) file = built_in();
  g_autofree char *key = g_strconcat("_meta/", tag, NULL);
  *value = g_key_file_get_value(file, name, key, NULL);
  return *value != NULL;
}

void geo_trace_presets_init(GstPresetInterface *interface) {
  stored = *interface;
  interface->get_preset_names = get_preset_names;
  interface->load_preset = load_preset;
  interface->get_meta = get_meta;
}
