/* A sky, prepared for the kernels: a picture with its mips, tiers of stars, or both. It never changes. */
#pragma once

#include "kernels/frame.h"
#include "kernels/look.h"
#include "kernels/sky_sources.h"

#include <glib.h>

typedef struct {
  GeoSkyIndex index;
  uint32_t *data; /* begins with the index */
  gsize words;
  int mips, tiers;
  gsize stars;
  gboolean galactic; /* the built-in sky, whose picture is the Milky Way */
} GeoSky;

/* Takes the image's pixels. */
GeoSky *geo_sky_new_picture(GeoSkyImage *image, GError **error);
/* Of GeoCatalogStar, at phi = right ascension and theta = 90 degrees - declination. */
GeoSky *geo_sky_new_catalog(const GArray *stars, GError **error);
/* The bright stars over fainter seeded ones and the Milky Way, which has more detail if `fine`. */
GeoSky *geo_sky_new_galaxy(const GArray *bright_stars, gboolean fine, GError **error);
GeoSky *geo_sky_ref(GeoSky *sky);
void geo_sky_unref(GeoSky *sky);

/*  `sky` is NULL unless the kind is GEO_SKY_DATA. */
GeoSkyView geo_plan_sky(GeoSkyKind kind, const GeoSky *sky, const GeoLook *look, int width);
/* For a wormhole. Without a sky of its `own`, the far side has a likeness of the `near` one. */
GeoSkyView geo_plan_far_sky(const GeoSkyView *near_view, const GeoSky *near, const GeoSky *own,
                            const GeoLook *look, int width);
