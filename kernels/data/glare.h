/* The passes that make the glare: see film/glare.h and film/veil.h. */
#pragma once

#include "kernels/data/survey.h"

typedef struct {
  GeoLightImage from, to;
  float ratio[2]; /* of their widths, and of their heights */
  int spherical;
  int boxes; /* `from` is the frame */
} GeoShrinkPass;

/* Adds a share of a level, blurred, to the enlarged glare of all the wider ones. */
typedef struct {
  GeoLightImage level, wider, to;
  float scale[2]; /* from `level` to `wider` */
  int spherical;
  float weight;
} GeoSpreadPass;

/* The radius within which the tail is flat, in pixels of the coarsest level, where the pyramid takes over. */
#define GEO_VEIL_CORE 1.6f
#define GEO_SOURCE_FIELDS 8

typedef struct {
  GeoLightImage level, to;
  GeoSurvey survey;
  float *sources;      /* GEO_SOURCE_FIELDS planes of `count` */
  int pixels, count;   /* the level's pixels, rounded up to a whole block; and with the survey's rays */
  int projection;      /* GeoProjection */
  float magnification; /* pixels in a radian, or in an M of the screen, at the middle of the frame */
  float tallness;      /* a pixel's height over its width */
  float reach2;        /* the squared distance at which the tail steepens */
  float weight, near_weight;
} GeoVeilPass;

/* A streak's filter is a tent with this many taps from its middle to each end. */
#define GEO_STREAK_TAPS 4

typedef struct {
  GeoLightImage from, to, glare; /* of one size */
  float step[2];                 /* between taps, across and down */
  int spherical;
  float weight;
} GeoStreakPass;
