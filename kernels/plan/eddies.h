/* Paints the tile of noise that data/eddies.h describes. */
#pragma once

#include "kernels/data/eddies.h"

#include <glib.h>
#include <stdint.h>

void geo_tabulate_eddies(uint32_t texels[GEO_EDDY_TEXELS]);
