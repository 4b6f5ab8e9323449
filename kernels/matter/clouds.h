/* The thick disk: grey gas that shines as a blackbody, with the thin disk's temperatures and orbits. Without
 * turbulence it is a smooth Gaussian layer. Turbulence folds it into thin veils of flame and smoke, and
 * leaves a little haze. It is a look, not a solution of the equations of a fluid. */
#pragma once

#include "kernels/matter/cascade.h"
#include "kernels/matter/medium.h"
#include "kernels/matter/thin_disk.h"
#include "kernels/spacetime/kerr_orbit.h"

/* Past the ZAMO, in c. Kerr's angular momenta might outrun light in another metric. */
#define FASTEST_CLOUDS 0.98f

/* They turn on spheres, with l = L / E of the circular orbit at the equator. */
GEO_FN real clouds_frequency(const GeoFrame *frame, const PathPoint *point) {
  const KerrConstants *kerr = &OPTICS(frame)->kerr;
  const LocalMetric *g = &point->metric;
  const real r = vmax(point->radius, frame->disk.inner);
  const KerrOrbit orbit = kerr_orbit(kerr->spin, kerr->charge_squared, r, recip(r));
  const real l = square(point->sin_theta) * orbit.scaled_angular_momentum * recip(orbit.scaled_energy);
  const real least_inverse =
      g->omega_zamo + vsqrt(g->lapse_squared * recip(g->g_phiphi)) * (1 / FASTEST_CLOUDS);
  return circling_fluid_frequency(point, recip(vmax(recip(vabs(l)), least_inverse)));
}

/* Where a point is in the disk's outline. */
typedef struct {
  real u;
  real solidity;        /* 0 at the inner and outer edges */
  real within;          /* 0 at the top and bottom */
  real heights_squared; /* from the equator, in scale heights, where the waves have brought its gas from */
} CloudOutline;

GEO_FN CloudOutline cloud_outline(const GeoFrame *frame, real log2_radius, real cos_theta,
                                  real stirred_height) {
  const GeoClouds *clouds = &frame->gas.clouds;
  const real r = vexp2(log2_radius),
             narrowing = recip(1.0f - frame->medium.taper * square(r * frame->medium.outer_u));
  CloudOutline outline;
  outline.u = vexp2(-log2_radius);
  outline.solidity = saturate((frame->disk.outer - r) * clouds->outer_sharpness) *
                     saturate((r - frame->disk.inner) * clouds->inner_sharpness);
  outline.within = saturate(2.5f - 2.5f * square(cos_theta * narrowing * clouds->inverse_top));
  outline.heights_squared =
      square((clouds->calm_heights * cos_theta + clouds->stirred_heights * stirred_height) * narrowing);
  return outline;
}

typedef struct {
  real density; /* against that of the smooth disk's equator */
  real warmth;  /* what turbulence of 1 adds to log2 of its temperature */
} CloudMatter;

/* Turbulent gas is cleared from round the camera, where it would only be a blur. It is whole from this many
 * radii away. */
#define VEILS_FROM 0.3f
#define HAZE_FROM 1.3f

/* The gas that is not in veils. `away` is the distance from the camera. */
GEO_FN CloudMatter cloud_haze(const GeoClouds *clouds, const CloudOutline *outline, real body, real away) {
  const real heights2 = outline->heights_squared;
  const real left =
      0.05f * square(saturate(away * outline->u * (1 / HAZE_FROM))) * vexp2(vmin(-body - heights2, 3.0f));
  const real smooth = square(outline->solidity) * outline->within * vexp2(-0.721348f * heights2);
  /* The faintest haze is not worth its colour. */
  const CloudMatter haze = {smooth * lerp(1.0f, left, clouds->veiled) - 0.002f * clouds->veiled,
                            0.08f - 0.05f * body - 0.03f * heights2};
  return haze;
}

/* Positive where a veil is whole. Its fibres tear it, by this much for each deviation. Near the camera it is
 * in shreds, so that the hole shows through. */
#define VEIL_TEARING 0.3f
GEO_FN real veil_cover(const CloudOutline *outline, real body, real away) {
  return 0.56f + 0.1f * body - 0.14f * outline->heights_squared - 0.6f * (1.0f - outline->solidity) -
         0.42f * saturate(1.0f - away * outline->u * (1 / HAZE_FROM));
}

/* The density is for each unit of the veils' field. Dense gas is cold smoke, and the rest is flame. */
GEO_FN CloudMatter cloud_veil(const GeoClouds *clouds, const CloudOutline *outline, real body,
                              FineCascade fine, real away) {
  const real smoke = smoothstep(saturate(0.35f + 0.45f * body + 0.15f * fine.fibre));
  const real cover = saturate(veil_cover(outline, body, away) + VEIL_TEARING * fine.fibre);
  const real whole = smoothstep(saturate(away * outline->u * (1.3f / VEILS_FROM) - 0.3f)) *
                     saturate(4.0f * outline->solidity) * outline->within;
  const CloudMatter veil = {clouds->veiled * whole * square(cover) * (4.5f + 7.0f * smoke) * fine.threads,
                            0.14f - 0.55f * smoke - 0.06f * body - 0.06f * outline->heights_squared +
                                0.04f * fine.fibre + 0.04f * vlog2(fine.threads + 0.1f)};
  return veil;
}

/* The light of opaque gas. `log2_shift` is of the observed over the emitted frequency. */
GEO_FN Vec3 cloud_glow(const GeoFrame *frame, GeoFeatures features, const CascadePlace *place, real warmth,
                       real log2_shift) {
  const GeoDisk *disk = &frame->disk;
  const GeoGas *gas = &frame->gas;
  real log2_heat = gas->clouds.cooling * profile_at(disk, place->log2_radius);
  if (frame_uses(frame, features, HOT_SPOT))
    log2_heat = 0.25f * vlog2(vexp2(4.0f * log2_heat) + spot_flux(disk, vexp2(place->log2_radius),
                                                                  2 * PI * place->turns,
                                                                  (place->clock - gas->clock) * gas->period));
  return disk_glow(frame,
                   mean_heat(disk, log2_heat + disk->beaming * log2_shift) + gas->clouds.contrast * warmth);
}
