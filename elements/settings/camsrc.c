#include "elements/settings/camsrc.h"

#include "elements/settings/camparse.h"
#include "kernels/api/error.h"

static GType interpolation_type(void) {
  return geo_parameters_find(&geo_keyframe_parameters, "interpolation")->choices();
}

// clang-format off
static GEO_DEFINE_CHOICES(motion_type, "GstGeodesicMotion",
  {GEO_MOTION_NONE, "Stay in place", "none"},
  {GEO_MOTION_TURNTABLE, "Circle the spin axis at turn-rate", "turntable"},
  {GEO_MOTION_ORBIT, "A free orbit, from its farthest point", "orbit"},
  {GEO_MOTION_FLYBY, "Fall freely to periapsis and out again", "flyby"},
  {GEO_MOTION_PLUNGE, "Fall freely through the horizon", "plunge"},
  {GEO_MOTION_APPROACH, "Fall freely to periapsis, and end there", "approach"})
static GEO_DEFINE_CHOICES(facing_type, "GstGeodesicFacing",
  {GEO_FACING_INWARD, "Down the radius with north up; aberration moves the hole towards the motion", "inward"},
  {GEO_FACING_HOLE, "Keep the hole centred, and bank with the orbit", "hole"},
  {GEO_FACING_PATH, "Look where the camera is going", "path"},
  {GEO_FACING_GYROSCOPE, "Start inward and never turn", "gyroscope"})

#define AT(type, field) GEO_PARAMETER_##type, G_STRUCT_OFFSET(GeoCamSrcSettings, motion.field)

static const GeoParameter rows[] = {
  {"motion", NULL, "How the camera moves on from the pose given",
   AT(CHOICE, kind), GEO_MOTION_TURNTABLE, .choices = motion_type},
  {"turn-rate", NULL, "How fast the turntable's azimuth grows",
   AT(NUMBER, turn_rate), 2, "degrees per second", -1e6, 1e6},

  {"facing", NULL, "Where a flight points the camera, before yaw, pitch and roll",
   AT(CHOICE, facing), GEO_FACING_INWARD, .choices = facing_type},
  {"heading", NULL, "Which way a flight sets off: 0 with the disk, 90 north, 180 against the disk",
   AT(NUMBER, heading), 0, "degrees", -1e12, 1e12},
  {"eccentricity", NULL, "Shape e of an orbit, which comes down to distance * (1 - e) / (1 + e)",
   AT(NUMBER, eccentricity), 0, "ratio", 0, 0.9999},
  {"periapsis", NULL, "The radius at which a flyby turns round, or an approach ends",
   AT(NUMBER, periapsis), 8, "M", 1, 1e6},
  {"energy", NULL, "Energy of an approach, flyby or plunge: 1 has fallen from rest at infinity; 0 drops a plunge where it starts",
   AT(NUMBER, energy), 1, "rest masses", 0, 100},
  {"angular-momentum", NULL, "How much a plunge swings round the hole, towards heading; 0 falls straight in",
   AT(NUMBER, angular_momentum), 0, "M per unit mass", 0, 1000},
  {"end-distance", NULL, "Where a flight ends; 0 is a flyby's first distance, or for a plunge short of the inner horizon",
   AT(NUMBER, end_distance), 0, "M", 0, 1e6},
  {"slowdown", NULL, "Slow motion near the hole: a flight's pace goes as its radius to this power; 0 is proper time",
   AT(NUMBER, slowdown), 0, "exponent", 0, 2},

  {"journey", NULL, "A table of motions that follow one another in one unbroken shot, in place of motion",
   AT(TEXT, journey), .mutable_ready = TRUE},
  {"keyframes", NULL, "A file of keyframes, such as yaw, fov or exposure, to lay over the motion",
   AT(TEXT, keyframes), .mutable_ready = TRUE},
  {"interpolation", NULL, "How the values of keyframes pass from one key to the next",
   AT(CHOICE, interpolation), GEO_INTERPOLATION_SMOOTH, .choices = interpolation_type, .mutable_ready = TRUE},

  {"duration", NULL, "Length of the programme, to which a flight or journey with an end is fitted; 0 leaves it to the motion",
   AT(NUMBER, duration), 0, "seconds", 0, 9e9},
  {"is-live", NULL, "Sends each frame when the pipeline's clock reaches it",
   AT(SWITCH, is_live), FALSE, .mutable_ready = TRUE},
  {"drop-late", NULL, "When live, skips the frames that a slow pipeline has missed, to keep up with the clock",
   AT(SWITCH, drop_late), FALSE},
};
// clang-format on

const GeoParameterTable geo_motion_parameters = {rows, G_N_ELEMENTS(rows), sizeof(GeoCamSrcSettings)};

gboolean geo_camsrc_is_flight(const GeoCamSrcSettings *settings) {
  return settings->motion.kind >= GEO_MOTION_ORBIT;
}

gboolean geo_camsrc_settings_check(const GeoCamSrcSettings *settings, GError **error) {
  if (!geo_settings_check(&geo_motion_parameters, settings, error) ||
      !geo_camera_settings_check(&settings->source.camera, error))
    return FALSE;
  const GeoCameraSettings *camera = &settings->source.camera;
  if (settings->motion.journey && settings->motion.kind != GEO_MOTION_TURNTABLE)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "Set motion or journey, but not both: a journey has its own motions");
  if (settings->motion.journey && camera->observer != GEO_OBSERVER_AUTO &&
      camera->observer != GEO_OBSERVER_PATH)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "On a journey the camera has the velocity of its path, so observer must be auto or path");
  if (!geo_camsrc_is_flight(settings) && !settings->motion.journey)
    return TRUE;
  return !geo_projection_is_screen(camera->projection) ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS,
                  "projection=%s is at infinity, so it takes only motion=none or turntable",
                  camera->projection == GEO_PROJECTION_POLAR ? "polar" : "plane");
}
