/* The frame's plasma at a place. A file in plasmas/ gives <name>_at(), after its row in api/media.h. */
#pragma once

#include "kernels/api/media.h"
#include "kernels/matter/plasmas/grmhd.h"
#include "kernels/matter/plasmas/riaf.h"

GEO_FN Plasma plasma_at(const GeoFrame *frame, const PlasmaPlace *place) {
  const GeoPlasma *plasma = &frame->plasma;
  Plasma gas =
      geo_disk_has(plasma->kind, GEO_MATTER_SIMULATED) ? grmhd_at(frame, place) : riaf_at(frame, place);
  gas.edge = vmin(
      gas.edge, vmin(1.0f - place->radius * (1 / plasma->outer), place->radius * (1 / plasma->inner) - 1.0f));
  return gas;
}
