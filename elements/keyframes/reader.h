/* Makes keyframes of text in any of the formats, which it tells apart by their first lines. */
#pragma once

#include "elements/keyframes/key.h"
#include "elements/settings/camparse.h"

typedef enum {
  GEO_READER_FILE,
  GEO_READER_LIVE, /* each line stands alone, in any format, and reading can go on after an error */
} GeoReaderMode;

typedef struct GeoReader GeoReader;

GeoReader *geo_reader_new(GeoReaderMode mode, const GeoChanSettings *chan, GeoKeyFunc on_key, gpointer data);
/* The same with the columns of geo_key_columns_for(). */
GeoReader *geo_reader_new_with(const GeoKeyColumns *columns, GeoReaderMode mode, const GeoChanSettings *chan,
                               GeoKeyFunc on_key, gpointer data);
/* For a file with other columns, as a table or JSON. */
GeoReader *geo_reader_new_for(const GeoKeyColumns *columns, GeoKeyFunc on_key, gpointer data);
void geo_reader_free(GeoReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GeoReader, geo_reader_free)

void geo_reader_feed(GeoReader *reader, const void *bytes, gsize size);
/* Ends a last line that has no line end. */
void geo_reader_end_line(GeoReader *reader);
/* Gives `on_key` the keys in what was fed, up to the first error. */
gboolean geo_reader_read(GeoReader *reader, GError **error);
/* Reads the rest of a file, and refuses what only the whole of it shows. */
gboolean geo_reader_finish(GeoReader *reader, GError **error);
/* Feeds it a whole file, and finishes. The error does not name the file. */
gboolean geo_reader_read_file(GeoReader *reader, const char *path, guint64 most_bytes, GError **error);

/* Whether the text so far could only be a file: a JSON document, UTF-16 or UTF-32. */
gboolean geo_reader_needs_whole_file(const GeoReader *reader);
