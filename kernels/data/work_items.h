/* Where a chunk's rays are in the frame, and where their records are. */
#pragma once

#include "kernels/data/frame.h"
#include "kernels/lanes/lanes.h"

typedef struct {
  vint column, row; /* at level 0, of the quad's first pixel */
  mask listed;      /* false for an item that only fills a group */
} WorkItem;

GEO_FN int groups_across(const GeoChunk *chunk) {
  return (chunk->columns + GEO_GROUP_SIDE - 1) / GEO_GROUP_SIDE;
}

GEO_FN WorkItem chunk_item(const GeoFrame *frame, vint number) {
  const GeoChunk *chunk = &frame->chunk;
  WorkItem item;
  item.listed = number < chunk->listed;
  number = chunk->first + vselect_int(item.listed, number, 0);
  if (chunk->level > 0) {
    const vint entry = (vint)gather_uint(chunk->entries, number);
    item.column = entry & 0xffff, item.row = entry >> 16;
    return item;
  }
  const vint group = number >> 4;
  if (chunk->entries) {
    const vint entry = (vint)gather_uint(chunk->entries, group);
    item.column = entry & 0xffff, item.row = entry >> 16;
  } else {
    item.column = group % groups_across(chunk), item.row = group / groups_across(chunk);
  }
  item.column = item.column * GEO_GROUP_SIDE + 2 * (number & 3);
  item.row = item.row * GEO_GROUP_SIDE + 2 * (number >> 2 & 3);
  return item;
}

/* The number of the ray at this pixel or node, in a chunk that has all groups. */
GEO_FN vint ray_number_at(const GeoChunk *chunk, vint column, vint row) {
  const vint group = (row >> 3) * groups_across(chunk) + (column >> 3);
  return 64 * group + 8 * (row & 6) + 2 * (column & 6) + 2 * (row & 1) + (column & 1);
}

GEO_FN int chunk_rays(const GeoChunk *chunk) {
  return 4 * chunk->passes * chunk->items;
}

GEO_FN float *record_field(const GeoChunk *chunk, int field) {
  return chunk->records + (ptrdiff_t)field * chunk_rays(chunk);
}

/* To be added to a ray's number, for the fields of a disk hit. */
GEO_FN vint disk_hit_offset(const GeoChunk *chunk, vint disk_hit) {
  return (GEO_RECORD_FIELDS + disk_hit * GEO_DISK_HIT_FIELDS) * chunk_rays(chunk);
}
