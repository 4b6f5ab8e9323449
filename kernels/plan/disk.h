/* The thin disk's edges, temperatures and orbits. */
#pragma once

#include "kernels/api/look.h"
#include "kernels/data/frame.h"
#include "kernels/spacetime/spacetime.h"

#include <glib.h>

/* All that GeoDiskTables depend on. */
typedef struct {
  GeoSpacetime spacetime;
  double inner, outer;
} GeoDiskShape;

gboolean geo_disk_check(const GeoSpacetime *spacetime, const GeoLook *look, GError **error);
GeoDiskShape geo_disk_shape(const GeoSpacetime *spacetime, const GeoLook *look);
/* Where it is cold: its inner edge, or the ISCO if it goes on inside that. */
double geo_disk_torque_free_radius(const GeoDiskShape *shape);
void geo_disk_tabulate(const GeoDiskShape *shape, GeoDiskTables *tables);
/* Everything but the tables and the haze. `epoch` is the scene time that the kernels' times count from. */
GeoDisk geo_plan_disk(const GeoDiskShape *shape, const GeoLook *look, double epoch, GeoLayout layout);
/* For a disk that may have a gap anywhere. */
void geo_disk_hide_nothing(GeoDisk *disk);
void geo_disk_set_footprints(GeoDisk *disk, int frame_width);
