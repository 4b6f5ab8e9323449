/* The built-in skies' sources, in the galactic frame that plan/sky.c describes. */
#pragma once

#include "kernels/api/sky_sources.h"

#include <glib.h>

/* Paints the Milky Way's glow, and returns the bright stars with seeded faint ones, as GeoCatalogStar. With
 * NULL for the bright stars it makes the sky beyond a wormhole. */
GArray *geo_galaxy_make(const GArray *bright_stars, gboolean fine, GeoSkyImage *glow, GError **error);
