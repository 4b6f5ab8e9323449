#pragma once

#include "elements/files/map_frame.h"

/* A whole FITS file from a map of rays, as doc/formats.md describes it. */
GBytes *geo_fits_write(const GeoMapFrame *frame, GError **error);
