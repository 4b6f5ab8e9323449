#include "kernels/general/march_plan.h"

#include <math.h>

/* The default errors of a step. They keep 98% of rays within 1e-4 and 1e-6, with room to spare. */
#define SINGLE_TOLERANCE 4e-6
#define DOUBLE_TOLERANCE 1e-8
/* No ray is followed closer to the horizon than this share of its radius. */
#define SINGLE_CLEARANCE 1e-5
#define DOUBLE_CLEARANCE 1e-9
#define PICTURE_DELAY_WEIGHT 0.03
/* Rays go on behind the opaque disk's rim, for the footprints of their neighbours. */
#define OPAQUE_MARGIN 1.05f
/* Nearer cameras may be inside an ergosphere or a photon orbit, where a ray's energy can be small. */
#define PLAIN_DELAY_RADIUS 4.5

static double wall_u(const GeoGeometry *geometry, const GeoFrame *frame) {
  if (geo_metric_is_wormhole(geometry->metric))
    return 1;
  const double closest =
      (1 - (frame->wide ? DOUBLE_CLEARANCE : SINGLE_CLEARANCE)) / geo_geometry_horizon(geometry);
  if (geometry->metric != GEO_METRIC_KERR)
    return closest;
  /* Light does not turn back inside the innermost photon orbit. */
  const double turning = geo_hole_photon_orbit((GeoHole){fabs(geometry->hole.spin), geometry->hole.charge});
  return fmin(closest, fmax(1 / turning, fmax(frame->wide_optics.inner_u, frame->gas.inner_u)));
}

static double usual_tolerance(const GeoCamera *camera, const GeoGeometry *geometry, gboolean wide) {
  const double usual = wide ? DOUBLE_TOLERANCE : SINGLE_TOLERANCE;
  /* Its radius has a logarithm at infinity, where the pair underestimates its error. */
  if (geometry->metric == GEO_METRIC_WORMHOLE)
    return usual / 2;
  if (geometry->metric == GEO_METRIC_KERR || geo_metric_is_wormhole(geometry->metric) ||
      camera->projection == GEO_PROJECTION_PLANE)
    return usual;
  /* Without an ingoing chart, errors made beside the horizon grow on the way out. */
  const double height = camera->instants[GEO_CAMERA_MIDDLE].position[0] - geo_geometry_horizon(geometry);
  return usual * CLAMP(height, wide ? 1e-4 : 0.05, 1);
}

GeoMarchPlan geo_plan_march(const GeoCamera *camera, const GeoLook *look, const GeoFrame *frame) {
  const GeoGeometry geometry = geo_camera_geometry(camera);
  const gboolean thick = frame->gas.kind == GEO_GAS_VISIBLE;
  const double inner_u = thick ? frame->gas.inner_u : frame->wide_optics.inner_u,
               outer_u = thick ? frame->gas.outer_u : frame->wide_optics.outer_u;
  GeoMarchPlan plan = {
      .metric = geo_geometry_plan(&geometry),
      .wormhole = geo_metric_is_wormhole(geometry.metric),
      .tolerance = geo_scalar(look->tolerance > 0 ? exp2(frame->wide_optics.log2_tolerance)
                                                  : usual_tolerance(camera, &geometry, frame->wide)),
      .wall_u = geo_scalar(wall_u(&geometry, frame)),
      .throat = geo_scalar(geo_geometry_throat(&geometry)),
      .inner_u = geo_scalar(inner_u),
      .outer_u = geo_scalar(outer_u),
      .inverse_log2_span = geo_scalar(1 / log2(inner_u / outer_u)),
  };
  const gboolean is_map = frame->pixels.layout == GEO_LAYOUT_RAY_MAP;
  /* In a picture the delay only turns the disk's pattern, which in a wormhole is at rest. */
  plan.delay_weight = geo_scalar(is_map ? 1 : plan.wormhole ? 0 : PICTURE_DELAY_WEIGHT);
  if (!is_map && look->disk == GEO_DISK_THIN) {
    plan.opaque_from = (frame->disk.inner + 1 / frame->disk.inner_sharpness) * OPAQUE_MARGIN;
    plan.opaque_to = (frame->disk.outer - 1 / frame->disk.outer_sharpness) / OPAQUE_MARGIN;
  }
  if (frame->near)
    plan.metric.chart = GEO_CHART_KERR_INGOING;
  plan.plain_delay = frame->near || (!plan.wormhole && camera->projection != GEO_PROJECTION_PLANE &&
                                     camera->instants[GEO_CAMERA_MIDDLE].position[0] < PLAIN_DELAY_RADIUS);
  return plan;
}

void geo_tabulate_rings(const GeoGeometry *geometry, const GeoMarchPlan *plan,
                        double rings[GEO_RING_NUMBERS]) {
  const gboolean ingoing = plan->metric.chart == GEO_CHART_KERR_INGOING;
  for (int i = 0; i <= GEO_RING_STEPS; i++, rings += GEO_RING_COLUMNS) {
    const double u = plan->inner_u.as_double * pow(plan->outer_u.as_double / plan->inner_u.as_double,
                                                   pow((double)i / GEO_RING_STEPS, 2));
    const double r = geo_geometry_disk_radius(geometry, u);
    const GeoCircularOrbit orbit = geo_geometry_circular_orbit(geometry, r);
    rings[GEO_RING_GIRTH] = u * r;
    rings[GEO_RING_ANGULAR_VELOCITY] = orbit.angular_velocity;
    rings[GEO_RING_SLOWING] = pow(orbit.energy - orbit.angular_velocity * orbit.angular_momentum, 2);
    rings[GEO_RING_AZIMUTH] = ingoing ? -geo_hole_ingoing_azimuth(geometry->hole, r) : 0;
    rings[GEO_RING_DELAY] = ingoing ? r + geo_hole_ingoing_time(geometry->hole, r)
                            : plan->plain_delay || plan->wormhole ? 0
                                                                  : -2 * log(r);
  }
}
