/* Flat pictures with alpha, which are prepared once and never change. */
#pragma once

#include "kernels/api/sky_sources.h"

#include <glib.h>

typedef struct GeoPicture GeoPicture;

/* `colours` are premultiplied. `alpha` has the same size, with the opacity as its green, or is NULL. */
GeoPicture *geo_picture_new(const GeoSkyImage *colours, const GeoSkyImage *alpha, GError **error);
GeoPicture *geo_picture_ref(GeoPicture *picture);
void geo_picture_unref(GeoPicture *picture);
