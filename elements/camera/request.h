/* What a camera source knows when it makes a frame: one consistent copy of its settings, and their curves. */
#pragma once

#include "elements/camera/logbook.h"
#include "elements/camera/navigator.h"
#include "elements/camera/timing.h"

typedef struct {
  GstObject *source;
  const GeoParameterTable *parameters;
  const GeoSourceSettings *settings; /* the start of the subclass's struct */
  GeoNavigator *navigator;
  GeoFrameRate rate;
  gint64 frame;
  GeoLogbook *logbook;     /* only for the streaming thread */
  GeoSpacetime *spacetime; /* likewise; make() leaves the frame's here */
} GeoFrameRequest;

/* The stream time of one of the frame's instants. */
double geo_request_seconds(const GeoFrameRequest *request, int instant);
/* Copies the subclass's whole settings struct, with its control curves followed to a stream time. */
void geo_request_settings_at(const GeoFrameRequest *request, double seconds, gpointer settings);
/* Fills the same struct with how fast the curves change each real number, a second. The rest of it is 0. */
void geo_request_slopes_at(const GeoFrameRequest *request, double seconds, gpointer slopes);
/* Whether some curve may change where the camera is or how its clock runs. */
gboolean geo_request_has_moving_curves(const GeoFrameRequest *request);
/* Once a frame: see geo_navigator_advance(). */
GeoSteering geo_request_steering(const GeoFrameRequest *request, const GeoCameraSettings *middle,
                                 gboolean has_fixed_path);
