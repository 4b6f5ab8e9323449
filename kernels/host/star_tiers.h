/* The index of stars. Tier n holds the brightest 4^-n of them, and a map of the glow of the others. */
#pragma once

#include "kernels/frame.h"
#include "kernels/sky_sources.h"

#include <glib.h>

/* Places the tiers at *words and moves that past them. Returns their number. */
int geo_star_tiers_lay_out(gsize stars, GeoStarTier tiers[GEO_MAX_STAR_TIERS], gsize *words);
/* Sorts `catalog`, which holds GeoCatalogStars. `data` is zeroed. FALSE if memory runs out. */
gboolean geo_star_tiers_fill(GArray *catalog, const GeoStarTier *tiers, int count, uint32_t *data);
