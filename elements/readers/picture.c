#include "elements/readers/picture.h"

#include "elements/readers/sky_decoders.h"

/* The decoders give three premultiplied colours, so alpha takes a second reading. */
static gboolean read_alpha(const char *path, const GeoSkyImage *colours, GeoSkyImage *alpha, GError **error) {
  g_autoptr(GString) repeated_warnings = g_string_new(NULL);
  GeoSkyFile file = {.path = path, .warnings = repeated_warnings, .is_flat = TRUE, .reads_alpha = TRUE};
  return geo_sky_decode(&file, alpha, error) &&
         ((alpha->width == colours->width && alpha->height == colours->height) ||
          GEO_FAIL(error, GEO_ERROR_FILE, "it changed while it was being read"));
}

GeoPicture *geo_picture_read(const char *path, GError **warning, GError **error) {
  g_autoptr(GString) warnings = g_string_new(NULL);
  GeoSkyFile file = {.path = path, .warnings = warnings, .is_flat = TRUE};
  GeoSkyImage colours = {0}, alpha = {0};
  GeoPicture *picture = NULL;
  if (geo_sky_decode(&file, &colours, error) &&
      (!file.has_alpha || read_alpha(path, &colours, &alpha, error)))
    picture = geo_picture_new(&colours, file.has_alpha ? &alpha : NULL, error);
  g_free(colours.rgb);
  g_free(alpha.rgb);
  if (!picture)
    g_prefix_error(error, "Cannot read the picture \"%s\": ", path);
  else if (warnings->len)
    GEO_SET_ERROR(warning, GEO_ERROR_FORMAT, "The picture \"%s\" may look wrong: %s", path, warnings->str);
  return picture;
}
