/* How pictures treat rays that may wind any number of times, as they do in a wormhole's throat. */
#pragma once

#include "kernels/physics/ray_end.h"

/* After more radians than this in a throat, rounding has lost a ray's direction. */
#define MOST_WINDING BY_PRECISION(1e5f, 1e9f)

/* The order that shading is told, which takes only the first few, for a ray's meeting number `hits`. */
GEO_FN whole meeting_layer(whole order, whole hits) {
  return pick_whole(order < GEO_MOST_MEETINGS, order, GEO_MOST_MEETINGS + 2 * hits + (order & 1));
}

/* A number that vanishes linearly on the shadow's edge: each radian that a ray spends on a photon orbit takes
 * it about e times nearer. `telling` is false where it says nothing. */
GEO_FN real winding_edge_offset(real sweep, whole fate, mask *telling) {
  *telling = is_sky(fate) & (sweep > PI);
  return exp_of(-lesser(sweep, 30.0f));
}
