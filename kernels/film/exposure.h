/* The exposure of a frame whose survey has been metered. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/lanes/lanes.h"

/* What the light is to be multiplied by before the film, which applies the user's own exposure. */
GEO_FN float metered_gain(const GeoFrame *frame) {
  return frame->survey.gain ? *frame->survey.gain : 1;
}

GEO_FN float whole_exposure(const GeoFrame *frame) {
  return frame->film.exposure * metered_gain(frame);
}
