/* Reads a flat picture with alpha, in any of the formats of skies. */
#pragma once

#include "kernels/api/picture.h"

/* `warning`, which may be NULL, is set when the picture was read but may not be what the user meant. */
GeoPicture *geo_picture_read(const char *path, GError **warning, GError **error);
