/* How a chunk is spread over launches on a GPU, none of which outlasts its budget. */
#pragma once

#include <stdint.h>

/* Marching blocks stay until the chunk is done or time is up, so these many must fit at once. */
#define GEO_MARCH_BLOCKS_PER_MULTIPROCESSOR(wide) ((wide) ? 2 : 4)
/* Room for a thread's unfinished ray. */
#define GEO_PARKED_BYTES 320

typedef struct {
  uint32_t taken, finished; /* turns, of 32 rays each */
} GeoMarchProgress;

typedef struct {
  GeoMarchProgress *progress;
  uint8_t *parked;
  int resumes; /* 0 in a chunk's first launch, when nothing is parked */
  uint32_t nanoseconds;
} GeoMarchSlice;
