#pragma once

#include "elements/skymux/matcher.h"

/* Takes the event, and seeks what is upstream of both pads. Only the camera has to follow: a sky that cannot
 * goes on from where it is. */
gboolean geo_sky_seek(GeoSkyMatcher *matcher, GstPad *camera, GstPad *sky, GstEvent *event);
