/* The haze and flames round a camera that is close to the thin disk. */
#pragma once

#include "kernels/api/geodesic-camera.h"
#include "kernels/plan/disk.h"

/* `frame` has its size and its chart. */
GeoHaze geo_plan_haze(const GeoCamera *camera, const GeoLook *look, const GeoDiskShape *shape,
                      const GeoFrame *frame);
