#include "kernels/plan/crossing.h"

#include "kernels/api/error.h"

/* Of the horizon's radius. A crossing's azimuth and delay diverge there. */
#define HORIZON_CLEARANCE 1e-6

gboolean geo_crossing_check(const GeoCamera *camera, const GeoLook *look, GError **error) {
  if (look->crossing == GEO_OPAQUE_DISK)
    return TRUE;
  if (!geo_metric_has(camera->metric, GEO_TRAIT_HORIZON))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "crossing=%d needs a black hole, and the metric is a wormhole's", look->crossing);
  return !geo_disk_has(look->disk, GEO_MATTER_VOLUME) ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS, "crossing=%d needs disk=thin or none, and not disk=%s",
                  look->crossing, geo_disk_nick(look->disk));
}

void geo_plan_crossing(const GeoSpacetime *spacetime, const GeoLook *look, GeoFrame *frame) {
  frame->crossing = (GeoCrossing){look->crossing};
  if (!geo_metric_has(spacetime->metric, GEO_TRAIT_HORIZON))
    return;
  frame->optics_f64.inner_u = (1 - HORIZON_CLEARANCE) / geo_spacetime_horizon(spacetime);
  /* With its edges the wrong way round there is no disk, but rays are still followed to the inner one. */
  if (look->crossing == GEO_PAST_ALL_CROSSINGS)
    return;
  const double isco = geo_disk_shape(spacetime, &(GeoLook){0}).inner;
  const GeoCircularOrbit orbit = geo_spacetime_circular_orbit(spacetime, isco);
  frame->crossing = (GeoCrossing){look->crossing, 1 / isco, orbit.energy, orbit.angular_momentum};
  frame->optics_f64.outer_u = 1 / GEO_CAMERA_MAX_DISTANCE;
}

GeoLook geo_look_past_all_crossings(const GeoLook *look) {
  GeoLook bare = *look;
  bare.disk = GEO_DISK_NONE, bare.crossing = GEO_PAST_ALL_CROSSINGS;
  return bare;
}
