/* The haze and flames round a camera that is close to the thin disk. */
#pragma once

#include "kernels/api/geodesic-camera.h"
#include "kernels/plan/disk.h"

/* `frame` has its size, its chart and the rest of its disk. */
void geo_plan_haze(const GeoCamera *camera, const GeoLook *look, const GeoDiskShape *shape, GeoFrame *frame);
