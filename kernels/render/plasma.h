/* The stages that take a plasma's picture as far as the frame's light, ready to be developed. */
#pragma once

#include "kernels/render/schedule.h"

void geo_plasma_picture_run(GeoSchedule *schedule, GeoFrame *frame);
