/* The general integrator takes a frame's rays a chunk at a time. For a picture it leaves a record of each
 * ray, which is then shaded. */
#pragma once

#include <stdint.h>

/* A record's floats. The light is the gas's. */
enum {
  GEO_RECORD_FATE,
  GEO_RECORD_ORDER,
  GEO_RECORD_HITS,
  GEO_RECORD_FIRST_SIDE,
  GEO_RECORD_SWEEP,
  GEO_RECORD_SKY_SHIFT,
  GEO_RECORD_SKY,                        /* x, y, z */
  GEO_RECORD_LIGHT = GEO_RECORD_SKY + 3, /* red, green, blue */
  GEO_RECORD_TRANSMITTED = GEO_RECORD_LIGHT + 3,
  GEO_RECORD_FIELDS,
};

/* These follow for each meeting with the thin disk. */
enum {
  GEO_MEETING_ORDER,
  GEO_MEETING_RADIUS,
  GEO_MEETING_AZIMUTH,
  GEO_MEETING_REDSHIFT,
  GEO_MEETING_ANGULAR_VELOCITY,
  GEO_MEETING_SLANT,
  GEO_MEETING_DELAY,
  GEO_MEETING_FIELDS,
};
#define GEO_MOST_MEETINGS 4

/* Places come in groups that fill the widest lanes. At level 0 a group is a square of quads. */
#define GEO_GROUP_PLACES 16
#define GEO_GROUP_SIDE 8

/* A place is a quad of pixels at level 0, and otherwise a pixel, with `rounds` quads of rays. Corner c of
 * round i at place p is ray number 4 (i * places + p) + c. */
typedef struct {
  int level, rounds;
  int places;              /* whole groups */
  int first, listed;       /* the number of the first place; how many are real */
  const uint32_t *entries; /* row << 16 | column of each pixel */
  float *records;          /* a plane for each field; NULL for a map */
} GeoChunk;
