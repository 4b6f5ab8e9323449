/* The thick disk's pattern, the jets, and how both are sampled. */
#pragma once

#include "kernels/api/scene.h"
#include "kernels/data/frame.h"

#include <glib.h>

/* For a picture whose view, disk and medium are planned. */
void geo_plan_gas(const GeoCamera *camera, const GeoLook *look, double epoch, GeoFrame *frame);
/* Makes it suit the light meter, whose few rays should not twinkle. The frame was `width` pixels wide. */
void geo_plan_gas_survey(GeoGas *gas, int width);
