/* Makes a keyframe of a JSON object. */
#pragma once

#include "elements/keyframes/json_scanner.h"
#include "elements/keyframes/key.h"

/* An object with no keys, such as the one around an array of keyframes, gives nothing to `take`. */
gboolean geo_json_read_key(const GeoJsonObject *object, GeoKeyFunc take, gpointer data, GError **error);
