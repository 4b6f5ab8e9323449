/* Recognises a column by its name, whatever the letter case and punctuation, with or without a unit:
 * "disk-inner", "Disk Inner", "disk_inner (M)". */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;        /* folded; NULL ends a list */
  double scale;            /* to the column's own unit */
  gboolean is_last_resort; /* a name with this unit is chosen only if the column has no other */
} GeoUnit;

#define GEO_ANGLE_UNITS                                                                                      \
  {"deg", 1}, {"degree", 1}, {"degrees", 1}, {"rad", 180 / G_PI}, {                                          \
    "radians", 180 / G_PI                                                                                    \
  }
extern const GeoUnit geo_angle_units[];

typedef struct GeoColumn {
  const char *name;
  const char *aliases;  /* parted by spaces, best first; may be NULL */
  const GeoUnit *units; /* may be NULL */
  gboolean required;
  gboolean holds_words;  /* rather than numbers */
  gboolean holds_angles; /* which may be sexagesimal */
  gboolean heeds_case;   /* two names that differ in case are two quantities, and the capital is meant */
  const struct GeoColumn *substitute; /* makes a required column needless */
} GeoColumn;

typedef struct {
  guint column;
  const GeoUnit *unit; /* NULL if the name has none */
  guint rank;          /* of two names for one column, the lower is the better */
} GeoColumnMatch;

typedef struct {
  const GeoColumn *columns;
  guint count;
  GHashTable *matches; /* by folded name, or by an exact one, which comes first */
  /* May be NULL. For a folded name that is no column but means something, a new text on why it cannot be one.
   */
  char *(*explain)(const char *folded);
} GeoColumnSet;

/* The columns must outlive the set. */
void geo_column_set_init(GeoColumnSet *set, const GeoColumn *columns, guint count);
void geo_column_set_clear(GeoColumnSet *set);

/* NULL for an unknown name. */
const GeoColumnMatch *geo_column_set_find(const GeoColumnSet *set, const char *name);
/* Says that the name is unknown, and which one may be meant. Returns FALSE. */
gboolean geo_column_set_fail_unknown(const GeoColumnSet *set, const char *name, GError **error);
/* Likewise, with other `advice` for a name that is like none. */
gboolean geo_column_set_fail_unknown_with(const GeoColumnSet *set, const char *name, const char *advice,
                                          GError **error);
/* Likewise, for any list of names. */
gboolean geo_fail_unknown_name(const char *name, const GPtrArray *known, const char *advice, GError **error);

/* Fails, with the reason, if the set can explain why the name is no column. */
gboolean geo_column_set_check_barred(const GeoColumnSet *set, const char *name, GError **error);

/* Whether the name is that of a row index or of free text, which readers pass over. */
gboolean geo_column_is_annotation(const char *name);
/* For a cell in a row of units. Mere punctuation counts as no unit, and leaves `found` alone. */
gboolean geo_column_find_unit(const GeoColumn *column, const char *text, const GeoUnit **found);
/* Says that the unit is unknown, and which are known. Returns FALSE. */
gboolean geo_column_fail_unit(const GeoColumn *column, const char *text, GError **error);

/* Only the letters and digits of UTF-8 text, in lower case. */
char *geo_fold_name(const char *name);
