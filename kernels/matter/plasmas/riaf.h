/* A radiatively inefficient accretion flow: power laws in radius and a Gaussian in height, with the
 * velocities of Pu, Akiyama & Asada (2016), and a flare. doc/polarisation.md has the model. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/data/plasma_point.h"
#include "kernels/spacetime/kerr_schild.h"

/* Off the equator of a fast hole the model would outrun light. There is no gas past this square of the speed.
 */
#define FASTEST_RIAF 0.999f

/* What Boyer-Lindquist's observer without angular momentum has at a place. */
typedef struct {
  real delta, lapse_squared, omega, g_phiphi;
} Zamo;

GEO_FN Zamo zamo_at(const GeoKerrConstants *kerr, const KerrSchild *metric, real r) {
  const real ring = metric->sigma + kerr->spin * metric->twist * (1.0f + metric->potential),
             inverse = recip(ring);
  const real delta = (r - kerr->outer) * (r - kerr->inner);
  const Zamo zamo = {delta, delta * inverse, kerr->spin * metric->potential * inverse,
                     ring * square(metric->sin_theta)};
  return zamo;
}

/* Past the ZAMO, of gas that circles as the equator's orbits do. */
GEO_FN real orbit_drift(const GeoKerrConstants *kerr, const Zamo *zamo, real r) {
  return recip(r * vsqrt(r) + kerr->spin) - zamo->omega;
}

/* Inside the innermost stable orbit it keeps the E and L that it had there. Gives the inward gamma v. */
GEO_FN real riaf_plunge(const GeoFrame *frame, const PlasmaPlace *place, const Zamo *here, real *drift) {
  const GeoKerrConstants *kerr = &frame->optics.kerr;
  const real isco = splat(frame->plasma.riaf.isco);
  const KerrSchild metric = kerr_schild_at(kerr->spin, isco, place->cos_theta, place->sin_theta);
  const Zamo last = zamo_at(kerr, &metric, isco);
  const real last_drift = orbit_drift(kerr, &last, isco);
  const real u_t = vrsqrt(vmax(last.lapse_squared - last.g_phiphi * square(last_drift), 1e-8f));
  const real l = u_t * last.g_phiphi * last_drift,
             energy = u_t * last.lapse_squared + (last.omega - here->omega) * l;
  const real turning = l * recip(here->g_phiphi);
  *drift = turning * here->lapse_squared * recip(energy);
  return vsqrt(vmax(square(energy) * recip(here->lapse_squared) - l * turning - 1.0f, 0.0f));
}

GEO_FN void riaf_move(const GeoFrame *frame, const PlasmaPlace *place, real r, Plasma *gas) {
  const GeoKerrConstants *kerr = &frame->optics.kerr;
  const GeoRiaf *riaf = &frame->plasma.riaf;
  const KerrSchild metric = kerr_schild_at(kerr->spin, r, place->cos_theta, place->sin_theta);
  const Zamo zamo = zamo_at(kerr, &metric, r);
  real drift = orbit_drift(kerr, &zamo, r), inwards = splat(0.0f);
  const mask plunges = r < riaf->isco;
  if (any_lane(plunges)) {
    real plunging_drift;
    inwards = vselect(plunges, riaf_plunge(frame, place, &zamo, &plunging_drift), 0.0f);
    drift = vselect(plunges, plunging_drift, drift);
  }
  const real per_lapse2 = recip(zamo.lapse_squared);
  inwards = lerp(inwards, vsqrt(vmax(per_lapse2 - 1.0f, 0.0f)), riaf->infall), drift *= riaf->rotation;
  const real speed2 = zamo.g_phiphi * drift * drift * per_lapse2;
  const real u_t = vsqrt((1.0f + inwards * inwards) * per_lapse2 * recip(1.0f - vmin(speed2, FASTEST_RIAF)));
  /* To Kerr-Schild's coordinates, and then past their normal observer. */
  const real sinking = inwards * vrsqrt(zamo.delta * metric.sigma),
             shift = metric.potential * recip(1.0f + metric.potential);
  gas->velocity = vec3(shift * (u_t - 2.0f * r * sinking) - zamo.delta * sinking, 0.0f,
                       (zamo.omega + drift) * u_t - kerr->spin * sinking);
  gas->cut = FASTEST_RIAF - speed2;
}

/* A Gaussian ball of electrons, which share their heat with those that were there. */
GEO_FN void riaf_add_flare(const GeoRiaf *riaf, const PlasmaPlace *place, Plasma *gas) {
  const real r = place->radius,
             behind = wrap_angle(place->azimuth - riaf->flare_azimuth - riaf->flare_rate * place->time);
  real sine, cosine;
  vsincos(0.5f * behind, &sine, &cosine);
  const real aside =
      square(place->cos_theta) * recip(1.0f + place->sin_theta) + 2.0f * place->sin_theta * sine * sine;
  const real sizes2 = (square(r - riaf->flare_orbit) + 2.0f * r * riaf->flare_orbit * aside) *
                      (1 / (riaf->flare_size * riaf->flare_size));
  const real added = riaf->flare_density * vexp(-0.5f * sizes2);
  gas->density += added;
  gas->temperature = lerp(gas->temperature, riaf->flare_temperature, added * recip(gas->density + 1e-30f));
  /* Steps shorten on the way to it, so that none can pass it by. */
  const real cells = r * recip(riaf->flare_size * vmax(0.3f * vsqrt(sizes2) - 0.9f, 0.5f));
  gas->cells = vec3(vmax(gas->cells.x, cells), vmax(gas->cells.y, cells), vmax(gas->cells.z, cells));
}

GEO_FN Plasma riaf_at(const GeoFrame *frame, const PlasmaPlace *place) {
  const GeoRiaf *riaf = &frame->plasma.riaf;
  const real r = vmax(place->radius, frame->plasma.inner), log2_r = vlog2(r);
  const real height = vabs(place->cos_theta), thickness = riaf->thickness * place->sin_theta;
  const real log2_density = riaf->density_index * log2_r - 0.721347520f * square(height * recip(thickness));
  Plasma gas;
  gas.density = vexp2(log2_density);
  gas.field = vexp2(0.5f * (log2_density - log2_r));
  gas.temperature = riaf->temperature * vexp2(riaf->temperature_index * log2_r);
  gas.direction = vec3(riaf->vertical * r * place->cos_theta, -riaf->vertical * place->sin_theta,
                       riaf->toroidal * recip(place->sin_theta));
  gas.edge = splat(1.0f);
  gas.cells = vec3(
      12.0f, recip(vmax(0.3f * (height - 2.0f * thickness), fminf(0.35f * riaf->thickness, 0.08f))), 12.0f);
  riaf_move(frame, place, r, &gas);
  if (riaf->flare_density > 0)
    riaf_add_flare(riaf, place, &gas);
  return gas;
}
