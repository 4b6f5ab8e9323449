/* Equirectangular pictures and their mips, in the kernels' texels. */
#pragma once

#include "kernels/frame.h"
#include "kernels/sky_sources.h"

#include <glib.h>

/* Places a texture at *words, and moves that past it. */
GeoTexture geo_texture_lay_out(int width, int height, gsize *words);
void geo_texture_fill(const GeoTexture *texture, const float *rgb, uint32_t *data);

/* Returns the number of mips. */
int geo_pyramid_lay_out(int width, int height, GeoTexture mips[GEO_MAX_MIPS], gsize *words);
/* Overwrites the image. FALSE if memory runs out. */
gboolean geo_pyramid_fill(GeoSkyImage *image, const GeoTexture *mips, int count, uint32_t *data);
