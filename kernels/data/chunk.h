/* The Hamiltonian integrator takes a frame's rays a chunk at a time. For a picture it leaves a record of each
 * ray, which is then shaded. */
#pragma once

#include <stdint.h>

/* A record's floats. The light is the medium's. */
enum {
  GEO_RECORD_STATUS,
  GEO_RECORD_ORDER,
  GEO_RECORD_HITS,
  GEO_RECORD_FIRST_SIDE,
  GEO_RECORD_MINO_TIME,
  GEO_RECORD_SKY_SHIFT,
  GEO_RECORD_SKY,                        /* x, y, z */
  GEO_RECORD_LIGHT = GEO_RECORD_SKY + 3, /* red, green, blue */
  GEO_RECORD_TRANSMITTANCE = GEO_RECORD_LIGHT + 3,
  GEO_RECORD_FIELDS,
};

/* These follow for each hit on the thin disk. */
enum {
  GEO_DISK_HIT_ORDER,
  GEO_DISK_HIT_RADIUS,
  GEO_DISK_HIT_AZIMUTH,
  GEO_DISK_HIT_REDSHIFT,
  GEO_DISK_HIT_ANGULAR_VELOCITY,
  GEO_DISK_HIT_COS_EMISSION_ANGLE,
  GEO_DISK_HIT_DELAY,
  GEO_DISK_HIT_FIELDS,
};
#define GEO_MAX_DISK_HITS 4
/* The fields of data/objects.h come last. */
#define GEO_FIRST_OBJECT_FIELD(has_thin_disk)                                                                \
  (GEO_RECORD_FIELDS + ((has_thin_disk) ? GEO_MAX_DISK_HITS * GEO_DISK_HIT_FIELDS : 0))

/* Work items come in groups that fill the widest lanes. At level 0 a group is a square of quads. */
#define GEO_GROUP_ITEMS 16
#define GEO_GROUP_SIDE 8

/* An item is a quad of pixels at level 0, and otherwise a pixel, with `passes` quads of rays. Corner c of
 * pass i at item p is ray number 4 (i * items + p) + c. For the lens, the nodes of a grid stand in for
 * pixels. */
typedef struct {
  int level, passes;
  int items;         /* whole groups */
  int first, listed; /* the number of the first item; how many are real */
  const uint32_t
      *entries;      /* row << 16 | column of each pixel, or at level 0 of each group; NULL for all groups */
  int columns, rows; /* of pixels or nodes */
  int spacing;       /* between them, in pixels */
  float origin[2];   /* the first one's place in the frame, at level 0 */
  int instant;       /* at level 0 */
  float *records;    /* a plane for each field; NULL for a map */
} GeoChunk;
