#include "elements/keyframes/reader.h"

#include "elements/common/input_file.h"
#include "elements/keyframes/chan.h"
#include "elements/keyframes/json.h"
#include "elements/table/table.h"

#include <string.h>

typedef enum { UNKNOWN, TABLE, JSON, CHAN } Format;

struct GeoReader {
  const GeoKeyColumns *columns;
  GeoKeyFunc on_key;
  gpointer data;
  gboolean live, reads_chan;
  GeoChanReader chan;
  Format format; /* of a file */
  GeoTextStream *stream;
  GeoTable *table;
  GeoJsonScanner *scanner;
};

static GeoReader *new_reader(const GeoKeyColumns *columns, gboolean live, GeoKeyFunc on_key, gpointer data) {
  GeoReader *reader = g_new(GeoReader, 1);
  *reader = (GeoReader){columns,
                        on_key,
                        data,
                        live,
                        .stream = geo_text_stream_new(!live),
                        .table = geo_table_new(&columns->set, live ? GEO_TABLE_LIVE : 0)};
  return reader;
}

GeoReader *geo_reader_new(GeoReaderMode mode, const GeoChanSettings *chan, GeoKeyFunc on_key, gpointer data) {
  return geo_reader_new_with(geo_key_columns(), mode, chan, on_key, data);
}

GeoReader *geo_reader_new_with(const GeoKeyColumns *columns, GeoReaderMode mode, const GeoChanSettings *chan,
                               GeoKeyFunc on_key, gpointer data) {
  GeoReader *reader = new_reader(columns, mode == GEO_READER_LIVE, on_key, data);
  reader->reads_chan = TRUE;
  reader->chan = (GeoChanReader){*chan, reader->live};
  return reader;
}

GeoReader *geo_reader_new_for(const GeoKeyColumns *columns, GeoKeyFunc on_key, gpointer data) {
  return new_reader(columns, FALSE, on_key, data);
}

void geo_reader_free(GeoReader *reader) {
  geo_text_stream_free(reader->stream);
  geo_table_free(reader->table);
  g_clear_pointer(&reader->scanner, geo_json_scanner_free);
  g_free(reader);
}

void geo_reader_feed(GeoReader *reader, const void *bytes, gsize size) {
  geo_text_stream_feed(reader->stream, bytes, size);
}

void geo_reader_end_line(GeoReader *reader) {
  geo_text_stream_end_line(reader->stream);
}

gboolean geo_reader_needs_whole_file(const GeoReader *reader) {
  return geo_text_stream_is_wide(reader->stream) ||
         (reader->scanner && geo_json_scanner_is_document(reader->scanner));
}

static gboolean read_cell(GeoTable *table, guint column, GeoKey *key, GError **error) {
  const char *text = geo_table_text(table, column);
  double number;
  if (!text)
    return TRUE;
  if (key->columns->columns[column].holds_words)
    return geo_key_set_choice(key, column, text, error) || geo_table_prefix_location(table, column, error);
  return geo_table_number(table, column, &number, error) &&
         (geo_key_set_number(key, column, number, error) || geo_table_prefix_location(table, column, error));
}

static gboolean read_table_line(GeoReader *reader, const char *line, guint64 line_number, GError **error) {
  const GeoTextResult result = geo_table_read_line(reader->table, line, line_number, error);
  if (result != GEO_TEXT_FOUND)
    return result == GEO_TEXT_NOTHING;
  reader->format = TABLE;
  GeoKey key;
  geo_key_init(&key, line_number);
  key.columns = reader->columns;
  for (guint column = 0; column < reader->columns->set.count; column++)
    if (!read_cell(reader->table, column, &key, error))
      return FALSE;
  gint bad_column = -1;
  if (geo_key_is_empty(&key) || reader->on_key(&key, reader->data, &bad_column, error))
    return TRUE;
  return geo_table_prefix_location(reader->table, MAX(bad_column, 0), error);
}

static gboolean read_object(const GeoJsonObject *object, gpointer data, GError **error) {
  const GeoReader *reader = data;
  return geo_json_read_key(object, reader->columns, reader->on_key, reader->data, error);
}

/* A title may start with a bracket too, but not with one of these pairs. */
static gboolean starts_json(const char *text) {
  text += strspn(text, " \t");
  if (*text != '[')
    return *text == '{';
  text += 1 + strspn(text + 1, " \t");
  return *text && strchr("{[]\n", *text);
}

static gboolean may_be_chan(const GeoReader *reader) {
  return reader->reads_chan && reader->format == UNKNOWN && !geo_table_has_header(reader->table);
}

static gboolean advise(const GeoReader *reader, GError **error) {
  return may_be_chan(reader) && geo_chan_advise(&reader->chan, error);
}

static gboolean read_line(GeoReader *reader, const char *line, GError **error) {
  const guint64 line_number = geo_text_stream_line_number(reader->stream);
  if (reader->live && starts_json(line)) {
    g_autoptr(GeoJsonScanner) scanner = geo_json_scanner_new(line_number, read_object, reader);
    return geo_json_scanner_feed(scanner, line, strlen(line), error) &&
           geo_json_scanner_finish(scanner, error);
  }
  if (may_be_chan(reader)) {
    const GeoChanLine kind = geo_chan_recognise(&reader->chan, line);
    if (kind == GEO_CHAN_NAMES)
      return TRUE;
    reader->format = kind == GEO_CHAN_ROW ? CHAN : UNKNOWN;
  }
  if (reader->format != CHAN)
    return read_table_line(reader, line, line_number, error) || advise(reader, error);
  if (reader->live)
    reader->format = UNKNOWN;
  return geo_chan_read_key(&reader->chan, line, line_number, reader->on_key, reader->data, error);
}

gboolean geo_reader_read(GeoReader *reader, GError **error) {
  for (;;) {
    gsize size;
    const char *text = geo_text_stream_peek(reader->stream, &size);
    if (!reader->live && reader->format == UNKNOWN && starts_json(text)) {
      reader->format = JSON;
      reader->scanner =
          geo_json_scanner_new(geo_text_stream_line_number(reader->stream) + 1, read_object, reader);
    }
    if (reader->format == JSON) {
      geo_text_stream_skip(reader->stream, size);
      return geo_json_scanner_feed(reader->scanner, text, size, error);
    }
    const GeoTextResult result = geo_text_stream_next_line(reader->stream, &text, error);
    if (result != GEO_TEXT_FOUND)
      return result == GEO_TEXT_NOTHING;
    if (!read_line(reader, text, error))
      return FALSE;
  }
}

gboolean geo_reader_finish(GeoReader *reader, GError **error) {
  geo_reader_end_line(reader);
  if (!geo_reader_read(reader, error))
    return FALSE;
  if (reader->format == JSON)
    return geo_json_scanner_finish(reader->scanner, error);
  if (reader->format == CHAN)
    return geo_chan_finish(&reader->chan, error);
  return geo_table_finish(reader->table, error) || advise(reader, error);
}

static gboolean read_piece(const void *bytes, gsize size, gpointer reader, GError **error) {
  geo_reader_feed(reader, bytes, size);
  return geo_reader_read(reader, error);
}

gboolean geo_reader_read_file(GeoReader *reader, const char *path, guint64 most_bytes, GError **error) {
  return geo_file_read(path, most_bytes, read_piece, reader, error) && geo_reader_finish(reader, error);
}
