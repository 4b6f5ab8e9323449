#include "elements/motion/wormhole_flight.h"

#define REFUSE(error, ...) GEO_FAIL(error, GEO_ERROR_SETTINGS, __VA_ARGS__)

/* The camera reaches its periapsis along l = periapsis + s^2, in which the motion has no turning point. A
 * plunge has l = -s. The sweep is the angle round the centre. */
enum { S, SWEEP, PROPER_TIME };
/* Within this s of the periapsis, a difference of radii is a slope. */
#define LEAST_S 1e-2

static double radius_at(const GeoGeodesic *geodesic, double l) {
  return geo_spacetime_terms(&geodesic->initial.start.spacetime, l, M_PI_2).circumferential_radius;
}

static double speed_squared(const GeoGeodesic *geodesic) {
  return (geodesic->energy - 1) * (geodesic->energy + 1);
}

static gboolean plunges(const GeoGeodesic *geodesic) {
  return geodesic->initial.motion == GEO_MOTION_PLUNGE;
}

/* On the side where the camera starts. */
static double side_of(const GeoGeodesic *geodesic) {
  return copysign(1, geodesic->initial.start.r);
}

static double length_at(const GeoGeodesic *geodesic, double s) {
  return side_of(geodesic) * (plunges(geodesic) ? -s : geodesic->initial.periapsis + s * s);
}

/* The square of dl/dtau. */
static double radial_speed_squared(const GeoGeodesic *geodesic, double s) {
  return speed_squared(geodesic) -
         pow(geodesic->tangential_momentum / radius_at(geodesic, length_at(geodesic, s)), 2);
}

/* ds/dtau */
static double pace_at(const GeoGeodesic *geodesic, double s) {
  const double at = plunges(geodesic) ? s : hypot(s, LEAST_S * exp(-pow(s / LEAST_S, 2)));
  return sqrt(radial_speed_squared(geodesic, at)) / (plunges(geodesic) ? 1 : 2 * at);
}

static void differentiate(gconstpointer system, const double state[GEO_ODE_SIZE],
                          double rates[GEO_ODE_SIZE]) {
  const GeoGeodesic *geodesic = system;
  const double r = radius_at(geodesic, length_at(geodesic, state[S]));
  rates[PROPER_TIME] = pow(r / radius_at(geodesic, geodesic->initial.start.r), geodesic->initial.slowdown);
  rates[S] = rates[PROPER_TIME] * pace_at(geodesic, state[S]);
  rates[SWEEP] = rates[PROPER_TIME] * geodesic->tangential_momentum / (r * r);
}

static gboolean has_ended(gconstpointer system, const double state[GEO_ODE_SIZE]) {
  const GeoInitialConditions *initial = &((const GeoGeodesic *)system)->initial;
  const double end = initial->end_distance > 0 ? initial->end_distance : fabs(initial->start.r);
  return state[S] >= (plunges(system)                       ? end
                      : initial->motion == GEO_MOTION_FLYBY ? sqrt(end - initial->periapsis)
                                                            : 0);
}

static gboolean aim(GeoGeodesic *geodesic, GError **error) {
  GeoInitialConditions near = geodesic->initial;
  const double speed = sqrt(speed_squared(geodesic)), mouth = geo_spacetime_throat(&near.start.spacetime) / 2;
  near.start.r = fabs(near.start.r);
  if (near.motion == GEO_MOTION_ORBIT) {
    geodesic->tangential_momentum = speed;
    return (near.start.r <= mouth && near.eccentricity == 0) ||
           REFUSE(error,
                  "motion=orbit: a wormhole does not pull, so its only orbits are circles round its throat. "
                  "They need eccentricity=0 and a distance of at most %s",
                  GEO_NUMBER_TEXT(mouth));
  }
  if (plunges(geodesic)) {
    geodesic->tangential_momentum = near.angular_momentum;
    return (near.angular_momentum < speed && (near.start.r > 0 || near.end_distance > 0)) ||
           REFUSE(error,
                  "motion=plunge: to pass the throat with energy=%s, the camera needs an angular-momentum "
                  "under %s, and a distance or an end-distance that is not 0",
                  GEO_NUMBER_TEXT(near.energy), GEO_NUMBER_TEXT(speed));
  }
  geodesic->tangential_momentum = speed * radius_at(geodesic, near.periapsis);
  return geo_flyby_check(&near, error) &&
         (near.periapsis > mouth || REFUSE(error, "periapsis=%s must be outside the wormhole's mouth, at %s",
                                           GEO_NUMBER_TEXT(near.periapsis), GEO_NUMBER_TEXT(mouth)));
}

gboolean geo_wormhole_flight_plan(GeoGeodesic *geodesic, GeoOdeSolution *solution, double *length,
                                  GError **error) {
  const GeoInitialConditions *initial = &geodesic->initial;
  geodesic->energy = initial->energy;
  if (initial->energy <= 1)
    return REFUSE(error,
                  "A wormhole does not pull, so a flight needs a speed: an energy over 1, such as 1.05, and "
                  "not energy=%s",
                  GEO_NUMBER_TEXT(initial->energy));
  if (!aim(geodesic, error))
    return FALSE;
  *length = INFINITY;
  if (initial->motion == GEO_MOTION_ORBIT)
    return TRUE;
  const double distance = fabs(initial->start.r);
  const double start[GEO_ODE_SIZE] = {plunges(geodesic) ? -distance : -sqrt(distance - initial->periapsis)};
  *solution = (GeoOdeSolution){differentiate, geodesic};
  if (!geo_ode_solve(solution, start, INFINITY, has_ended))
    return REFUSE(
        error,
        "This motion balances on the edge of the throat: change its periapsis or angular-momentum a little");
  *length = geo_ode_last(solution)->at;
  return TRUE;
}

GeoFlightPoint geo_wormhole_flight_at(const GeoGeodesic *geodesic, const GeoOdeSolution *solution,
                                      double clock) {
  const GeoInitialConditions *initial = &geodesic->initial;
  const double momentum = geodesic->tangential_momentum;
  GeoOdeNode node = {clock, {[SWEEP] = momentum * clock, [PROPER_TIME] = clock}};
  double l = initial->start.r, l_rate = 0;
  if (initial->motion != GEO_MOTION_ORBIT) {
    node = geo_ode_at(solution, clock);
    l = length_at(geodesic, node.state[S]);
    l_rate =
        side_of(geodesic) * (plunges(geodesic) ? -1 : 2 * node.state[S]) * pace_at(geodesic, node.state[S]);
  }
  double first[3][3], now[3][3], out[3], ahead[3];
  geo_flat_axes(initial->start.theta, 0, first);
  for (int i = 0; i < 3; i++) {
    const double way = cos(initial->heading) * first[1][i] + sin(initial->heading) * first[2][i];
    out[i] = sin(node.state[SWEEP]) * way - cos(node.state[SWEEP]) * first[0][i];
    ahead[i] = cos(node.state[SWEEP]) * way + sin(node.state[SWEEP]) * first[0][i];
  }
  GeoFlightPoint point = {{initial->start.spacetime, l, atan2(hypot(out[0], out[1]), out[2])},
                          .time = geodesic->energy * node.state[PROPER_TIME],
                          .azimuth = atan2(out[1], out[0]),
                          .proper_time = node.state[PROPER_TIME]};
  geo_flat_axes(point.position.theta, point.azimuth, now);
  for (int i = 0; i < 3; i++)
    point.east += momentum * ahead[i] * now[1][i], point.north += momentum * ahead[i] * now[2][i];
  const double r = radius_at(geodesic, l);
  point.momentum[0] = -l_rate, point.momentum[1] = point.east / r, point.momentum[2] = point.north / r;
  return point;
}
