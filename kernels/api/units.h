/* Physical constants, in cgs. */
#pragma once

#define GEO_SOLAR_LENGTH 1.476625038e5 /* the IAU's nominal GM of the Sun, over c^2 */
#define GEO_PARSEC 3.085677581491367e18
#define GEO_LIGHT_SPEED 2.99792458e10
#define GEO_PLANCK 6.62607015e-27
#define GEO_BOLTZMANN 1.380649e-16
#define GEO_STEFAN_BOLTZMANN 5.670374419e-5
#define GEO_ELECTRON_CHARGE 4.80320471e-10
#define GEO_ELECTRON_MASS 9.1093837015e-28
#define GEO_PROTON_MASS 1.67262192369e-24
#define GEO_JANSKY 1e-23

/* The angle that one M makes at the source's distance, in radians. */
static inline double geo_mass_angle(double solar_masses, double parsecs) {
  return solar_masses * GEO_SOLAR_LENGTH / (parsecs * GEO_PARSEC);
}

/* The standard deviation in M of a Gaussian beam with this full width at half maximum. */
static inline double geo_beam_sigma(double microarcseconds, double solar_masses, double parsecs) {
  return microarcseconds * (3.14159265358979323846 / 180 / 3600e6) / geo_mass_angle(solar_masses, parsecs) /
         2.354820045;
}
