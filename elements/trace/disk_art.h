/* The user's picture and colours for the disk. They are kept while the settings stay the same. */
#pragma once

#include "elements/settings/trace.h"
#include "kernels/api/scene.h"

typedef struct {
  GeoPicture *picture;
  char *path; /* of the file that it came from */
} GeoDiskArt;

/* Sets the scene's disk_picture, which lasts until the next call, and its disk_colours. `element` posts
 * warnings. */
gboolean geo_disk_art_choose(GeoDiskArt *art, GstElement *element, const GeoTraceSettings *settings,
                             GeoScene *scene, GError **error);
void geo_disk_art_clear(GeoDiskArt *art);
