#pragma once

#include "elements/files/map_frame.h"

/* geodesicexrenc's properties. */
typedef struct {
  gint channel_type; /* exr_pixel_type_t */
  gint compression;  /* exr_compression_t */
} GeoExrSettings;

extern const GeoParameterTable geo_exr_parameters;

/* A whole OpenEXR file from a map of light, as doc/formats.md describes it. */
GBytes *geo_exr_write(const GeoMapFrame *frame, const GeoExrSettings *settings, GError **error);
