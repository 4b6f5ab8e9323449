/* sRGB's curve (IEC 61966-2-1), for one value at a time. film/film.h has it for lanes. */
#pragma once

#include "kernels/api/host_device.h"

#include <math.h>

GEO_HOST_DEVICE double geo_srgb_decode(double signal) {
  return signal <= 0.04045 ? signal / 12.92 : pow((signal + 0.055) / 1.055, 2.4);
}

GEO_HOST_DEVICE double geo_srgb_encode(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}
