#include "elements/objects/placing.h"

#include "elements/motion/geodesic.h"
#include "kernels/api/error.h"

#define REFUSE(error, ...) GEO_FAIL(error, GEO_ERROR_SETTINGS, __VA_ARGS__)
#define QUADRATURE_POINTS 16

/* The great circle of this tilt on which the object starts, and its angle along that from the rising node. */
static double start_on_circle(const GeoObjectRow *row, double cos_tilt, GeoObjectPath *path) {
  const double z = cos(row->inclination), sin_tilt = sqrt(fmax(1 - cos_tilt * cos_tilt, 0));
  const double angle = atan2(z, copysign(sqrt(fmax(sin_tilt * sin_tilt - z * z, 0)), sin(row->heading)));
  *path = (GeoObjectPath){angle, .cos_tilt = cos_tilt, .sin_tilt = sin_tilt};
  /* On the axis, the heading counts from the meridian of the azimuth. */
  path->node = sin(row->inclination) < 1e-6 ? row->azimuth + copysign(1, z) * row->heading
                                            : row->azimuth - atan2(cos_tilt * sin(angle), cos(angle));
  return angle;
}

/* A spherical orbit (Wilkins 1972). With cos theta = sin_tilt sin xi and beta = a^2 (1 - E^2), xi grows at
 * the rate sqrt(D - beta cos^2 theta) in Mino time. The time and the node's azimuth are even in xi but for
 * their harmonics, of which the first is kept. */
static void follow_geodesic(const GeoObjectRow *row, const GeoGeodesic *geodesic, GeoObjectPath *path) {
  const GeoPosition *start = &geodesic->initial.start;
  const double a = start->spacetime.hole.spin, e = geodesic->energy, l = geodesic->axial_momentum;
  const double beta = a * a * (1 - e * e), q = fmax(geodesic->carter - pow(l - a * e, 2), 0),
               sum = q + l * l + beta;
  const double d = (sum + sqrt(sum * sum - 4 * beta * q)) / 2, w = sqrt(d - beta);
  const double angle = start_on_circle(row, CLAMP(l / w, -1, 1), path);

  const GeoMetricTerms equator = geo_spacetime_terms(&start->spacetime, start->r, M_PI_2);
  const double time_rate = equator.sigma * (e - equator.omega_zamo * l) / equator.lapse_squared;
  const double dragging =
      equator.omega_zamo * time_rate + l * (equator.sigma / pow(equator.circumferential_radius, 2) - 1);
  double time[2] = {0}, node[2] = {0}; /* of xi, and of sin 2 xi */
  for (int i = 0; i < QUADRATURE_POINTS; i++) {
    const double xi = M_PI * i / QUADRATURE_POINTS, z2 = pow(path->sin_tilt * sin(xi), 2),
                 rate = sqrt(d - beta * z2);
    for (int term = 0; term < 2; term++) {
      const double weight = cos(2 * term * xi) / (rate * QUADRATURE_POINTS);
      time[term] += weight * (time_rate + a * a * e * z2);
      node[term] += weight * (dragging - path->cos_tilt * beta / (w + rate));
    }
  }
  path->rate = 1 / time[0], path->wobble = -time[1] / time[0];
  path->precession = node[0] / time[0], path->sway = node[1] + node[0] * path->wobble;
  for (int i = 0; i < 8; i++)
    path->phase = angle - path->wobble * sin(2 * path->phase);
  path->node -= path->sway * sin(2 * path->phase);
}

static gboolean find_path(const GeoObjectRow *row, const GeoSpacetime *spacetime, GeoObjectPath *path,
                          GError **error) {
  if (!row->orbits) {
    *path = (GeoObjectPath){M_PI_2, .node = row->azimuth - M_PI_2, .cos_tilt = sin(row->inclination),
                            .sin_tilt = cos(row->inclination)};
    return TRUE;
  }
  if (row->period > 0) {
    start_on_circle(row, sin(row->inclination) * cos(row->heading), path);
    path->rate = 2 * M_PI / row->period;
    return TRUE;
  }
  if (!geo_metric_has(spacetime->metric, GEO_TRAIT_HORIZON))
    return REFUSE(error, "a wormhole does not pull, so motion=orbit needs a period");
  const GeoInitialConditions initial = {
      {*spacetime, row->object.distance, row->inclination}, GEO_MOTION_ORBIT, .heading = row->heading};
  GeoGeodesic geodesic;
  if (!geo_geodesic_solve(&geodesic, &initial, NULL))
    return REFUSE(error, "distance=%s is too close for an orbit with this spin and heading",
                  GEO_NUMBER_TEXT(row->object.distance));
  follow_geodesic(row, &geodesic, path);
  return TRUE;
}

/* The square of its speed past the ZAMO at the distance r, where it crosses the equator or rests. */
static double speed_squared(const GeoObjectRow *row, const GeoSpacetime *spacetime, const GeoObjectPath *path,
                            double r) {
  const double theta = row->orbits ? M_PI_2 : row->inclination;
  const GeoMetricTerms metric = geo_spacetime_terms(spacetime, r, theta);
  const double along = path->rate * (1 + 2 * path->wobble);
  const double east =
      along * path->cos_tilt + path->precession + 2 * path->rate * path->sway - metric.omega_zamo;
  return (pow(east * metric.circumferential_radius * sin(theta), 2) +
          metric.sigma * pow(along * path->sin_tilt, 2)) /
         metric.lapse_squared;
}

/* A card may reach past the hole, as a backdrop does. */
static gboolean check_clearance(const GeoObject *object, const GeoSpacetime *spacetime, double *nearest,
                                GError **error) {
  *nearest = fabs(object->distance) - (object->kind == GEO_OBJECT_SPHERE ? object->radius : 0);
  if (geo_metric_has(spacetime->metric, GEO_TRAIT_TWO_SIDED))
    return *nearest > geo_spacetime_throat(spacetime) / 2 ||
           REFUSE(error, "at distance=%s the object reaches into the wormhole's throat, whose mouth is at %s",
                  GEO_NUMBER_TEXT(object->distance), GEO_NUMBER_TEXT(geo_spacetime_throat(spacetime) / 2));
  const double least = GEO_OBJECT_HORIZON_CLEARANCE * geo_spacetime_horizon(spacetime);
  return (object->distance > 0 && *nearest > least) ||
         REFUSE(error, "at distance=%s the object reaches too near to the horizon; keep it outside %s M",
                GEO_NUMBER_TEXT(object->distance), GEO_NUMBER_TEXT(least));
}

static gboolean refuse_speed(const GeoObjectRow *row, GError **error) {
  if (!row->orbits)
    return REFUSE(error,
                  "at distance=%s the object reaches into the ergosphere, where nothing can rest; use "
                  "motion=orbit, or move it out",
                  GEO_NUMBER_TEXT(row->object.distance));
  if (row->period > 0)
    return REFUSE(error, "with period=%s the object would move faster than light",
                  GEO_NUMBER_TEXT(row->period));
  return REFUSE(error, "with radius=%s a part of the object would move faster than light on this orbit",
                GEO_NUMBER_TEXT(row->object.radius));
}

gboolean geo_object_place(const GeoObjectRow *row, const GeoSpacetime *spacetime, GeoObject *object,
                          GError **error) {
  *object = row->object;
  double nearest;
  if (!check_clearance(object, spacetime, &nearest, error) ||
      !find_path(row, spacetime, &object->path, error))
    return FALSE;
  const GeoObjectPath *path = &object->path;
  const double distance = fabs(object->distance);
  if (!(fmax(speed_squared(row, spacetime, path, nearest),
             speed_squared(row, spacetime, path, 2 * distance - nearest)) < 1))
    return refuse_speed(row, error);
  object->speed = distance * (fabs(path->rate) * (1 + 2 * fabs(path->wobble)) + fabs(path->precession));
  /* One at rest keeps the shape that it was given. */
  object->gamma = row->orbits ? 1 / sqrt(1 - speed_squared(row, spacetime, path, distance)) : 1;
  return TRUE;
}
