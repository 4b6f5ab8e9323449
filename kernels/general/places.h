/* Where a chunk's rays are in the frame, and where their records are. */
#pragma once

#include "kernels/frame.h"
#include "kernels/lanes/lanes.h"

typedef struct {
  whole column, row; /* at level 0, of the quad's first pixel */
  mask listed;       /* false for a place that only fills a group */
} Place;

GEO_FN Place chunk_place(const GeoFrame *frame, whole number) {
  const GeoChunk *chunk = &frame->chunk;
  Place place;
  place.listed = number < chunk->listed;
  number = chunk->first + pick_whole(place.listed, number, 0);
  if (chunk->level > 0) {
    const whole entry = (whole)fetch_bits(chunk->entries, number);
    place.column = entry & 0xffff, place.row = entry >> 16;
    return place;
  }
  const int across = (frame->width + GEO_GROUP_SIDE - 1) / GEO_GROUP_SIDE;
  const whole group = number >> 4;
  place.column = group % across * GEO_GROUP_SIDE + 2 * (number & 3);
  place.row = group / across * GEO_GROUP_SIDE + 2 * (number >> 2 & 3);
  return place;
}

GEO_FN int chunk_rays(const GeoChunk *chunk) {
  return 4 * chunk->rounds * chunk->places;
}

GEO_FN float *record_field(const GeoChunk *chunk, int field) {
  return chunk->records + (ptrdiff_t)field * chunk_rays(chunk);
}

/* To be added to a ray's number, for the fields of a meeting. */
GEO_FN whole meeting_offset(const GeoChunk *chunk, whole meeting) {
  return (GEO_RECORD_FIELDS + meeting * GEO_MEETING_FIELDS) * chunk_rays(chunk);
}
