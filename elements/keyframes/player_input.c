/* The half of GeoPlayer that takes input. */
#include "elements/common/camera_caps.h"
#include "elements/common/errors.h"
#include "elements/common/queries.h"
#include "elements/keyframes/evaluate.h"
#include "elements/keyframes/player.h"
#include "elements/keyframes/tracer_queries.h"
#include "kernels/api/error.h"

/* How long a pipe may keep us waiting before it counts as live, and a live key for the one after it. */
#define INPUT_TIMEOUT (G_USEC_PER_SEC / 2)

static GeoCamParseSettings settings_of(const GeoPlayer *player) {
  GeoCamParseSettings settings;
  geo_camera_source_get_settings(player->source, &settings);
  return settings;
}

static gboolean validate_line(const GeoTimeline *timeline, gpointer data, GError **error) {
  const GeoPlayer *player = data;
  const GeoCamParseSettings settings = settings_of(player);
  const GeoFrameTimes frame = geo_frame_times_still(timeline->start, &settings.source.camera);
  const GeoCameraSettings keyed = geo_timeline_settings(timeline, timeline->start, &settings.source.camera);
  const GeoSpacetime spacetime = geo_camera_settings_spacetime(&keyed);
  GeoCamera camera;
  return geo_timeline_make_camera(timeline, &frame, &camera, error) &&
         geo_ask_tracer_to_check(GST_ELEMENT(player->source), &camera, &spacetime, timeline, error);
}

static void report_skipped(const GError *error, gpointer player) {
  geo_player_warn(player, "Skipped ", error);
}

static gboolean open_feed(GeoPlayer *player, const GeoFrameRequest *request, GError **error) {
  GeoKeyframeSettings settings = ((const GeoCamParseSettings *)request->settings)->keyframes;
  if (gst_base_src_is_live(GST_BASE_SRC(player->source)))
    settings.input = GEO_INPUT_LIVE;
  else if (geo_peer_is_seekable(player->sink, GST_FORMAT_BYTES, FALSE))
    settings.input = GEO_INPUT_FILE;
  if (settings.chan.frame_rate == 0)
    settings.chan.frame_rate = request->rate.numerator > 0
                                   ? (double)request->rate.numerator / request->rate.denominator
                                   : GEO_DEFAULT_FRAME_RATE;
  player->playback.feed =
      geo_feed_new(&settings, &(GeoFeedClient){validate_line, report_skipped, player,
                                               request->settings->camera.spacetime.formulas});
  player->playback.timeout = INPUT_TIMEOUT;
  gint64 size;
  return settings.input != GEO_INPUT_FILE ||
         !gst_pad_peer_query_duration(player->sink, GST_FORMAT_BYTES, &size) ||
         geo_feed_check_size(MAX(size, 0), error);
}

static gboolean push_buffer(GeoFeed *feed, GstBuffer *buffer, GError **error) {
  const GType address = g_type_from_name("GstNetAddressMetaAPI");
  const gboolean is_datagram = address && gst_buffer_get_meta(buffer, address);
  GstMapInfo map;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
    return GEO_FAIL(error, GEO_ERROR_FILE, "a buffer of text cannot be read");
  const gboolean pushed = geo_feed_push(feed, map.data, map.size, is_datagram, error);
  gst_buffer_unmap(buffer, &map);
  return pushed;
}

/* Control curves may make good what the properties' present values would not. */
static gboolean end_feed(GeoPlayer *player, const GeoFrameRequest *request, GError **error) {
  GeoFeed *feed = player->playback.feed;
  if (!geo_feed_end(feed, error))
    return FALSE;
  const GeoCamParseSettings settings = settings_of(player);
  return geo_feed_kind(feed) != GEO_FEED_FILE || gst_object_has_active_control_bindings(request->source) ||
         geo_timeline_check(geo_feed_timeline(feed), &settings.source.camera, error);
}

static GstFlowReturn fail(GeoPlayer *player, GError *error) {
  g_autoptr(GstQuery) query = gst_query_new_uri();
  g_autofree char *uri = NULL;
  if (gst_pad_peer_query(player->sink, query))
    gst_query_parse_uri(query, &uri);
  g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
  g_prefix_error(&error, "Keyframes%s%s: ", path ? " in " : "", path ? path : "");
  player->playback.failed = TRUE;
  return GEO_ELEMENT_FAIL(player->source, error);
}

/* Takes one buffer or the end of the input, if either comes in time. */
static GstFlowReturn receive(GeoPlayer *player, const GeoFrameRequest *request, gint64 *timeout,
                             gboolean *timed_out) {
  g_autoptr(GstBuffer) buffer = NULL;
  const GeoBufferQueueResult result = geo_buffer_queue_pop(&player->queue, timeout, &buffer);
  *timed_out = result == GEO_BUFFER_QUEUE_TIMEOUT;
  if (result == GEO_BUFFER_QUEUE_INTERRUPTED)
    return GST_FLOW_FLUSHING;
  GError *error = NULL;
  if ((!player->playback.feed && !open_feed(player, request, &error)) ||
      (result == GEO_BUFFER_QUEUE_BUFFER && !push_buffer(player->playback.feed, buffer, &error)) ||
      (result == GEO_BUFFER_QUEUE_ENDED && !end_feed(player, request, &error)))
    return fail(player, error);
  return GST_FLOW_OK;
}

typedef enum { NEEDS_NOTHING, WANTS_MORE, NEEDS_MORE } Need;

/* A smooth curve up to one key depends on the key after it. */
static Need need_of_followed(GeoTimeline *timeline, const GeoFrameRequest *request) {
  if (timeline->by_row)
    return (guint64)request->frame < timeline->key_count ? NEEDS_NOTHING : NEEDS_MORE;
  if (timeline->start + geo_request_seconds(request, GEO_CAMERA_MIDDLE) >
      timeline->end + GEO_TIMELINE_MIN_GAP)
    return NEEDS_MORE;
  const double last = timeline->start + geo_request_seconds(request, GEO_CAMERA_INSTANTS - 1);
  const guint keys_ahead = timeline->lines->len - 1 - geo_curve_find(timeline->lines, last);
  return keys_ahead > (timeline->interpolation == GEO_INTERPOLATION_SMOOTH) ? NEEDS_NOTHING : WANTS_MORE;
}

static Need need_of(GeoPlayer *player, const GeoFrameRequest *request) {
  GeoFeed *feed = player->playback.feed;
  if (!feed)
    return gst_base_src_is_live(GST_BASE_SRC(player->source)) ? WANTS_MORE : NEEDS_MORE;
  const GeoFeedKind kind = geo_feed_kind(feed);
  if (geo_feed_has_ended(feed) || kind == GEO_FEED_STEERED)
    return NEEDS_NOTHING;
  if (kind == GEO_FEED_UNDECIDED)
    return WANTS_MORE;
  GeoTimeline *timeline = geo_feed_timeline(feed);
  if (!timeline)
    return NEEDS_MORE;
  if (request->settings->end != GEO_END_LOOP)
    geo_timeline_forget(timeline, timeline->by_row ? (double)request->frame
                                                   : timeline->start + geo_request_seconds(request, 0));
  return need_of_followed(timeline, request);
}

static GstFlowReturn wait_for_keys(GeoPlayer *player, const GeoFrameRequest *request) {
  GeoPlayback *playback = &player->playback;
  for (Need need; (need = need_of(player, request)) != NEEDS_NOTHING;) {
    const gboolean undecided = playback->feed && geo_feed_kind(playback->feed) == GEO_FEED_UNDECIDED;
    const gboolean following = playback->feed && !undecided;
    gint64 no_timeout = GEO_BUFFER_QUEUE_NO_TIMEOUT;
    gboolean timed_out;
    const GstFlowReturn flow =
        receive(player, request, need == WANTS_MORE ? &playback->timeout : &no_timeout, &timed_out);
    if (flow != GST_FLOW_OK || (timed_out && following))
      return flow;
    GError *error = NULL;
    if (timed_out && undecided && !geo_feed_stop_waiting(playback->feed, &error))
      return fail(player, error);
    if (following || timed_out)
      playback->timeout = INPUT_TIMEOUT;
  }
  return GST_FLOW_OK;
}

/* Waits for the frame's time, and takes the lines that have come by then. A pipeline that was not known to be
 * live has no clock until its first frames have passed through, so those keep time by themselves. */
static GstFlowReturn wait_for_steering(GeoPlayer *player, const GeoFrameRequest *request, gint64 *frame) {
  const gboolean is_first = player->extent.kind != GEO_FEED_STEERED;
  const gboolean is_live = gst_base_src_is_live(GST_BASE_SRC(player->source));
  const gboolean drops = ((const GeoCamParseSettings *)request->settings)->keyframes.drop_late;
  GstState state;
  gst_element_get_state(GST_ELEMENT(player->source), &state, NULL, 0);
  gint64 timeout = 0;
  GstFlowReturn flow = GST_FLOW_OK;
  if (is_live || state == GST_STATE_PLAYING)
    flow = geo_camera_source_wait(player->source, frame, is_first ? !is_live : drops);
  else if (!is_first)
    timeout = (gint64)(geo_frame_seconds(request->rate, 1, GEO_CAMERA_MIDDLE) * G_USEC_PER_SEC);

  gboolean timed_out = FALSE;
  for (int i = 0; i <= GEO_BUFFER_QUEUE_CAPACITY && flow == GST_FLOW_OK && !timed_out &&
                  !geo_feed_has_ended(player->playback.feed);
       i++)
    flow = receive(player, request, &timeout, &timed_out);
  return flow;
}

static void aim_glides(GeoPlayer *player, GeoFrameRequest request, gint64 *frame) {
  /* Dropping late frames must not drop the one in which the last glide arrives. */
  if (player->extent.ended && request.settings->end == GEO_END_EOS && request.frame < player->extent.frames)
    *frame = MIN(*frame, player->extent.frames - 1);
  request.frame = *frame;
  geo_glides_aim(&player->playback.glides, geo_feed_newest(player->playback.feed), &request);
}

static void publish_extent(GeoPlayer *player, GeoFrameRate rate, gint64 frame) {
  GeoFeed *feed = player->playback.feed;
  const GeoTimeline *timeline = geo_feed_timeline(feed);
  GeoExtent extent = {geo_feed_kind(feed), geo_feed_has_ended(feed), timeline->end - timeline->start};
  const double arrival = extent.ended ? geo_glides_arrival(&player->playback.glides) : 0;
  if (extent.kind == GEO_FEED_STEERED)
    extent.frames = MAX(frame, arrival > 0 ? geo_frames_before(rate, arrival) : 0) + 1;
  else if (timeline->by_row)
    extent.frames = (gint64)timeline->key_count;
  GST_OBJECT_LOCK(player->source);
  player->extent = extent;
  GST_OBJECT_UNLOCK(player->source);
  if (extent.ended)
    gst_element_post_message(GST_ELEMENT(player->source),
                             gst_message_new_duration_changed(GST_OBJECT(player->source)));
}

GstFlowReturn geo_player_prepare(GeoPlayer *player, const GeoFrameRequest *request, gint64 *frame) {
  GstFlowReturn flow = player->playback.failed ? GST_FLOW_ERROR : wait_for_keys(player, request);
  if (flow == GST_FLOW_OK && geo_feed_kind(player->playback.feed) == GEO_FEED_STEERED) {
    flow = wait_for_steering(player, request, frame);
    aim_glides(player, *request, frame);
  }
  if (flow == GST_FLOW_OK && !player->extent.ended)
    publish_extent(player, request->rate, *frame);
  return flow;
}
