/* Finds the picture among the parts and layers of an OpenEXR file. */
#pragma once

#include "elements/common/exr.h"
#include "elements/readers/sky_decoders.h"

typedef enum { GEO_EXR_RGB, GEO_EXR_XYZ, GEO_EXR_LUMINANCE_CHROMA, GEO_EXR_GREY } GeoExrModel;

typedef struct {
  int part;
  GeoExrModel model;
  const exr_attr_chlist_entry_t
      *channels[3];                     /* in the model's order, or NULL; they last as the context does */
  const exr_attr_chlist_entry_t *alpha; /* or NULL */
} GeoExrLayer;

gboolean geo_exr_choose_layer(const GeoSkyFile *file, exr_const_context_t context, GeoExrLayer *layer,
                              GError **error);
