/* The thin disk's edges, temperatures and pattern. */
#pragma once

#include <stdint.h>

#define GEO_PROFILE_STEPS 512
#define GEO_ROWS_PER_OCTAVE 384
/* The table of rings runs from r = 1 over this many octaves, with a margin at each end. */
#define GEO_RING_OCTAVES 17.0f
#define GEO_RING_MARGIN 0.5f
#define GEO_RING_ROWS (18 * GEO_ROWS_PER_OCTAVE)
/* The turbulence repeats after this time, in M, so that phases stay exact in 32 bits for ever. */
#define GEO_DISK_PERIOD 1048576.0

typedef struct {
  float
      log2_temperature[GEO_PROFILE_STEPS + 2]; /* against the peak, in equal steps of sqrt(log(r / inner)) */
  uint32_t revolutions[GEO_RING_ROWS];         /* orbits in a GEO_DISK_PERIOD, in equal steps of log r */
} GeoDiskTables;

typedef struct {
  const GeoDiskTables *tables;
  int surface; /* GeoDiskSurface */

  float inner, outer, log2_inner, inverse_log2_span;
  float inner_sharpness, outer_sharpness; /* 1 / width of each soft edge */
  float opaque_from, opaque_to;           /* radii between which it hides all that is behind it */
  float log2_peak, cooling, beaming, brightness, turbulence;
  float ring_frequency; /* pairs of marked rings in one M */
  uint32_t seed;
  uint32_t epoch;    /* in 2^-32 of a GEO_DISK_PERIOD */
  float loop_period; /* M; 0 for none */
  float loop_time;   /* the epoch's place in that period */
  float steepening;  /* see disk_glow() */
  float spot_brightness, spot_orbit, spot_sharpness;
  float spot_azimuth, spot_rate; /* at the epoch */
} GeoDisk;
