/* The half of GeoPlayer that makes frames. */
#include "elements/keyframes/player.h"

#include "elements/common/errors.h"
#include "elements/keyframes/choices.h"
#include "elements/keyframes/tracer_queries.h"

/* A last key that is rounded to this share of a frame before that frame's time still includes it. */
#define FRAME_SLACK 1e-3
#define WARNING_MEMORY (10 * G_TIME_SPAN_SECOND)
#define MAX_WARNINGS_REMEMBERED 1024

static guint64 row_of(guint64 frame, guint64 rows, GeoEnd end) {
  return end == GEO_END_LOOP ? frame % rows : MIN(frame, rows - 1);
}

void geo_player_reset(GeoPlayer *player) {
  GST_OBJECT_LOCK(player->source);
  player->extent = (GeoExtent){0};
  GST_OBJECT_UNLOCK(player->source);
  g_clear_pointer(&player->playback.feed, geo_feed_free);
  g_clear_pointer(&player->playback.warnings, g_hash_table_unref);
  geo_glides_stop(&player->playback.glides);
  player->playback = (GeoPlayback){0};
}

GeoExtent geo_player_extent(GeoPlayer *player) {
  GST_OBJECT_LOCK(player->source);
  const GeoExtent extent = player->extent;
  GST_OBJECT_UNLOCK(player->source);
  return extent;
}

char *geo_player_name_row(GeoPlayer *player, guint64 frame, GeoEnd end) {
  char *name = NULL;
  GST_OBJECT_LOCK(player->source);
  /* Once a file has ended, the streaming thread only reads its timeline. */
  if (player->extent.kind == GEO_FEED_FILE && player->extent.ended && player->extent.frames > 0) {
    const GArray *lines = geo_feed_timeline(player->playback.feed)->lines;
    const guint64 row = row_of(frame, player->extent.frames, end);
    name = g_strdup_printf("row %" G_GUINT64_FORMAT ", on line %.0f", row + 1,
                           GEO_KNOT(lines, geo_curve_find(lines, (double)row)).value);
  }
  GST_OBJECT_UNLOCK(player->source);
  return name;
}

gint64 geo_player_count(GeoPlayer *player, const GeoFrameRequest *request) {
  const GeoExtent extent = geo_player_extent(player);
  if (!extent.ended || request->settings->end != GEO_END_EOS)
    return GEO_ENDLESS;
  if (extent.frames > 0)
    return extent.frames;
  return geo_frames_before(
      request->rate, extent.length + FRAME_SLACK * geo_frame_seconds(request->rate, 1, GEO_CAMERA_MIDDLE));
}

static void find_timeline_times(const GeoTimeline *timeline, gboolean ended, const GeoFrameRequest *request,
                                double times[GEO_CAMERA_INSTANTS]) {
  const GeoEnd end = request->settings->end;
  geo_playback_seconds(request->rate, request->frame, ended ? timeline->end - timeline->start : INFINITY, end,
                       times);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    times[i] = timeline->by_row ? (double)row_of(request->frame, timeline->key_count, end)
                                : timeline->start + times[i];
}

static void run_scene_time(GeoPlayback *playback, const GeoFrameRequest *request, double time_scale,
                           GeoCamera *camera) {
  if (time_scale != playback->time_scale) {
    const double now = playback->has_made_frame ? geo_request_seconds(request, GEO_CAMERA_MIDDLE) : 0;
    playback->since_scene_time += playback->time_scale * (now - playback->since_seconds);
    playback->since_seconds = now;
    playback->time_scale = time_scale;
  }
  playback->has_made_frame = TRUE;
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    camera->instants[i].time +=
        playback->since_scene_time + time_scale * (geo_request_seconds(request, i) - playback->since_seconds);
}

void geo_player_warn(GeoPlayer *player, const char *prefix, const GError *error) {
  GeoPlayback *playback = &player->playback;
  const gint64 now = g_get_monotonic_time();
  if (now >= playback->warnings_expiry || g_hash_table_size(playback->warnings) >= MAX_WARNINGS_REMEMBERED) {
    g_clear_pointer(&playback->warnings, g_hash_table_unref);
    playback->warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    playback->warnings_expiry = now + WARNING_MEMORY;
  }
  if (g_hash_table_add(playback->warnings, g_strdup(error->message)))
    GEO_ELEMENT_WARN(player->source, prefix, error);
}

static gboolean make_camera(GeoPlayer *player, const GeoFrameRequest *request, const GeoTimeline *timeline,
                            GeoFrameTimes *frame, GeoCamera *camera, GError **error) {
  const double now = frame->times[GEO_CAMERA_MIDDLE];
  const GeoCameraSettings unsteered =
      geo_timeline_settings(timeline, now, &frame->properties[GEO_CAMERA_MIDDLE]);
  *request->spacetime = geo_camera_settings_spacetime(&unsteered);
  frame->steering = geo_request_steering(request, &unsteered, FALSE);
  if (!geo_timeline_make_camera(timeline, frame, camera, error))
    return geo_timeline_prefix_location(timeline, now, error);
  if (geo_feed_kind(player->playback.feed) == GEO_FEED_STEERED)
    run_scene_time(&player->playback, request, unsteered.time_scale, camera);
  return TRUE;
}

/* Both ends of a glide have been checked, but not the way between. Rather than end the show, it cuts. */
static gboolean make_gliding(GeoPlayer *player, const GeoFrameRequest *request, GeoFrameTimes frame,
                             GeoCamera *camera) {
  g_autoptr(GeoTimeline) still = geo_glides_lay(&player->playback.glides, request, &frame);
  g_autoptr(GError) error = NULL;
  if (make_camera(player, request, still, &frame, camera, &error) &&
      geo_ask_tracer_to_check(GST_ELEMENT(player->source), camera, request->spacetime, still, &error))
    return TRUE;
  geo_player_warn(player, "Cut to the end of a glide, because on the way ", error);
  geo_glides_stop(&player->playback.glides);
  return FALSE;
}

gboolean geo_player_make(GeoPlayer *player, const GeoFrameRequest *request, GeoCamera *camera,
                         GError **error) {
  GeoFeed *feed = player->playback.feed;
  const GeoTimeline *timeline = geo_feed_timeline(feed);
  const gboolean steered = geo_feed_kind(feed) == GEO_FEED_STEERED;
  GeoFrameTimes frame;
  find_timeline_times(timeline, geo_feed_has_ended(feed), request, frame.times);
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++) {
    GeoCamParseSettings settings;
    geo_request_settings_at(
        request, geo_request_seconds(request, timeline->by_row && !steered ? GEO_CAMERA_MIDDLE : i),
        &settings);
    frame.properties[i] = settings.source.camera;
  }
  player->playback.time = frame.times[GEO_CAMERA_MIDDLE];
  if (steered && geo_glides_arrival(&player->playback.glides) > 0 &&
      make_gliding(player, request, frame, camera))
    return TRUE;
  return make_camera(player, request, timeline, &frame, camera, error);
}

void geo_player_attach_choices(GeoPlayer *player, GstBuffer *camera) {
  GeoPlayback *playback = &player->playback;
  if (!geo_choices_attach(camera, geo_feed_timeline(playback->feed), playback->time) || playback->has_chosen)
    return;
  playback->has_chosen = TRUE;
  g_autoptr(GstStructure) tracer = geo_ask_tracer_for_settings(GST_ELEMENT(player->source));
  if (!tracer)
    GST_ELEMENT_WARNING(
        player->source, STREAM, FORMAT,
        ("No geodesictrace follows. Its choices and switches, such as disk, travel in a meta, "
         "which a file of cameras does not keep."),
        (NULL));
}
