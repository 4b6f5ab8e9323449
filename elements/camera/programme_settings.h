/* What geodesiccamsrc adds to the camera's settings: how it moves, and for how long. */
#pragma once

#include "elements/camera/settings.h"

typedef enum { GEO_MOTION_NONE, GEO_MOTION_TURNTABLE } GeoMotion;

typedef struct {
  gint motion; /* GeoMotion */
  double turn_rate;
  double duration;
  gint end; /* GeoEnd */
  gint64 first_frame;
  gboolean is_live, drop_late;
} GeoProgrammeSettings;

extern const GeoParameterTable geo_programme_parameters;
