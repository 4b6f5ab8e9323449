#include "elements/keyframes/feed.h"

#include "elements/keyframes/metric_columns.h"
#include "elements/keyframes/osc.h"
#include "elements/keyframes/reader.h"
#include "kernels/api/error.h"

/* Past this an undecided pipe is played as it comes, since it may never end. */
#define MAX_UNDECIDED_BYTES (64 << 20)
/* Nobody steers with this much text at once, so a bad line in it is a bad file. */
#define MAX_STEERING_BYTES (1 << 20)
#define PIECE_SIZE 65536

struct GeoFeed {
  GeoKeyframeSettings settings;
  GeoFeedClient client;
  GeoFeedKind kind;
  GeoReader *reader;
  GeoTimeline *timeline;
  gboolean prepared, ended;
  guint64 size;
  GeoKey newest; /* of each column, over the live lines so far */

  /* While undecided: the text, to read again if it is live, and why it would be refused as a file. */
  GByteArray *backlog;
  GError *file_error;
  gboolean lacks_time;
};

static gboolean add_key(const GeoKey *key, gpointer data, gint *bad_column, GError **error) {
  GeoFeed *feed = data;
  feed->prepared = FALSE;
  feed->lacks_time =
      feed->timeline->key_count == 0 && !feed->timeline->by_row && !geo_key_has(key, GEO_KEY_TIME);
  if (!geo_key_has(key, GEO_KEY_GLIDE_TIME))
    return geo_timeline_add(key, feed->timeline, bad_column, error);
  *bad_column = GEO_KEY_GLIDE_TIME;
  return GEO_FAIL(error, GEO_ERROR_FORMAT,
                  "only live steering glides; keys with times are interpolated, and rows are frames");
}

/* A position in one form replaces one in the other, and angles replace an attitude. */
static GeoKey merge_keys(GeoKey older, const GeoKey *newer) {
  const GeoKeyColumns *all = geo_key_columns();
  for (int i = 0; i < 9; i++) {
    if (geo_key_has(newer, GEO_KEY_X + i / 3))
      older.values[all->spherical[i % 3]] = NAN;
    if (geo_key_has(newer, all->spherical[i / 3]))
      older.values[GEO_KEY_X + i % 3] = NAN;
    older.has_attitude &= !geo_key_has(newer, all->angles[i / 3]);
  }
  GeoKey merged = *newer;
  for (guint column = 0; column < all->set.count; column++)
    if (!geo_key_has(newer, column))
      merged.values[column] = older.values[column];
  for (int i = 0; i < 4 && older.has_attitude && !newer->has_attitude; i++)
    merged.attitude[i] = older.attitude[i];
  merged.has_attitude |= older.has_attitude;
  merged.values[GEO_KEY_TIME] = NAN;
  return merged;
}

static gboolean add_live_key(const GeoKey *key, gpointer data, gint *bad_column, GError **error) {
  GeoFeed *feed = data;
  GeoFeedKind kind = feed->kind;
  if (kind == GEO_FEED_AWAITED)
    kind = geo_key_has(key, GEO_KEY_TIME) ? GEO_FEED_FOLLOWED : GEO_FEED_STEERED;
  const GeoKey merged = merge_keys(feed->newest, key);
  g_autoptr(GeoTimeline) still = geo_timeline_new(GEO_INTERPOLATION_STEP, TRUE);
  if (!geo_timeline_add(&merged, still, bad_column, error))
    return FALSE;
  still->stands_for_path = kind == GEO_FEED_FOLLOWED && geo_timeline_is_continuous(feed->timeline);
  geo_timeline_prepare(still);
  *bad_column = -1;
  if (!feed->client.validate(still, feed->client.data, error))
    return FALSE;

  if (kind == GEO_FEED_STEERED) {
    geo_timeline_free(feed->timeline);
    feed->timeline = g_steal_pointer(&still);
  } else if (!add_key(key, feed, bad_column, error)) {
    return FALSE;
  }
  feed->newest = merged;
  feed->kind = kind;
  return TRUE;
}

static void start_reading(GeoFeed *feed, GeoFeedKind kind) {
  const gboolean live = kind > GEO_FEED_FILE;
  g_clear_pointer(&feed->reader, geo_reader_free);
  g_clear_pointer(&feed->timeline, geo_timeline_free);
  feed->kind = live && feed->settings.frame_per_row ? GEO_FEED_FOLLOWED : kind;
  feed->timeline = geo_timeline_new(feed->settings.interpolation, feed->settings.frame_per_row);
  feed->reader = geo_reader_new_with(geo_key_columns_for(feed->client.formulas),
                                     live ? GEO_READER_LIVE : GEO_READER_FILE, &feed->settings.chan,
                                     live ? add_live_key : add_key, feed);
}

GeoFeed *geo_feed_new(const GeoKeyframeSettings *settings, const GeoFeedClient *client) {
  static const GeoFeedKind kinds[] = {[GEO_INPUT_AUTO] = GEO_FEED_UNDECIDED,
                                      [GEO_INPUT_FILE] = GEO_FEED_FILE,
                                      [GEO_INPUT_LIVE] = GEO_FEED_STEERED};
  GeoFeed *feed = g_new(GeoFeed, 1);
  *feed = (GeoFeed){*settings, *client, .backlog = g_byte_array_new()};
  geo_key_init(&feed->newest, 0);
  start_reading(feed, kinds[settings->input]);
  /* Until the first line, the properties alone place the camera. */
  gint bad_column;
  if (feed->kind == GEO_FEED_STEERED) {
    feed->timeline->by_row = TRUE;
    geo_timeline_add(&feed->newest, feed->timeline, &bad_column, NULL);
  }
  return feed;
}

void geo_feed_free(GeoFeed *feed) {
  geo_reader_free(feed->reader);
  geo_timeline_free(feed->timeline);
  g_clear_pointer(&feed->backlog, g_byte_array_unref);
  g_clear_error(&feed->file_error);
  g_free(feed);
}

static void read_live(GeoFeed *feed) {
  for (GError *error = NULL; !geo_reader_read(feed->reader, &error); g_clear_error(&error))
    feed->client.report_skipped(error, feed->client.data);
}

static void push_live(GeoFeed *feed, const guint8 *bytes, gsize size, gboolean ends_line) {
  geo_reader_feed(feed->reader, bytes, size);
  /* Applications push a JSON object to a buffer, with no line end. */
  if (ends_line || (size > 0 && bytes[size - 1] == '}'))
    geo_reader_end_line(feed->reader);
  read_live(feed);
}

static gboolean settle_as_file(GeoFeed *feed, GError **error) {
  feed->kind = GEO_FEED_FILE;
  g_clear_pointer(&feed->backlog, g_byte_array_unref);
  if (!feed->file_error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&feed->file_error));
  return FALSE;
}

gboolean geo_feed_stop_waiting(GeoFeed *feed, GError **error) {
  if (geo_reader_needs_whole_file(feed->reader))
    return settle_as_file(feed, error);
  g_autoptr(GByteArray) backlog = g_steal_pointer(&feed->backlog);
  start_reading(feed, GEO_FEED_AWAITED);
  push_live(feed, backlog->data, backlog->len, FALSE);
  return TRUE;
}

static gboolean push_undecided(GeoFeed *feed, const guint8 *bytes, gsize size, GError **error) {
  g_byte_array_append(feed->backlog, bytes, (guint)size);
  if (!feed->file_error) {
    geo_reader_feed(feed->reader, bytes, size);
    geo_reader_read(feed->reader, &feed->file_error);
  }
  if (feed->lacks_time || feed->size > MAX_UNDECIDED_BYTES)
    return geo_feed_stop_waiting(feed, error);
  return !feed->file_error || feed->size <= MAX_STEERING_BYTES || settle_as_file(feed, error);
}

gboolean geo_feed_check_size(guint64 size, GError **error) {
  return size <= GEO_FEED_MAX_FILE_BYTES ||
         GEO_FAIL(error, GEO_ERROR_FORMAT, "the file is larger than the limit of %d GiB",
                  (int)(GEO_FEED_MAX_FILE_BYTES >> 30));
}

static gboolean push_piece(GeoFeed *feed, const guint8 *bytes, gsize size, gboolean ends_line,
                           GError **error) {
  feed->size += size;
  if (feed->kind == GEO_FEED_UNDECIDED)
    return push_undecided(feed, bytes, size, error);
  if (feed->kind == GEO_FEED_FILE) {
    geo_reader_feed(feed->reader, bytes, size);
    return geo_feed_check_size(feed->size, error) && geo_reader_read(feed->reader, error);
  }
  push_live(feed, bytes, size, ends_line);
  return TRUE;
}

/* A bundle is one key, so its values are judged together and take effect in the same frame. */
static void push_osc(GeoFeed *feed, const guint8 *bytes, gsize size) {
  g_autoptr(GError) error = NULL;
  GeoKey key;
  gint bad_column;
  geo_key_init(&key, 0);
  key.columns = geo_key_columns_for(feed->client.formulas);
  if (geo_osc_read(bytes, size, &key, feed->client.report_skipped, feed->client.data, &error) &&
      !geo_key_is_empty(&key) && !add_live_key(&key, feed, &bad_column, &error))
    g_prefix_error(&error, "an OSC packet: ");
  if (error)
    feed->client.report_skipped(error, feed->client.data);
}

gboolean geo_feed_push(GeoFeed *feed, const void *bytes, gsize size, gboolean ends_line, GError **error) {
  if (feed->kind > GEO_FEED_FILE && geo_osc_is_packet(bytes, size)) {
    push_osc(feed, bytes, size);
    return TRUE;
  }
  for (gsize done = 0; done < size; done += PIECE_SIZE) {
    const gsize left = size - done;
    if (!push_piece(feed, (const guint8 *)bytes + done, MIN(left, PIECE_SIZE),
                    ends_line && left <= PIECE_SIZE, error))
      return FALSE;
  }
  return TRUE;
}

gboolean geo_feed_end(GeoFeed *feed, GError **error) {
  feed->ended = TRUE;
  if (feed->kind > GEO_FEED_FILE)
    push_live(feed, NULL, 0, TRUE);
  else if (!settle_as_file(feed, error) || !geo_reader_finish(feed->reader, error))
    return FALSE;
  return feed->timeline->key_count > 0 ||
         GEO_FAIL(error, GEO_ERROR_FORMAT, "the text ended without a keyframe");
}

GeoFeedKind geo_feed_kind(const GeoFeed *feed) {
  return feed->kind;
}

gboolean geo_feed_has_ended(const GeoFeed *feed) {
  return feed->ended;
}

const GeoKey *geo_feed_newest(const GeoFeed *feed) {
  return &feed->newest;
}

GeoTimeline *geo_feed_timeline(GeoFeed *feed) {
  if (feed->timeline->key_count == 0 || (feed->kind <= GEO_FEED_FILE && !feed->ended))
    return NULL;
  if (!feed->prepared)
    geo_timeline_prepare(feed->timeline);
  feed->prepared = TRUE;
  return feed->timeline;
}
