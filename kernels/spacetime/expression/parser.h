/* From the text of a formula to a term of a graph. */
#pragma once

#include "kernels/spacetime/expression/graph.h"

#define GEO_FORMULA_MAX_DEPTH 100

/* `names` maps the names that the formula may use to their terms, by GINT_TO_POINTER(). On failure it gives
 * 0, and *fault points to the place in the text, which is UTF-8. */
GeoTerm geo_formula_parse(GeoGraph *graph, GHashTable *names, const char *text, const char **fault,
                          GError **error);

/* How many bytes at the start of the text make a name. */
gsize geo_formula_name_length(const char *text);
gboolean geo_formula_has_function(const char *name);
