#include "elements/motion/flight.h"

#include "elements/motion/general_flight.h"
#include "elements/motion/wormhole_flight.h"
#include "kernels/api/error.h"

#include <complex.h>
#include <float.h>

/* From RADIAL_TIME and from POLAR_AREA on, the parts of a state are integrals that grow with each period. */
enum { U, U_RATE, RADIAL_TIME, RADIAL_AZIMUTH, RADIAL_CLOCK, RADIAL_PRECESSION, RADIAL_PROPER_TIME };
/* The direction from the hole as a unit vector, which has no trouble at the poles. The area is of (a z)^2. */
enum { X, Y, Z, X_RATE, Y_RATE, Z_RATE, POLAR_AREA, POLAR_PRECESSION };

struct GeoFlight {
  GeoGeodesic geodesic;
  GeoOdeSolution radial, polar;
  GeoGeneralFlight *general; /* in such a spacetime it does all the work; a wormhole needs only `radial` */
  double polar_turn;         /* how far the direction has turned about the axis after one polar period */
  double length;
};

static gboolean is_orbit(const GeoFlight *flight) {
  return flight->geodesic.initial.motion == GEO_MOTION_ORBIT;
}

/* The part of Sigma that depends on r. */
static double radial_sigma(const GeoGeodesic *geodesic, double u) {
  return 1 / (u * u) + geodesic->initial.start.spacetime.parameters[GEO_EPSILON3] * u;
}

static double radial_clock_rate(const GeoGeodesic *geodesic, double u) {
  const GeoInitialConditions *initial = &geodesic->initial;
  return (initial->slowdown == 0 ? 1 : pow(u * initial->start.r, initial->slowdown)) *
         radial_sigma(geodesic, u);
}

static void differentiate_ingoing(const GeoGeodesic *geodesic, const double state[GEO_ODE_SIZE],
                                  double rates[GEO_ODE_SIZE]) {
  const double a = geodesic->initial.start.spacetime.hole.spin, u = state[U];
  const double p = geo_geodesic_scaled_p(geodesic, u), one_plus_k_u2 = 1 + geodesic->carter * u * u;
  /* (P + r') / Delta, in the form that is finite on the horizon. */
  const double inflow = one_plus_k_u2 / (p + state[U_RATE]);
  rates[RADIAL_TIME] =
      (inflow + state[U_RATE]) / (u * u) + a * (a * (inflow - geodesic->energy) + geodesic->axial_momentum);
  rates[RADIAL_AZIMUTH] = a * (inflow - geodesic->energy);
  rates[RADIAL_PRECESSION] = sqrt(geodesic->carter) * p / one_plus_k_u2;
}

/* Johannsen (2013), in Boyer-Lindquist coordinates. */
static void differentiate_deviating(const GeoGeodesic *geodesic, double u, double rates[GEO_ODE_SIZE]) {
  const GeoSpacetime *spacetime = &geodesic->initial.start.spacetime;
  const double a = spacetime->hole.spin, e = geodesic->energy;
  const double a1 = 1 + spacetime->parameters[GEO_ALPHA13] * u * u * u,
               a2 = 1 + spacetime->parameters[GEO_ALPHA22] * u * u;
  const double p_over_delta = geo_geodesic_scaled_p(geodesic, u) / (1 - 2 * u + a * a * u * u);
  rates[RADIAL_TIME] = (1 / (u * u) + a * a) * a1 * p_over_delta + a * (geodesic->axial_momentum - a * e);
  rates[RADIAL_AZIMUTH] = a * (a2 * p_over_delta - e);
}

static void differentiate_radial(gconstpointer system, const double state[GEO_ODE_SIZE],
                                 double rates[GEO_ODE_SIZE]) {
  const GeoGeodesic *geodesic = system;
  const double u = state[U];
  rates[U] = state[U_RATE];
  rates[U_RATE] = geo_geodesic_is_circular(geodesic) ? 0 : geo_geodesic_radial_acceleration(geodesic, u);
  rates[RADIAL_CLOCK] = radial_clock_rate(geodesic, u);
  rates[RADIAL_PROPER_TIME] = radial_sigma(geodesic, u);
  if (geodesic->coordinates == GEO_COORDINATES_INGOING)
    differentiate_ingoing(geodesic, state, rates);
  else
    differentiate_deviating(geodesic, u, rates);
}

static void differentiate_polar(gconstpointer system, const double state[GEO_ODE_SIZE],
                                double rates[GEO_ODE_SIZE]) {
  const GeoGeodesic *geodesic = system;
  const double a = geodesic->initial.start.spacetime.hole.spin, z = state[Z],
               first_z = cos(geodesic->initial.start.theta);
  const double spheroidicity = a * a * geodesic->potential.c[0];
  const double frequency_squared =
      pow(geodesic->tangential_momentum, 2) + spheroidicity * (2 * z * z - first_z * first_z);
  for (int i = X; i <= Z; i++) {
    rates[i] = state[X_RATE + i];
    rates[X_RATE + i] = -frequency_squared * state[i];
  }
  rates[Z_RATE] += spheroidicity * z;
  rates[POLAR_AREA] = a * a * z * z;
  if (geodesic->initial.gyroscope != 0) {
    const double a_e = a * geodesic->energy;
    const double x = state[X_RATE] + a_e * state[Y], y = state[Y_RATE] - a_e * state[X];
    rates[POLAR_PRECESSION] = sqrt(geodesic->carter) * a * (y * state[X] - x * state[Y]) /
                              (x * x + y * y + state[Z_RATE] * state[Z_RATE]);
  }
}

static gboolean has_ended(gconstpointer system, const double state[GEO_ODE_SIZE]) {
  const GeoGeodesic *geodesic = system;
  if (geodesic->initial.motion == GEO_MOTION_PLUNGE)
    return state[U] >= geodesic->u_end || state[U_RATE] < 0;
  const gboolean is_back = geodesic->initial.motion == GEO_MOTION_APPROACH || state[U] <= geodesic->u_end;
  return (is_back && state[U_RATE] < 0) || state[U] > 1.01 * geodesic->u_max;
}

static double complex equatorial_part(const GeoOdeNode *node, int first) {
  return node->state[first] + I * node->state[first + 1];
}

static gboolean integrate(GeoFlight *flight) {
  const GeoGeodesic *geodesic = &flight->geodesic;
  const double theta = geodesic->initial.start.theta;
  const double east = geodesic->tangential_momentum * cos(geodesic->initial.heading);
  const double north = geodesic->tangential_momentum * sin(geodesic->initial.heading);
  const double s = sin(theta), z = cos(theta);
  const double radial[GEO_ODE_SIZE] = {1 / geodesic->initial.start.r, geodesic->start_du_dtau};
  const double polar[GEO_ODE_SIZE] = {s, 0, z, -north * z, east, north * s};
  flight->radial = (GeoOdeSolution){differentiate_radial, geodesic};
  flight->polar = (GeoOdeSolution){differentiate_polar, geodesic};
  if (!is_orbit(flight))
    return geo_ode_solve(&flight->radial, radial, INFINITY, has_ended) &&
           geo_ode_solve(&flight->polar, polar, geo_ode_last(&flight->radial)->at, NULL);

  if (!geo_ode_solve(&flight->radial, radial, geodesic->radial_period, NULL) ||
      !geo_ode_solve(&flight->polar, polar, geodesic->polar_period, NULL))
    return FALSE;
  const GeoOdeNode *first = geo_ode_first(&flight->polar), *last = geo_ode_last(&flight->polar);
  flight->polar_turn = carg(equatorial_part(last, X) * conj(equatorial_part(first, X)) +
                            equatorial_part(last, X_RATE) * conj(equatorial_part(first, X_RATE)));
  return TRUE;
}

static gboolean plan(GeoFlight *flight, const GeoInitialConditions *initial, GError **error) {
  if (!geo_geodesic_solve(&flight->geodesic, initial, error))
    return FALSE;
  if (geo_position_is_general(initial->start))
    return (flight->general = geo_general_flight_new(&flight->geodesic, &flight->length, error)) != NULL;
  if (!geo_motion_is_separable(initial))
    return geo_wormhole_flight_plan(&flight->geodesic, &flight->radial, &flight->length, error);
  if (!integrate(flight) || (!is_orbit(flight) && initial->motion != GEO_MOTION_PLUNGE &&
                             geo_ode_last(&flight->radial)->state[U_RATE] > 0))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "This motion balances on the edge of capture: change its distance, periapsis, "
                    "eccentricity, energy or angular-momentum a little");
  const GeoOdeNode *end = geo_ode_last(&flight->radial);
  if (initial->motion == GEO_MOTION_PLUNGE && end->state[U_RATE] < 0)
    return geo_plunge_fail_turning(initial, 1 / end->state[U], error);
  flight->length = is_orbit(flight)
                       ? INFINITY
                       : end->state[RADIAL_CLOCK] + geo_ode_last(&flight->polar)->state[POLAR_AREA];
  return TRUE;
}

GeoFlight *geo_flight_new(const GeoInitialConditions *initial, GError **error) {
  GeoFlight *flight = g_new0(GeoFlight, 1);
  if (!plan(flight, initial, error))
    g_clear_pointer(&flight, geo_flight_free);
  return flight;
}

void geo_flight_free(GeoFlight *flight) {
  geo_ode_clear(&flight->radial);
  geo_ode_clear(&flight->polar);
  g_clear_pointer(&flight->general, geo_general_flight_free);
  g_free(flight);
}

const GeoGeodesic *geo_flight_geodesic(const GeoFlight *flight) {
  return &flight->geodesic;
}

double geo_flight_length(const GeoFlight *flight) {
  return flight->length;
}

typedef struct {
  GeoOdeNode radial, polar;
  double polar_periods;
} MinoState;

/* Returns how many whole periods it left out. */
static double evaluate(const GeoFlight *flight, const GeoOdeSolution *solution, int first_integral,
                       double mino, GeoOdeNode *node) {
  const GeoOdeNode *period = geo_ode_last(solution);
  const double periods = is_orbit(flight) ? floor(mino / period->at) : 0;
  const double within = fma(-periods, period->at, mino);
  *node = geo_ode_at(solution, CLAMP(within, 0, period->at));
  for (int i = first_integral; i < GEO_ODE_SIZE; i++)
    node->state[i] += periods * period->state[i];
  return periods;
}

/* Newton's method on Mino time, kept inside a bracket. */
static MinoState find_state(const GeoFlight *flight, double clock) {
  const GeoOdeNode *radial = geo_ode_last(&flight->radial), *polar = geo_ode_last(&flight->polar);
  const double a = flight->geodesic.initial.start.spacetime.hole.spin;
  double mino = clock / (radial->state[RADIAL_CLOCK] / radial->at + polar->state[POLAR_AREA] / polar->at);
  double low = is_orbit(flight) ? mino - radial->at - polar->at : 0;
  double high = is_orbit(flight) ? mino + radial->at + polar->at : radial->at;
  MinoState state;
  for (int i = 0; i < 100; i++) {
    evaluate(flight, &flight->radial, RADIAL_TIME, mino, &state.radial);
    state.polar_periods = evaluate(flight, &flight->polar, POLAR_AREA, mino, &state.polar);
    const double excess = state.radial.state[RADIAL_CLOCK] + state.polar.state[POLAR_AREA] - clock;
    const double rate =
        radial_clock_rate(&flight->geodesic, state.radial.state[U]) + pow(a * state.polar.state[Z], 2);
    if (fabs(excess) <= 4 * DBL_EPSILON * (fabs(clock) + fabs(mino) * rate))
      break;
    *(excess > 0 ? &high : &low) = mino;
    mino -= excess / rate;
    if (!(mino > low && mino < high))
      mino = (low + high) / 2;
  }
  return state;
}

GeoFlightPoint geo_flight_at(const GeoFlight *flight, double clock) {
  clock = is_orbit(flight) ? clock : CLAMP(clock, 0, flight->length);
  if (flight->general)
    return geo_general_flight_at(flight->general, clock);
  if (!geo_motion_is_separable(&flight->geodesic.initial))
    return geo_wormhole_flight_at(&flight->geodesic, &flight->radial, clock);
  const MinoState state = find_state(flight, clock);
  const double *radial = state.radial.state, *polar = state.polar.state;
  const double complex across = equatorial_part(&state.polar, X);
  const double complex velocity = equatorial_part(&state.polar, X_RATE) * cexp(-I * carg(across));
  return (GeoFlightPoint){
      .position = {flight->geodesic.initial.start.spacetime, 1 / radial[U], atan2(cabs(across), polar[Z])},
      .time = radial[RADIAL_TIME] + flight->geodesic.energy * polar[POLAR_AREA],
      .azimuth = remainder(radial[RADIAL_AZIMUTH] + state.polar_periods * flight->polar_turn, 2 * M_PI) +
                 carg(across),
      .proper_time = radial[RADIAL_PROPER_TIME] + polar[POLAR_AREA],
      .du_dtau = radial[U_RATE],
      .east = cimag(velocity),
      .north = polar[Z_RATE] * cabs(across) - creal(velocity) * polar[Z],
      .precession = remainder(radial[RADIAL_PRECESSION] + polar[POLAR_PRECESSION], 2 * M_PI),
  };
}
