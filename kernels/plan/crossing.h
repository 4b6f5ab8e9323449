/* Maps of a transparent disk: of one crossing of the equatorial plane, or of how many there are. */
#pragma once

#include "kernels/plan/view.h"

gboolean geo_crossing_check(const GeoCamera *camera, const GeoLook *look, GError **error);
/* For a map whose view is otherwise planned, in doubles. It spreads the disk over the whole plane. */
void geo_plan_crossing(const GeoSpacetime *spacetime, const GeoLook *look, GeoFrame *frame);
/* The look of the pass that fills CROSSINGS, whose rays nothing stops. */
GeoLook geo_look_past_all_crossings(const GeoLook *look);
