/* Which planes a scene's map can have. */
#include "kernels/api/error.h"
#include "kernels/api/scene.h"
#include "kernels/spacetime/spacetime.h"

#define PLANE_FLAG(name, flag, ...) flag,
static const char *const flags[GEO_RAY_PLANES] = {GEO_RAY_PLANE_LIST(PLANE_FLAG)};

static gboolean check_plane(const GeoCamera *camera, const GeoLook *look, int plane, GError **error) {
  if (GEO_HAMILTONIAN_PLANES & 1 << plane &&
      geo_scene_tracer(camera, look, GEO_LAYOUT_RAY_MAP) != GEO_TRACER_HAMILTONIAN)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "planes asks for %s, which needs integrator=hamiltonian",
                    flags[plane]);
  if (GEO_FLUX_PLANES & 1 << plane && !geo_projection_is_screen(camera->projection))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "planes asks for %s, which needs the camera's projection=plane or polar", flags[plane]);
  if (GEO_FLUX_PLANES & 1 << plane && !geo_disk_has(look->disk, GEO_MATTER_FLUX))
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "planes asks for %s, which needs light in physical units. disk=thin has that, but not disk=%s",
        flags[plane], geo_disk_nick(look->disk));
  if (plane == GEO_PLANE_OPTICAL_DEPTH && geo_disk_has(look->disk, GEO_MATTER_VOLUME) &&
      !geo_disk_has(look->disk, GEO_MATTER_PLASMA))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "planes asks for %s, which disk=riaf and grmhd have, but not disk=%s", flags[plane],
                    geo_disk_nick(look->disk));
  if (GEO_STOKES_PLANES & 1 << plane && look->limb_darkening &&
      geo_disk_has(look->disk, GEO_MATTER_SURFACE) &&
      geo_scene_tracer(camera, look, GEO_LAYOUT_RAY_MAP) != GEO_TRACER_KERR)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "planes asks for %s, which with limb-darkening needs metric=kerr and integrator=auto",
                    flags[plane]);
  return !(GEO_FLUX_PLANES & 1 << plane) || !geo_metric_has(camera->metric, GEO_TRAIT_TWO_HOLES) ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS,
                  "planes asks for %s, but the disks of metric=binary have no physical brightness",
                  flags[plane]);
}

gboolean geo_scene_choose_planes(const GeoCamera *camera, const GeoLook *look, guint *planes,
                                 GError **error) {
  const gboolean is_default = *planes == GEO_DEFAULT_PLANES;
  for (int plane = 0; plane < GEO_RAY_PLANES; plane++) {
    if (!(*planes & 1u << plane) || check_plane(camera, look, plane, is_default ? NULL : error))
      continue;
    if (!is_default)
      return FALSE;
    *planes &= ~(1u << plane);
  }
  return *planes || GEO_FAIL(error, GEO_ERROR_SETTINGS, "planes is empty, but a map needs at least one");
}
