/* Fills a timeline from text as it arrives, and works out what kind of input that is. */
#pragma once

#include "elements/keyframes/timeline.h"
#include "elements/settings/camparse.h"

#define GEO_FEED_MAX_FILE_BYTES (G_GUINT64_CONSTANT(2) << 30)

typedef enum {
  GEO_FEED_UNDECIDED, /* a pipe, which is a file if it ends without keeping us waiting */
  GEO_FEED_FILE,      /* the timeline is usable once the input has ended */
  GEO_FEED_AWAITED,   /* live, and its first key will make it one of the next two */
  GEO_FEED_FOLLOWED,  /* keys have times, or make a frame each: the timeline grows */
  GEO_FEED_STEERED,   /* the timeline is one key, with the newest value of each column */
} GeoFeedKind;

typedef struct {
  /* Whether a live line may stand. The timeline has one key: the camera as that line would leave it. */
  gboolean (*validate)(const GeoTimeline *timeline, gpointer data, GError **error);
  void (*report_skipped)(const GError *error, gpointer data);
  gpointer data;
  const GeoFormulas *formulas; /* whose parameters are columns too; may be NULL */
} GeoFeedClient;

typedef struct GeoFeed GeoFeed;

/* `settings` must give .chan files a frame rate, and have input=auto only for a pipe. */
GeoFeed *geo_feed_new(const GeoKeyframeSettings *settings, const GeoFeedClient *client);
void geo_feed_free(GeoFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GeoFeed, geo_feed_free)

/* These never fail for a bad live line. `ends_line` is for a datagram, which needs no line end. Once the
 * input is live, a push may also be one whole packet of OSC. */
gboolean geo_feed_push(GeoFeed *feed, const void *bytes, gsize size, gboolean ends_line, GError **error);
gboolean geo_feed_end(GeoFeed *feed, GError **error);
/* Decides that an undecided pipe is live, unless its text could only be a file. */
gboolean geo_feed_stop_waiting(GeoFeed *feed, GError **error);

/* For a file whose size is known beforehand. */
gboolean geo_feed_check_size(guint64 size, GError **error);

GeoFeedKind geo_feed_kind(const GeoFeed *feed);
gboolean geo_feed_has_ended(const GeoFeed *feed);
/* The newest value of each column, over the live lines so far. */
const GeoKey *geo_feed_newest(const GeoFeed *feed);
/* Prepared, or NULL if there are no keys to use yet. It lasts until the feed is next changed. */
GeoTimeline *geo_feed_timeline(GeoFeed *feed);
