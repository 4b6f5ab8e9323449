/* The kernel of a file's metric as machine code, which is kept in the user's cache folder. */
#pragma once

#include "kernels/data/dynamic.h"

#include <glib.h>

/* From the cache, or else compiled and put there. It does not depend on the parameters' values. */
GBytes *geo_formulas_cubin(const GeoFormulasPlan *plan, gboolean double_precision, int architecture,
                           GError **error);
