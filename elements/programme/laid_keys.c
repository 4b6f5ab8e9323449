#include "elements/programme/laid_keys.h"

#include "elements/common/camera_caps.h"
#include "elements/keyframes/evaluate.h"
#include "elements/keyframes/feed.h"
#include "elements/keyframes/metric_columns.h"
#include "elements/keyframes/reader.h"

static gboolean is_position(guint column) {
  return column >= GEO_KEY_X && column <= GEO_KEY_Z;
}

/* Why the motion leaves no room for keys in this column, or NULL. */
static const char *objection(guint column, const GeoCamSrcSettings *settings) {
  const GeoKeyColumns *all = geo_key_columns();
  const GeoMotionSettings *motion = &settings->motion;
  const char *name = all->columns[column].name;
  if (column == GEO_KEY_GLIDE_TIME)
    return "only live steering glides";
  if (column == GEO_KEY_TIME || motion->kind == GEO_MOTION_NONE || column == all->projection ||
      geo_camera_setting_is_of_view(name) || g_str_has_prefix(name, "velocity-"))
    return NULL;
  if (motion->journey)
    return "the journey decides the camera's path and its pace";
  if (motion->kind == GEO_MOTION_TURNTABLE)
    return is_position(column) || column == all->spherical[2]
               ? "motion=turntable, the default, decides the azimuth; set motion=none to place the camera by "
                 "keys"
               : NULL;
  if (column == all->time_scale)
    return motion->kind != GEO_MOTION_ORBIT && motion->duration > 0
               ? "the flight is fitted to its duration; leave that at 0 to set the pace by keys"
               : NULL;
  return g_str_equal(name, "observer")
             ? NULL
             : "it shapes the flight, which is a geodesic from its start; give it as a property, or set "
               "motion=none to place the camera by keys";
}

static gboolean check_column(guint column, const GeoCamSrcSettings *settings, GError **error) {
  const char *why = objection(column, settings);
  return !why || GEO_FAIL(error, GEO_ERROR_SETTINGS, "%s cannot have keys: %s",
                          geo_key_columns()->columns[column].name, why);
}

typedef struct {
  GeoTimeline *timeline;
  const GeoCamSrcSettings *settings;
} Laying;

static gboolean lay_key(const GeoKey *key, gpointer data, gint *bad_column, GError **error) {
  const Laying *laying = data;
  *bad_column = GEO_KEY_TIME;
  if (!geo_key_has(key, GEO_KEY_TIME))
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the keyframe has no time");
  for (guint column = 0; column < geo_key_columns()->first_of_tracer; column++) {
    *bad_column = (gint)column;
    if (geo_key_has(key, column) && !check_column(column, laying->settings, error))
      return FALSE;
  }
  return geo_timeline_add(key, laying->timeline, bad_column, error);
}

static gboolean fill(GeoTimeline *timeline, const GeoCamSrcSettings *settings, gboolean has_curves,
                     GError **error) {
  GeoCamParseSettings defaults;
  geo_settings_init(&geo_keyframe_parameters, &defaults);
  defaults.keyframes.chan.frame_rate = GEO_DEFAULT_FRAME_RATE;
  Laying laying = {timeline, settings};
  g_autoptr(GeoReader) reader =
      geo_reader_new_with(geo_key_columns_for(settings->source.camera.spacetime.formulas), GEO_READER_FILE,
                          &defaults.keyframes.chan, lay_key, &laying);
  if (!geo_reader_read_file(reader, settings->motion.keyframes, GEO_FEED_MAX_FILE_BYTES, error))
    return FALSE;
  if (timeline->key_count == 0)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the text ended without a keyframe");
  geo_timeline_prepare(timeline);
  /* Here a flight stands at its start, where there is always a free-faller. */
  GeoCameraSettings properties = settings->source.camera;
  if (geo_camsrc_is_flight(settings) || settings->motion.journey)
    properties.observer = GEO_OBSERVER_FREEFALL;
  return has_curves || geo_timeline_check(timeline, &properties, error);
}

GeoTimeline *geo_laid_keys_read(const GeoCamSrcSettings *settings, gboolean has_curves, GError **error) {
  g_autoptr(GeoTimeline) timeline = geo_timeline_new(settings->motion.interpolation, FALSE);
  if (fill(timeline, settings, has_curves, error))
    return g_steal_pointer(&timeline);
  g_prefix_error(error, "Keyframes in %s: ", settings->motion.keyframes);
  return NULL;
}

gboolean geo_laid_keys_check(const GeoTimeline *keys, const GeoCamSrcSettings *settings, GError **error) {
  for (guint column = 0; column < geo_key_columns()->first_of_tracer; column++)
    if (keys->curves[column] && !check_column(column, settings, error))
      return FALSE;
  return TRUE;
}

double geo_laid_keys_elapsed(const GeoTimeline *keys, double time_scale, double seconds) {
  return keys ? geo_timeline_scene_time(keys, seconds, time_scale) -
                    geo_timeline_scene_time(keys, 0, time_scale)
              : seconds * time_scale;
}

double geo_laid_keys_seconds(const GeoTimeline *keys, double time_scale, double elapsed) {
  const guint column = geo_key_columns()->time_scale;
  if (!keys || !keys->curves[column])
    return elapsed / time_scale;
  double early = 0, late = fmax(keys->end, 0);
  const double left = elapsed - geo_laid_keys_elapsed(keys, 0, late);
  if (left > 0)
    return late + left / geo_timeline_value(keys, column, late, 0, NULL);
  for (int i = 0; i < 56; i++) {
    const double middle = (early + late) / 2;
    *(geo_laid_keys_elapsed(keys, 0, middle) < elapsed ? &early : &late) = middle;
  }
  return late;
}
