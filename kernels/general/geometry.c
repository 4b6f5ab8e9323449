/* Everything here is found from the kernels' own statement of the metric. */
#define GEO_DOUBLE
#include "kernels/general/geometry.h"

#include "kernels/general/charts.h"

/* Searches come in from here, beyond which every allowed metric is close to Schwarzschild's. */
#define SEARCH_FROM 200.0
#define SEARCH_RATIO 0.97
#define SEARCH_CLEARANCE 1e-4

static const int owners[] = {
    [GEO_ALPHA13] = GEO_METRIC_JOHANNSEN,      [GEO_ALPHA22] = GEO_METRIC_JOHANNSEN,
    [GEO_ALPHA52] = GEO_METRIC_JOHANNSEN,      [GEO_EPSILON3] = GEO_METRIC_JOHANNSEN,
    [GEO_THROAT_LENGTH] = GEO_METRIC_WORMHOLE, [GEO_LENSING_WIDTH] = GEO_METRIC_WORMHOLE,
};

gboolean geo_metric_has_parameter(int metric, guint place) {
  return place < G_N_ELEMENTS(owners) && owners[place] == metric;
}

GeoGeometry geo_camera_geometry(const GeoCamera *camera) {
  GeoGeometry geometry = {(int)camera->metric};
  if (!geo_metric_is_wormhole(geometry.metric))
    geometry.hole = (GeoHole){camera->spin, camera->charge};
  for (guint i = 0; i < GEO_METRIC_PARAMETERS; i++)
    if (geo_metric_has_parameter(geometry.metric, i))
      geometry.parameters[i] = camera->metric_parameters[i];
  return geometry;
}

gboolean geo_geometry_equal(const GeoGeometry *a, const GeoGeometry *b) {
  gboolean equal = a->metric == b->metric && a->hole.spin == b->hole.spin && a->hole.charge == b->hole.charge;
  for (guint i = 0; i < G_N_ELEMENTS(a->parameters); i++)
    equal &= a->parameters[i] == b->parameters[i];
  return equal;
}

gboolean geo_metric_is_wormhole(int metric) {
  return metric == GEO_METRIC_ELLIS || metric == GEO_METRIC_WORMHOLE;
}

double geo_geometry_horizon(const GeoGeometry *geometry) {
  return geo_metric_is_wormhole(geometry->metric) ? -INFINITY : geo_hole_outer_horizon(geometry->hole);
}

double geo_geometry_throat(const GeoGeometry *geometry) {
  return geometry->metric == GEO_METRIC_WORMHOLE ? geometry->parameters[GEO_THROAT_LENGTH] : 0;
}

double geo_geometry_u(const GeoGeometry *geometry, double r) {
  if (!geo_metric_is_wormhole(geometry->metric))
    return 1 / r;
  return 1 / (1 + fmax(fabs(r) - geo_geometry_throat(geometry) / 2, 0));
}

GeoMetricPlan geo_geometry_plan(const GeoGeometry *geometry) {
  GeoMetricPlan plan = {geometry->metric, geometry->metric};
  for (guint i = 0; i < G_N_ELEMENTS(geometry->parameters); i++)
    plan.numbers[i] = geo_scalar(geometry->parameters[i]);
  plan.numbers[GEO_SPIN] = geo_scalar(geometry->hole.spin);
  plan.numbers[GEO_OUTER_HORIZON] = geo_scalar(geo_hole_outer_horizon(geometry->hole));
  plan.numbers[GEO_INNER_HORIZON] = geo_scalar(geo_hole_inner_horizon(geometry->hole));
  return plan;
}

static Dual inverse_metric(const GeoMetricPlan *plan, double u, double z, double energy, double radial,
                           double axial, double total) {
  const Norm norm = metric_norm(plan, phase_at(u, z, energy, radial, axial, total));
  return dual_div(norm.square, norm.scale);
}

GeoMetricTerms geo_geometry_terms(const GeoGeometry *geometry, double r, double theta) {
  if (geometry->metric == GEO_METRIC_KERR)
    return geo_hole_metric(geometry->hole, r, theta);
  const GeoMetricPlan plan = geo_geometry_plan(geometry);
  const double u = geo_geometry_u(geometry, r), z = cos(theta), sin2 = sin(theta) * sin(theta);
  const Dual timelike = inverse_metric(&plan, u, z, 1, 0, 0, 0);
  GeoMetricTerms terms = {
      .sigma = 1 / timelike.by[BY_TOTAL],
      .lapse_squared = -1 / timelike.value,
      .dragging = -timelike.by[BY_AXIAL] / (2 * timelike.value),
  };
  terms.delta = terms.sigma * inverse_metric(&plan, u, z, 0, 1, 0, 0).value;
  /* The momentum (omega L, L) lies along the ZAMO's e_phi. */
  const double around = inverse_metric(&plan, u, z, terms.dragging, 0, 1, 0).value;
  terms.girth = 1 / sqrt(timelike.by[BY_TOTAL] + around * sin2);
  terms.big_a = terms.girth * terms.girth * terms.sigma;
  terms.infall = sqrt(fmax(1 - terms.lapse_squared, 0));
  return terms;
}

double geo_geometry_disk_radius(const GeoGeometry *geometry, double u) {
  if (!geo_metric_is_wormhole(geometry->metric))
    return 1 / u;
  const GeoMetricPlan plan = geo_geometry_plan(geometry);
  return 1 / sqrt(inverse_metric(&plan, u, 0, 0, 0, 0, 1).value);
}

double geo_geometry_disk_u(const GeoGeometry *geometry, double radius) {
  if (!geo_metric_is_wormhole(geometry->metric))
    return 1 / radius;
  double outside = 1e-9, inside = 1;
  for (int i = 0; i < 60; i++) {
    const double middle = sqrt(inside * outside);
    *(geo_geometry_disk_radius(geometry, middle) > radius ? &outside : &inside) = middle;
  }
  return outside;
}

/* A body circles where its mass shell, tt E^2 + cross E L + around L^2 = -1, does not change with r. */
GeoCircularOrbit geo_geometry_circular_orbit(const GeoGeometry *geometry, double r) {
  if (geometry->metric == GEO_METRIC_KERR)
    return geo_hole_circular_orbit(geometry->hole, r);
  if (geo_metric_is_wormhole(geometry->metric))
    return (GeoCircularOrbit){.energy = 1};
  const GeoMetricPlan plan = geo_geometry_plan(geometry);
  const Dual tt = inverse_metric(&plan, 1 / r, 0, 1, 0, 0, 0),
             around = inverse_metric(&plan, 1 / r, 0, 0, 0, 1, 1);
  const Dual cross = dual_scale(1 / r, dual_sub(inverse_metric(&plan, 1 / r, 0, 1, 0, r, r * r),
                                                dual_add(tt, dual_scale(r * r, around))));
  const double a = around.by[BY_U], b = cross.by[BY_U] / 2, c = tt.by[BY_U], gap = sqrt(b * b - a * c);
  const double ratio = b > 0 ? -c / (b + gap) : (gap - b) / a;
  const Dual shell = inverse_metric(&plan, 1 / r, 0, 1, 0, ratio, ratio * ratio);
  const double energy = 1 / sqrt(-shell.value);
  return (GeoCircularOrbit){
      .angular_velocity = -(shell.by[BY_AXIAL] + 2 * ratio * shell.by[BY_TOTAL]) / shell.by[BY_ENERGY],
      .energy = energy,
      .angular_momentum = ratio * energy,
  };
}

static gboolean has_orbit(const GeoGeometry *geometry, double r) {
  const GeoCircularOrbit orbit = geo_geometry_circular_orbit(geometry, r);
  return isfinite(orbit.energy) && orbit.energy > orbit.angular_velocity * orbit.angular_momentum;
}

/* Radially, L grows outwards. Vertically, the mass shell curves upwards out of the plane. */
static gboolean has_stable_orbit(const GeoGeometry *geometry, double r) {
  const double step = 1e-5 * (r - geo_geometry_horizon(geometry)), z = 1e-4;
  const GeoCircularOrbit below = geo_geometry_circular_orbit(geometry, r - step);
  const GeoMetricPlan plan = geo_geometry_plan(geometry);
  const double l = below.angular_momentum;
  return has_orbit(geometry, r) && geo_geometry_circular_orbit(geometry, r + step).angular_momentum > l &&
         inverse_metric(&plan, 1 / r, z, below.energy, 0, l, l * l / (1 - z * z)).by[BY_Z] +
                 inverse_metric(&plan, 1 / r, z, 0, 0, 0, 2 * z * l * l).value >
             0;
}

/* The radius down to which `holds` does. */
static double inner_limit(const GeoGeometry *geometry, gboolean (*holds)(const GeoGeometry *, double)) {
  const double horizon = geo_geometry_horizon(geometry);
  double outside = SEARCH_FROM, inside = outside;
  while (inside - horizon > SEARCH_CLEARANCE && holds(geometry, inside))
    outside = inside, inside = horizon + (inside - horizon) * SEARCH_RATIO;
  for (int i = 0; i < 40; i++) {
    const double middle = (inside + outside) / 2;
    *(holds(geometry, middle) ? &outside : &inside) = middle;
  }
  return outside;
}

double geo_geometry_last_orbit(const GeoGeometry *geometry) {
  if (geo_metric_is_wormhole(geometry->metric))
    return 1;
  return geometry->metric == GEO_METRIC_KERR ? geo_hole_photon_orbit(geometry->hole)
                                             : inner_limit(geometry, has_orbit);
}

double geo_geometry_isco(const GeoGeometry *geometry) {
  return geometry->metric == GEO_METRIC_KERR ? geo_hole_isco(geometry->hole)
                                             : inner_limit(geometry, has_stable_orbit);
}
