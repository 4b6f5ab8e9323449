#pragma once

#include "kernels/spacetime/spacetime.h"

#include <gst/gst.h>

/* The geodesiccamsrc properties that make the middle instant again as a still, in the form of
 * geo_settings_describe(). Their keywords are in geo_camera_parameters. There is no `motion` field: the first
 * frame of the default motion is the pose given. `whole` is the camera's spacetime, or NULL if the payload
 * holds all of it. */
GstStructure *geo_camera_describe(const GeoCamera *camera, const GeoSpacetime *whole);
