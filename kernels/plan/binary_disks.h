/* The edges and clocks of the binary's disks. See matter/binary_disks.h. */
#pragma once

#include "kernels/plan/disk.h"

/* The disk that each of them is a stretched copy of: one round a hole of unit mass without spin. */
extern const GeoDiskShape geo_binary_disk_shape;

gboolean geo_binary_disks_check(const GeoBinary *binary, const GeoLook *look, GError **error);
/* *reach gets the circumbinary disk's outer radius at the epoch. */
GeoBinaryDisks geo_plan_binary_disks(const GeoBinary *binary, const GeoLook *look, double epoch,
                                     double *reach);
