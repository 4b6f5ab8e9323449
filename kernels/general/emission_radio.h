/* The flow of the Event Horizon Telescope's code comparison (Gold et al. 2020), at one frequency. Its light
 * is in units of the emissivity at unit density and that frequency, times M. */
#pragma once

#include "kernels/general/emission.h"

/* -u_phi / u_t */
GEO_FN real radio_rotation(const GeoGas *gas, const GasPlace *place) {
  const real from_axis = place->radius * place->sin_theta;
  return gas->rotation * from_axis * root(from_axis) * recip(1.0f + from_axis);
}

/* `log2_shift` is of the observed over the emitted frequency, g. Intensity goes as g^3 and length as 1/g. */
GEO_FN GasLight radio_light(const GeoGas *gas, const GasPlace *place, real log2_shift) {
  const real log2_density =
      -gas->radial_falloff * square(place->radius) - gas->vertical_falloff * square(place->cos_theta);
  const real emission = exp2_of(log2_density + (gas->index + 2.0f) * log2_shift);
  GasLight light;
  light.emission = triple(emission, emission, emission);
  light.absorption = gas->absorption * exp2_of(log2_density + (gas->index + 1.5f) * log2_shift);
  return light;
}
