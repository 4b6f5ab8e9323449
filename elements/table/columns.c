#include "elements/table/columns.h"

#include "elements/table/messages.h"
#include "kernels/api/error.h"

#include <string.h>

#define MAX_COMPARED 32
#define LAST_RESORT_RANK (1u << 16)

const GeoUnit geo_angle_units[] = {GEO_ANGLE_UNITS, {NULL}};

char *geo_fold_name(const char *name) {
  GString *folded = g_string_new(NULL);
  for (; *name; name = g_utf8_next_char(name))
    if (g_unichar_isalnum(g_utf8_get_char(name)))
      g_string_append_unichar(folded, g_unichar_tolower(g_utf8_get_char(name)));
  return g_string_free(folded, FALSE);
}

static void add_match(GeoColumnSet *set, const char *name, GeoColumnMatch match) {
  g_autofree char *spelling = g_strconcat(name, match.unit ? match.unit->name : "", NULL);
  g_hash_table_insert(set->matches, geo_fold_name(spelling), g_memdup2(&match, sizeof match));
}

void geo_column_set_init(GeoColumnSet *set, const GeoColumn *columns, guint count) {
  *set = (GeoColumnSet){columns, count, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  for (guint column = 0; column < count; column++) {
    g_autofree char *all = g_strjoin(" ", columns[column].name, columns[column].aliases, NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);
    guint rank = 0;
    for (char **name = names; *name; name++) {
      for (const GeoUnit *unit = columns[column].units; unit && unit->name; unit++)
        add_match(set, *name,
                  (GeoColumnMatch){column, unit, rank++ + (unit->is_last_resort ? LAST_RESORT_RANK : 0)});
      add_match(set, *name, (GeoColumnMatch){column, NULL, rank++});
    }
  }
}

void geo_column_set_clear(GeoColumnSet *set) {
  g_clear_pointer(&set->matches, g_hash_table_unref);
}

const GeoColumnMatch *geo_column_set_find(const GeoColumnSet *set, const char *name) {
  g_autofree char *folded = geo_fold_name(name);
  const GeoColumnMatch *exact = g_hash_table_lookup(set->matches, name);
  return exact ? exact : g_hash_table_lookup(set->matches, folded);
}

/* Levenshtein's, over the first MAX_COMPARED bytes. */
static guint edit_distance(const char *first, const char *second) {
  const guint length = (guint)strnlen(second, MAX_COMPARED);
  guint costs[MAX_COMPARED + 1];
  for (guint j = 0; j <= MAX_COMPARED; j++)
    costs[j] = j;
  for (guint i = 0; first[i] && i < MAX_COMPARED; i++) {
    guint diagonal = costs[0]++;
    for (guint j = 1; j <= length; j++) {
      const guint replaced = diagonal + (first[i] != second[j - 1]);
      diagonal = costs[j];
      costs[j] = MIN(replaced, MIN(costs[j], costs[j - 1]) + 1);
    }
  }
  return costs[length];
}

gboolean geo_column_set_check_barred(const GeoColumnSet *set, const char *name, GError **error) {
  g_autofree char *bare = g_strndup(name, strcspn(name, "([")), *folded = geo_fold_name(bare);
  g_autofree char *reason = set->explain ? set->explain(folded) : NULL, *excerpt = geo_text_excerpt(name);
  return !reason || GEO_FAIL(error, GEO_ERROR_FORMAT, "\"%s\" cannot be a column: %s", excerpt, reason);
}

gboolean geo_fail_unknown_name(const char *name, const GPtrArray *known, const char *advice, GError **error) {
  g_autofree char *folded = geo_fold_name(name), *excerpt = geo_text_excerpt(name);
  const char *nearest = NULL;
  guint least = MIN(3 + strlen(folded) / 8, strlen(folded));
  for (guint i = 0; i < known->len; i++) {
    g_autofree char *other = geo_fold_name(known->pdata[i]);
    const guint distance = edit_distance(folded, other);
    if (distance < least) {
      least = distance;
      nearest = known->pdata[i];
    }
  }
  if (nearest)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "unknown name \"%s\"; did you mean \"%s\"?", excerpt, nearest);
  return GEO_FAIL(error, GEO_ERROR_FORMAT, "unknown name \"%s\"; %s", excerpt, advice);
}

gboolean geo_column_set_fail_unknown_with(const GeoColumnSet *set, const char *name, const char *advice,
                                          GError **error) {
  g_autoptr(GPtrArray) known = g_ptr_array_sized_new(set->count);
  for (guint i = 0; i < set->count; i++)
    g_ptr_array_add(known, (gpointer)set->columns[i].name);
  return geo_column_set_check_barred(set, name, error) && geo_fail_unknown_name(name, known, advice, error);
}

gboolean geo_column_set_fail_unknown(const GeoColumnSet *set, const char *name, GError **error) {
  return geo_column_set_fail_unknown_with(set, name, "free text belongs under \"comment\"", error);
}

gboolean geo_column_is_annotation(const char *name) {
  static const char *const names[] = {"index",   "comment", "comments", "note",        "notes", "remark",
                                      "remarks", "label",   "name",     "description", NULL};
  g_autofree char *folded = geo_fold_name(name);
  return g_strv_contains(names, folded) || g_str_has_prefix(folded, "unnamed");
}

gboolean geo_column_find_unit(const GeoColumn *column, const char *text, const GeoUnit **found) {
  g_autofree char *folded = geo_fold_name(text);
  for (const GeoUnit *unit = column->units; unit && unit->name; unit++)
    if (strcmp(unit->name, folded) == 0) {
      *found = unit;
      return TRUE;
    }
  return !*folded;
}

gboolean geo_column_fail_unit(const GeoColumn *column, const char *text, GError **error) {
  g_autofree char *excerpt = geo_text_excerpt(text);
  g_autoptr(GString) known = g_string_new(NULL);
  for (const GeoUnit *unit = column->units; unit && unit->name; unit++)
    g_string_append_printf(known, "%s%s", known->len ? ", " : "is not one of: ", unit->name);
  return GEO_FAIL(error, GEO_ERROR_FORMAT, "the unit \"%s\" %s", excerpt,
                  known->len ? known->str : "cannot be converted; leave it out");
}
