/* A built-in sky's picture, as it is painted: see sky/clouds.h. */
#pragma once

#include "kernels/api/sky_sources.h"
#include "kernels/data/film.h"

typedef enum { GEO_MILKY_WAY, GEO_FAR_GALAXY } GeoGalaxy;

typedef struct {
  GeoGalaxy galaxy;
  GeoLightImage stars, gas, dust; /* the layers of a Clouds */
  GeoSkyImage *picture;           /* NULL while they are being made */
} GeoPainting;
