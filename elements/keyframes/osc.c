#include "elements/keyframes/osc.h"

#include "elements/table/messages.h"
#include "elements/table/number.h"
#include "elements/table/words.h"
#include "kernels/api/error.h"

#include <float.h>
#include <lo/lo.h>
#include <string.h>

#define PREFIX "/geodesic/"
#define BUNDLE "#bundle"
#define BUNDLE_HEADER (sizeof BUNDLE + sizeof(lo_timetag))
#define MAX_NESTING 16

/* A message's argument. */
typedef struct {
  const char *text; /* NULL for a number */
  double number;
} Argument;

static gboolean is_bundle(const guint8 *bytes, gsize size) {
  return size >= sizeof BUNDLE && memcmp(bytes, BUNDLE, sizeof BUNDLE) == 0;
}

gboolean geo_osc_is_packet(const guint8 *bytes, gsize size) {
  return is_bundle(bytes, size) || (size > 0 && bytes[0] == '/' && memchr(bytes, 0, size));
}

/* The decimal that the sender meant. As it stands, the float 0.01 is outside a range that starts at 0.01. */
static double widen(float number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  const double decimal =
      g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%." G_STRINGIFY(FLT_DIG) "g", number), NULL);
  return fabs(decimal) <= FLT_MAX && (float)decimal == number ? decimal : number;
}

/* liblo aligns arguments to four bytes only, so they are copied out. */
static gboolean read_argument(char type, const void *bytes, Argument *argument, GError **error) {
  lo_arg value = {0};
  if (lo_is_numerical_type(type))
    memcpy(&value, bytes, type == LO_INT32 || type == LO_FLOAT ? 4 : 8);
  if (lo_is_string_type(type))
    argument->text = bytes;
  else if (type == LO_FLOAT)
    argument->number = widen(value.f);
  else if (lo_is_numerical_type(type))
    argument->number = (double)lo_hires_val(type, &value);
  else if (type == LO_TRUE || type == LO_FALSE || type == LO_INFINITUM)
    argument->number = type != LO_FALSE;
  else
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the type '%c' is neither a number nor a string", type);
  return !argument->text || g_utf8_validate(argument->text, -1, NULL) ||
         GEO_FAIL(error, GEO_ERROR_FORMAT, "the string is not UTF-8");
}

static gboolean set_choice(GeoKey *key, guint column, Argument argument, GError **error) {
  const GeoParameter *parameter = geo_key_columns()->parameters[column];
  const char *word = argument.text || parameter->type == GEO_PARAMETER_TEXT
                         ? argument.text
                         : geo_word_of(parameter, argument.number);
  return geo_key_set_choice(key, column, word ? word : GEO_NUMBER_TEXT(argument.number), error);
}

static gboolean set_number(GeoKey *key, const GeoColumnMatch *match, Argument argument, GError **error) {
  GeoNumber number = {argument.number};
  if (argument.text && !geo_number_read(argument.text, &number, error))
    return FALSE;
  if (number.ambiguous && number.decimal_mark == ',')
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "the comma is ambiguous; send a number");
  return geo_key_set_number(key, match->column, number.value * (match->unit ? match->unit->scale : 1), error);
}

/* A desk's button has a choice in its address, as in /disk/thick. It sends nothing or 1, and 0 when let go.
 */
static gboolean press_button(GeoKey *key, const char *name, Argument argument, GError **error) {
  const GeoColumnSet *set = &key->columns->set;
  const char *word = strrchr(name, '/');
  g_autofree char *column = g_strndup(name, word ? word - name : 0);
  const GeoColumnMatch *match = geo_column_set_find(set, column);
  if (!word || !match || !geo_key_column_is_choice(match->column))
    return geo_column_set_fail_unknown_with(set, name, "an address is a column, such as " PREFIX "yaw",
                                            error);
  return (!argument.text && argument.number == 0) || geo_key_set_choice(key, match->column, word + 1, error);
}

static gboolean apply_message(const char *address, lo_message message, GeoKey *key, GError **error) {
  const char *name = address + (g_str_has_prefix(address, PREFIX) ? strlen(PREFIX) : 1);
  const GeoColumnMatch *match = geo_column_set_find(&key->columns->set, name);
  const int count = lo_message_get_argc(message);
  if (match && count != 1)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "it takes one argument, not %d", count);
  Argument argument = {.number = 1};
  if (count > 0 &&
      !read_argument(lo_message_get_types(message)[0], lo_message_get_argv(message)[0], &argument, error))
    return FALSE;
  if (!match)
    return press_button(key, name, argument, error);
  return geo_key_column_is_choice(match->column) ? set_choice(key, match->column, argument, error)
                                                 : set_number(key, match, argument, error);
}

/* liblo 0.31 reads a blob's length before it knows that the message is long enough to hold one. */
static gboolean has_blob(const char *message, gsize size) {
  const gsize types = MIN((gsize)lo_strsize(message), size);
  return memchr(message + types, LO_BLOB, strnlen(message + types, size - types)) != NULL;
}

static gboolean read_message(const guint8 *bytes, gsize size, GeoKey *key, GError **error) {
  const char *address = (const char *)bytes;
  if (!geo_osc_is_packet(bytes, size) || size > G_MAXINT)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "an OSC message that has no address");
  lo_message message = NULL;
  GeoKey changed = *key;
  if (!g_utf8_validate(address, -1, NULL))
    GEO_SET_ERROR(error, GEO_ERROR_FORMAT, "the address is not UTF-8");
  else if (has_blob(address, size))
    GEO_SET_ERROR(error, GEO_ERROR_FORMAT, "a blob is neither a number nor a string");
  else if (!(message = lo_message_deserialise((void *)bytes, size, NULL)))
    GEO_SET_ERROR(error, GEO_ERROR_FORMAT, "it is cut short or malformed");
  const gboolean applied = message && apply_message(address, message, &changed, error);
  g_clear_pointer(&message, lo_message_free);
  if (applied) {
    *key = changed;
    return TRUE;
  }
  g_autofree char *excerpt = geo_text_excerpt(address);
  g_prefix_error(error, "the OSC message %s: ", excerpt);
  return FALSE;
}

/* liblo takes bundles apart only in a server, which has a socket of its own. */
// NOLINTNEXTLINE(misc-no-recursion): MAX_NESTING bounds it
static gboolean read_packet(const guint8 *bytes, gsize size, int nesting, GeoKey *key, GeoOscSkipFunc skip,
                            gpointer data, GError **error) {
  if (!is_bundle(bytes, size)) {
    g_autoptr(GError) refusal = NULL;
    if (!read_message(bytes, size, key, &refusal))
      skip(refusal, data);
    return TRUE;
  }
  if (nesting == MAX_NESTING)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "OSC bundles nested deeper than the limit of %d", MAX_NESTING);
  gsize at = BUNDLE_HEADER;
  while (at + 4 <= size) {
    guint32 length;
    memcpy(&length, bytes + at, sizeof length);
    length = GUINT32_FROM_BE(length);
    if (length > size - at - 4)
      break;
    if (!read_packet(bytes + at + 4, length, nesting + 1, key, skip, data, error))
      return FALSE;
    at += 4 + (gsize)length;
  }
  return at == size || GEO_FAIL(error, GEO_ERROR_FORMAT, "an OSC bundle that is cut short or malformed");
}

gboolean geo_osc_read(const guint8 *bytes, gsize size, GeoKey *key, GeoOscSkipFunc skip, gpointer data,
                      GError **error) {
  return read_packet(bytes, size, 0, key, skip, data, error);
}
