/* The thin disk's edges, temperatures and pattern. */
#pragma once

#include "kernels/api/ramp.h"
#include "kernels/data/picture.h"

#define GEO_PROFILE_STEPS 512
#define GEO_ROWS_PER_OCTAVE 384
/* The table of rings runs from r = 1 over this many octaves, with a margin at each end. */
#define GEO_RING_OCTAVES 17.0f
#define GEO_RING_MARGIN 0.5f
#define GEO_RING_ROWS (18 * GEO_ROWS_PER_OCTAVE)
/* The turbulence repeats after this time, in M, so that phases stay exact in 32 bits for ever. */
#define GEO_DISK_PERIOD 1048576.0
#define GEO_TICKS_PER_M (4294967296.0 / GEO_DISK_PERIOD)

typedef struct {
  float
      log2_temperature[GEO_PROFILE_STEPS + 2]; /* against the peak, in equal steps of sqrt(log(r / inner)) */
  uint32_t revolutions[GEO_RING_ROWS];         /* orbits in a GEO_DISK_PERIOD, in equal steps of log r */
} GeoDiskTables;

/* What matter/haze.h needs to know of the camera's surroundings. */
typedef struct {
  float density;  /* 0 unless the camera is close to the disk */
  float flames;   /* the contrast of their noise; 0 for no flames */
  float clearing; /* the disk dissolves within this distance of the camera, in the camera's radius */
  float turns;    /* from the azimuth of the frame's chart to Boyer-Lindquist's */
  float angular_velocity, time_dilation; /* of the gas there */
  float camera_rate;                     /* of its azimuth */
  float pixel_angle;
} GeoHaze;

typedef struct {
  const GeoDiskTables *tables;
  const uint32_t *eddies; /* see eddies.h; NULL without turbulence */
  int surface;            /* GeoDiskSurface */

  float inner, outer, log2_inner, inverse_log2_span;
  float inner_sharpness, outer_sharpness; /* 1 / width of each soft edge */
  float opaque_from, opaque_to;           /* radii between which it hides all that is behind it */
  float log2_peak, cooling, beaming, brightness, turbulence;
  /* The width that gas is filtered over, in pixels, for one of several samples and for a lone one. */
  float shared_footprint, lone_footprint;
  float ring_frequency; /* pairs of marked rings in one M */
  uint32_t seed;
  uint32_t epoch;                      /* in 2^-32 of a GEO_DISK_PERIOD */
  float loop_period;                   /* M; 0 for none */
  float loop_time;                     /* the epoch's place in that period */
  uint32_t loop_ticks;                 /* that period, in the epoch's unit */
  float steepening, warmth, steepness; /* see disk_glow() */
  float embers;                        /* see mean_heat() */
  float spot_brightness, spot_orbit, spot_sharpness;
  float spot_azimuth, spot_rate; /* at the epoch */
  GeoHaze haze;
  GeoRamp ramp;
  GeoPictureView picture; /* of a painted disk */
} GeoDisk;
