/* The survey: a small picture of everything round the camera, from which come the automatic exposure and the
 * glare of what lies outside the frame.
 *
 * Its rays lie on a spiral that starts at the hole and widens geometrically, so it resolves the disk from any
 * distance. The spiral is fixed to the scene: turning or zooming the camera changes only the rays' weights.
 */
#pragma once

#include "kernels/data/film.h"

#define GEO_SURVEY_WIDTH 64
#define GEO_SURVEY_HEIGHT 48
#define GEO_SURVEY_RAYS (GEO_SURVEY_WIDTH * GEO_SURVEY_HEIGHT)

typedef struct {
  const float *light; /* three planes of GEO_SURVEY_RAYS; NULL if the frame has no survey */
  float *gain;        /* what the meter multiplies the exposure by; NULL without automatic exposure */
  int is_traced;      /* this frame is the survey itself */

  /* A share t of the way along, the spiral is core * sinh(rate * t) from the hole. */
  float core, rate;
  int flat;         /* that is a length on the screen at infinity, and not an angle */
  float axes[3][3]; /* from the spiral's axes to the camera's */

  float across_share; /* of a second survey, whose planes follow: see plan/survey.c */
  float window;       /* 1 / the squared chord from the frame's middle to its side; 0 weighs all rays alike */
  float key, least;   /* the gain is key / hypot(least, the mean light), */
  float adaptation;   /* to this power */
} GeoSurvey;
