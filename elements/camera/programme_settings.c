#include "elements/camera/programme_settings.h"

#include "elements/camera/timing.h"

// clang-format off
static GEO_DEFINE_CHOICES(motion_type, "GstGeodesicMotion",
  {GEO_MOTION_NONE, "Stay in place", "none"},
  {GEO_MOTION_TURNTABLE, "Circle the spin axis at turn-rate", "turntable"})

#define AT(type, field) GEO_PARAMETER_##type, G_STRUCT_OFFSET(GeoProgrammeSettings, field)

static const GeoParameter rows[] = {
  {"motion", NULL, "How the camera moves on from the pose given",
   AT(CHOICE, motion), GEO_MOTION_TURNTABLE, .choices = motion_type},
  {"turn-rate", NULL, "How fast the turntable's azimuth grows",
   AT(NUMBER, turn_rate), 2, "degrees per second", -1e6, 1e6},

  {"duration", NULL, "Length of the programme, to which a flyby or plunge is fitted; 0 leaves it to the motion",
   AT(NUMBER, duration), 0, "seconds", 0, 9e9},
  {"end", NULL, "What follows the end of the programme",
   AT(CHOICE, end), GEO_END_EOS, .choices = geo_end_type},
  {"first-frame", NULL, "Starts at this frame of the full run, with its timestamp",
   AT(COUNT, first_frame), 0, "frames", 0, 1e15, .set_up_only = TRUE},
  {"is-live", NULL, "Sends each frame when the pipeline's clock reaches it",
   AT(SWITCH, is_live), FALSE, .set_up_only = TRUE},
  {"drop-late", NULL, "When live, skips the frames that a slow pipeline has missed, to keep up with the clock",
   AT(SWITCH, drop_late), FALSE},
};
// clang-format on

const GeoParameterTable geo_programme_parameters = {rows, G_N_ELEMENTS(rows), sizeof(GeoProgrammeSettings)};
