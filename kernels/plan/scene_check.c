/* Refuses cameras and looks that cannot be rendered. */
#include "kernels/api/error.h"
#include "kernels/api/renderer.h"
#include "kernels/plan/crossing.h"
#include "kernels/plan/disk.h"
#include "kernels/plan/plasma.h"
#include "kernels/plan/viewpoint.h"

#include <math.h>
#include <string.h>

#define SMALLEST_DISTANCE 1e-4
#define LARGEST_GAMMA 1e5
#define TOLERANCE 1e-6

#define REFUSE(error, ...) GEO_FAIL(error, GEO_ERROR_FORMAT, "The camera buffer " __VA_ARGS__)

static gboolean all_finite(const void *numbers, gsize size) {
  for (gsize i = 0; i < size / sizeof(double); i++)
    if (!isfinite(((const double *)numbers)[i]))
      return FALSE;
  return TRUE;
}

static gboolean check_place(const GeoCamera *camera, const double position[3], GError **error) {
  const GeoKerrNewman hole = geo_camera_hole(camera);
  const double r = position[0];
  if (position[1] < 0 || position[1] > M_PI + 1e-12)
    return REFUSE(error, "has inclination %s radians, outside 0 to pi", GEO_NUMBER_TEXT(position[1]));
  if (geo_projection_is_screen(camera->projection))
    return TRUE;
  if (fabs(r) > GEO_CAMERA_MAX_DISTANCE)
    return REFUSE(error, "has distance %s M, past the limit of %s", GEO_NUMBER_TEXT(r),
                  GEO_NUMBER_TEXT(GEO_CAMERA_MAX_DISTANCE));
  if (!geo_metric_has(camera->metric, GEO_TRAIT_HORIZON))
    return TRUE;
  if (!geo_metric_has(camera->metric, GEO_TRAIT_INGOING_CHART) && r <= geo_kerr_outer_horizon(hole))
    return REFUSE(error, "has distance %s M, but only Kerr-Newman's horizon can be entered",
                  GEO_NUMBER_TEXT(r));
  if (r < SMALLEST_DISTANCE || r <= geo_kerr_inner_horizon(hole))
    return REFUSE(error, "has distance %s M, at the inner horizon or the singularity", GEO_NUMBER_TEXT(r));
  if (r <= geo_kerr_outer_horizon(hole) &&
      (camera->coordinates != GEO_COORDINATES_INGOING || camera->reference != GEO_REFERENCE_FREEFALL))
    return REFUSE(
        error,
        "has distance %s M, inside the horizon, which needs ingoing coordinates and the free-faller's axes",
        GEO_NUMBER_TEXT(r));
  return TRUE;
}

static gboolean check_instant(const GeoCamera *camera, const GeoCameraInstant *instant, GError **error) {
  const double *u = instant->velocity, *q = instant->orientation;
  if (!all_finite(instant, sizeof *instant))
    return REFUSE(error, "holds a NaN or an infinity");
  if (u[0] < 1 - TOLERANCE ||
      fabs((1 + u[1] * u[1] + u[2] * u[2] + u[3] * u[3]) / (u[0] * u[0]) - 1) > TOLERANCE)
    return REFUSE(error, "has a four-velocity that is not a unit vector into the future");
  if (u[0] > LARGEST_GAMMA)
    return REFUSE(error, "has a velocity with a Lorentz factor of %s, past the limit of %s",
                  GEO_NUMBER_TEXT(u[0]), GEO_NUMBER_TEXT(LARGEST_GAMMA));
  if (fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) > TOLERANCE)
    return REFUSE(error, "has an orientation that is not a unit quaternion");
  const double widest = geo_projection_is_screen(camera->projection)       ? GEO_CAMERA_MAX_DISTANCE
                        : camera->projection == GEO_PROJECTION_PERSPECTIVE ? M_PI - 1e-9
                                                                           : 2 * M_PI + 1e-9;
  if (camera->projection != GEO_PROJECTION_EQUIRECTANGULAR &&
      (instant->field <= 0 || instant->field > widest))
    return REFUSE(error, "has a field of view of %s, outside 0 to %s", GEO_NUMBER_TEXT(instant->field),
                  GEO_NUMBER_TEXT(widest));
  return check_place(camera, instant->position, error);
}

static gboolean check_camera(const GeoCamera *camera, GError **error) {
  if (camera->magic != GEO_CAMERA_MAGIC)
    return REFUSE(error, "does not begin with the magic number GEOC");
  if (camera->version != GEO_CAMERA_VERSION)
    return REFUSE(error, "has version %u, but this plugin reads version %u", camera->version,
                  GEO_CAMERA_VERSION);
  if (camera->metric >= GEO_METRICS || camera->coordinates > GEO_COORDINATES_INGOING ||
      camera->reference > GEO_REFERENCE_FREEFALL || camera->projection >= GEO_PROJECTIONS ||
      camera->stereo > GEO_STEREO_TOP_BOTTOM)
    return REFUSE(error, "has an unknown metric, coordinates, reference, projection or stereo");
  if (!geo_metric_has(camera->metric, GEO_TRAIT_INGOING_CHART) &&
      (camera->coordinates != GEO_COORDINATES_BOYER_LINDQUIST || camera->reference != GEO_REFERENCE_ZAMO))
    return REFUSE(error, "has ingoing coordinates or the free-faller's axes, which only Kerr-Newman has");
  if (camera->override_count > GEO_CAMERA_MAX_OVERRIDES)
    return REFUSE(error, "has %u overrides, past the limit of %d", camera->override_count,
                  GEO_CAMERA_MAX_OVERRIDES);
  if (!isfinite(camera->spin + camera->charge + camera->eye_separation))
    return REFUSE(error, "holds a NaN or an infinity");
  const GeoSpacetime spacetime = geo_camera_spacetime(camera);
  if (!geo_kerr_has_horizon(spacetime.hole))
    return REFUSE(error, "has spin %s and charge %s, whose squares add up to more than 1",
                  GEO_NUMBER_TEXT(camera->spin), GEO_NUMBER_TEXT(camera->charge));
  if (!geo_metric_has(camera->metric, GEO_TRAIT_GENERAL) && !geo_spacetime_check(&spacetime, error))
    return FALSE;
  for (int i = 0; i < GEO_CAMERA_INSTANTS; i++)
    if (!check_instant(camera, &camera->instants[i], error))
      return FALSE;
  return TRUE;
}

gboolean geo_scene_check(const GeoCamera *camera, const GeoLook *look, GError **error) {
  if (!check_camera(camera, error))
    return FALSE;
  if ((look->samples & (look->samples - 1)) != 0 || (look->samples & 0xaaaa) != 0)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "samples=%d is none of 0, 1, 4, 16, 64 and 256",
                    look->samples);
  if (geo_metric_has(camera->metric, GEO_TRAIT_GENERAL))
    return TRUE; /* geo_scene_check_general() does the rest */
  if (geo_disk_has(look->disk, GEO_MATTER_VOLUME) && !geo_metric_has(camera->metric, GEO_TRAIT_HORIZON))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk=%s needs a black hole, and the metric is a wormhole's",
                    geo_disk_nick(look->disk));
  if (look->precision == GEO_PRECISION_DOUBLE && !geo_disk_has(look->disk, GEO_MATTER_DOUBLE))
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk=%s needs precision=single", geo_disk_nick(look->disk));
  if (geo_look_has_jets(look) && !geo_metric_has(camera->metric, GEO_TRAIT_HORIZON))
    return GEO_FAIL(
        error, GEO_ERROR_SETTINGS,
        "jet-brightness needs a single black hole, which this metric is not. Use jet-brightness=0");
  if (geo_look_has_jets(look) && look->precision == GEO_PRECISION_DOUBLE)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "jet-brightness needs precision=single");
  const GeoSpacetime spacetime = geo_camera_spacetime(camera);
  return geo_plasma_check(camera, look, error) && geo_crossing_check(camera, look, error) &&
         geo_disk_check(&spacetime, look, error);
}
