/* The syntax is that of GLib's key files. GKeyFile does not read them here, since it cannot tell on which
 * line a key was, and drops the first of two keys with one name without a word. */
#include "kernels/spacetime/file/key_file.h"

#include "kernels/api/error.h"
#include "kernels/spacetime/expression/parser.h"
#include "kernels/spacetime/file/spherical.h"

#include <math.h>
#include <string.h>

#define REFUSE(error, ...) GEO_FAIL(error, GEO_ERROR_FORMAT, __VA_ARGS__)

/* They are read in this order, whatever theirs in the file. */
typedef enum { METRIC, PARAMETERS, DEFINITIONS, COMPONENTS, GROUPS } Group;
static const char *const group_names[GROUPS] = {"metric", "parameters", "definitions", "components"};
static const char *const coordinate_names[2][4] = {{"t", "x", "y", "z"}, {"t", "r", "theta", "phi"}};

typedef struct {
  Group group;
  guint line;
  const char *start, *name, *value; /* all within that line */
} Entry;

typedef struct {
  GeoMetricFile *file;
  GeoGraph *graph;
  GHashTable *names; /* to terms */
  gboolean has_coordinates;
  guint component_lines[4][4];
  const char *fault; /* within the entry's value, or NULL */
} Reader;

static char *trim(char *text) {
  while (g_unichar_isspace(g_utf8_get_char(text)))
    text = g_utf8_next_char(text);
  for (char *last; (last = g_utf8_find_prev_char(text, text + strlen(text)));) {
    if (!g_unichar_isspace(g_utf8_get_char(last)))
      break;
    *last = '\0';
  }
  return text;
}

static char *unquote(char *value) {
  const gsize length = strlen(value);
  if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
    return value;
  value[length - 1] = '\0';
  return trim(value + 1);
}

static gboolean read_group(char *line, Group *group, GError **error) {
  if (g_str_has_suffix(line, "]")) {
    line[strlen(line) - 1] = '\0';
    const char *name = trim(line + 1);
    for (*group = METRIC; *group < GROUPS; ++*group)
      if (g_ascii_strcasecmp(name, group_names[*group]) == 0)
        return TRUE;
  }
  return REFUSE(error, "unknown group; there are [metric], [parameters], [definitions] and [components]");
}

/* Cuts the line up in place. */
static gboolean split_line(char *start, guint number, Group *group, GArray *entries, GError **error) {
  start[strcspn(start, "#")] = '\0';
  char *line = trim(start), *equals = strchr(line, '=');
  if (!*line || *line == ';')
    return TRUE;
  if (*line == '[')
    return read_group(line, group, error);
  if (!equals)
    return REFUSE(error, "expected NAME = VALUE, a [group] or a # comment; a formula must fit on one line");
  if (*group == GROUPS)
    return REFUSE(error, "this comes before the first group, such as [metric]");
  *equals = '\0';
  const Entry entry = {*group, number, start, trim(line), unquote(trim(equals + 1))};
  g_array_append_val(entries, entry);
  const gsize length = geo_formula_name_length(entry.name);
  return (length > 0 && length <= GEO_FORMULAS_MAX_NAME && !entry.name[length]) ||
         REFUSE(error, "expected a name before the =, of up to %d letters, digits and underscores",
                GEO_FORMULAS_MAX_NAME);
}

static gboolean read_setting(Reader *reader, const Entry *entry, GError **error) {
  if (g_ascii_strcasecmp(entry->name, "coordinates") != 0)
    return REFUSE(error, "unknown key \"%s\"; [metric] has only coordinates", entry->name);
  if (reader->has_coordinates)
    return REFUSE(error, "coordinates is given twice");
  const gboolean spherical = g_ascii_strcasecmp(entry->value, "spherical") == 0;
  if (!spherical && g_ascii_strcasecmp(entry->value, "cartesian") != 0)
    return REFUSE(error, "coordinates must be spherical or cartesian");
  GeoTerm coordinates[4];
  for (int i = 0; i < 4; i++)
    coordinates[i] = geo_graph_input(reader->graph, GEO_IN_T + i);
  if (spherical)
    geo_spherical_coordinates(reader->graph, coordinates + 1);
  for (int i = 0; i < 4; i++)
    g_hash_table_insert(reader->names, (gpointer)coordinate_names[spherical][i],
                        GINT_TO_POINTER(coordinates[i]));
  reader->file->spherical = spherical;
  return reader->has_coordinates = TRUE;
}

static gboolean define(Reader *reader, const char *name, GeoTerm term, GError **error) {
  if (geo_formula_has_function(name) || g_hash_table_contains(reader->names, name))
    return REFUSE(error, "\"%s\" already has a meaning", name);
  return g_hash_table_insert(reader->names, (gpointer)name, GINT_TO_POINTER(term));
}

static GHashTable *new_names(GeoGraph *graph) {
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(names, "pi", GINT_TO_POINTER(geo_graph_constant(graph, M_PI)));
  return names;
}

static gboolean read_number(const char *text, double *value, const char **fault, GError **error) {
  g_autoptr(GeoGraph) graph = geo_graph_new();
  g_autoptr(GHashTable) names = new_names(graph);
  const GeoTerm term = geo_formula_parse(graph, names, text, fault, error);
  *value = copysign(graph->nodes[ABS(term)].value, term);
  if (!term)
    g_prefix_error(error, "a parameter must be a number: ");
  return term != 0;
}

gboolean geo_metric_file_number(const char *text, double *value, GError **error) {
  const char *fault;
  return read_number(text, value, &fault, error);
}

static gboolean read_parameter(Reader *reader, const Entry *entry, GError **error) {
  GPtrArray *names = reader->file->parameter_names;
  if (names->len == GEO_FORMULAS_MAX_PARAMETERS)
    return REFUSE(error, "past the limit of %d parameters; those that never change can be definitions",
                  GEO_FORMULAS_MAX_PARAMETERS);
  if (!define(reader, entry->name, geo_graph_input(reader->graph, GEO_INPUTS + (int)names->len), error))
    return FALSE;
  g_ptr_array_add(names, g_strdup(entry->name));
  return read_number(entry->value, &reader->file->defaults[names->len - 1], &reader->fault, error);
}

static GeoTerm read_formula(Reader *reader, const Entry *entry, GError **error) {
  const GeoTerm term = geo_formula_parse(reader->graph, reader->names, entry->value, &reader->fault, error);
  if (term)
    reader->fault = NULL;
  return term;
}

static gboolean read_definition(Reader *reader, const Entry *entry, GError **error) {
  const GeoTerm term = read_formula(reader, entry, error);
  return term && define(reader, entry->name, term, error);
}

static gboolean read_component(Reader *reader, const Entry *entry, GError **error) {
  const char *const *names = coordinate_names[reader->file->spherical];
  for (int i = 0; i < 16; i++) {
    const int row = i / 4, column = i % 4;
    if (!g_str_has_prefix(entry->name, names[row]) ||
        strcmp(entry->name + strlen(names[row]), names[column]) != 0)
      continue;
    if (reader->component_lines[row][column])
      return REFUSE(error, "%s is given on line %u already, perhaps with its indices swapped", entry->name,
                    reader->component_lines[row][column]);
    reader->component_lines[row][column] = reader->component_lines[column][row] = entry->line;
    const GeoTerm term = read_formula(reader, entry, error);
    reader->file->components[row][column] = reader->file->components[column][row] = term;
    return term != 0;
  }
  return REFUSE(error, "unknown component \"%s\"; a name joins two of t, %s, %s and %s, as in t%s",
                entry->name, names[1], names[2], names[3], names[3]);
}

static gboolean read_entries(Reader *reader, const GArray *entries, Group group, const char *copy,
                             const char *text, GError **error) {
  static gboolean (*const readers[GROUPS])(Reader *, const Entry *, GError **) = {
      read_setting, read_parameter, read_definition, read_component};
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    reader->fault = NULL;
    if (entry->group != group || readers[group](reader, entry, error))
      continue;
    if (reader->fault)
      g_prefix_error(error, "line %u, column %ld: ", entry->line,
                     1 + g_utf8_strlen(text + (entry->start - copy), reader->fault - entry->start));
    else
      g_prefix_error(error, "line %u: ", entry->line);
    return FALSE;
  }
  return TRUE;
}

static gboolean split_lines(char *text, GArray *entries, GError **error) {
  Group group = GROUPS;
  guint number = 1;
  for (char *line; (line = strsep(&text, "\n")); number++)
    if (!split_line(line, number, &group, entries, error)) {
      g_prefix_error(error, "line %u: ", number);
      return FALSE;
    }
  return TRUE;
}

gboolean geo_metric_file_read(GeoMetricFile *file, GeoGraph *graph, const char *text, GError **error) {
  g_autofree char *copy = g_strdup(text);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_autoptr(GHashTable) names = new_names(graph);
  Reader reader = {file, graph, names};
  for (int i = 0; i < 16; i++)
    file->components[i / 4][i % 4] = GEO_ZERO;
  if (!split_lines(copy, entries, error))
    return FALSE;
  for (Group group = METRIC; group < GROUPS; group++) {
    if (!read_entries(&reader, entries, group, copy, text, error))
      return FALSE;
    if (!reader.has_coordinates)
      return REFUSE(error, "it lacks coordinates = spherical or cartesian, in the group [metric]");
  }
  for (int i = 0; i < 4; i++)
    if (!reader.component_lines[i][i])
      return REFUSE(error, "[components] lacks %s%s, so the metric cannot be flat far away",
                    coordinate_names[file->spherical][i], coordinate_names[file->spherical][i]);
  return TRUE;
}
