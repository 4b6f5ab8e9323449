#include "kernels/general/cpu.h"

#include "kernels/cpu/lane_blocks.h"
#include "kernels/general/march.h"

#ifdef GEO_DOUBLE
#define MARCH OF_THIS_SET(geo_march_wide)
#else
#define MARCH OF_THIS_SET(geo_march)
#endif

void MARCH(const GeoFrame *frame, const GeoMarchPlan *plan, int job) {
  const int groups = frame->chunk.places / GEO_GROUP_PLACES;
  for (int i = 0; i < 4 * GEO_GROUP_PLACES; i += GEO_LANES) {
    const Errand errand = {job / groups, i / GEO_GROUP_PLACES,
                           job % groups * GEO_GROUP_PLACES + i % GEO_GROUP_PLACES + lane_numbers()};
    Marcher ray;
    errand_start(&ray, frame, plan, errand);
    while (any_lane(ray.fate == RAY_FLYING) && !is_raised(frame->interrupted))
      marcher_step(&ray, frame, plan, frame->gas.kind != GEO_GAS_NONE, errand_number(&frame->chunk, errand));
    errand_finish(&ray, frame, plan, errand);
  }
}
