/* The host's side of the general integrator's plan. */
#pragma once

#include "kernels/frame.h"
#include "kernels/general/geometry.h"
#include "kernels/look.h"

#define GEO_RING_NUMBERS ((GEO_RING_STEPS + 1) * GEO_RING_COLUMNS)

/* Everything but the rings, for a frame whose optics, disk, gas and layout are planned. */
GeoMarchPlan geo_plan_march(const GeoCamera *camera, const GeoLook *look, const GeoFrame *frame);
void geo_tabulate_rings(const GeoGeometry *geometry, const GeoMarchPlan *plan,
                        double rings[GEO_RING_NUMBERS]);
