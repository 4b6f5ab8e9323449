/* Where each ray of a chunk starts, and writing the record that it leaves. */
#pragma once

#include "kernels/camera/lattice.h"
#include "kernels/camera/photon.h"
#include "kernels/data/ray_result.h"
#include "kernels/data/work_items.h"

/* The lanes' rays, which are one corner of neighbouring items in one pass. */
typedef struct {
  int pass, corner;
  vint item;
} RayIndex;

GEO_FN vint ray_number(const GeoChunk *chunk, RayIndex index) {
  return 4 * (index.pass * chunk->items + index.item) + index.corner;
}

/* The ray's own pixel or node, and whether it is one of the frame's. */
GEO_FN WorkItem ray_pixel(const GeoFrame *frame, RayIndex index) {
  WorkItem pixel = chunk_item(frame, index.item);
  if (frame->chunk.level == 0)
    pixel.column += index.corner & 1, pixel.row += index.corner >> 1;
  pixel.listed &= (pixel.column < frame->chunk.columns) & (pixel.row < frame->chunk.rows);
  return pixel;
}

typedef struct {
  const Viewpoint *view;
  real column, row; /* in the frame */
} RayOrigin;

GEO_FN RayOrigin ray_origin(const GeoFrame *frame, GeoFeatures features, RayIndex index) {
  const GeoChunk *chunk = &frame->chunk;
  const WorkItem pixel = ray_pixel(frame, index);
  const bool blurred = frame_uses(frame, features, MOTION_BLUR);
  float offset[2] = {chunk->origin[0], chunk->origin[1]};
  int instant = chunk->instant;
  if (chunk->level > 0) {
    /* With an open shutter, a first pass gives the trails their start. */
    int cell[2];
    lattice_cell(chunk->level, blurred && index.pass > 0 ? index.pass - 1 : index.pass, cell);
    if (blurred)
      lattice_spanning_offset(chunk->level, cell, index.corner, offset);
    else
      lattice_offset(chunk->level, cell, index.corner, offset);
    instant = blurred ? frame->sampling.first_instant[chunk->level] + index.pass : 0;
  }
  const RayOrigin origin = {viewpoint_at(frame, features, blurred, instant),
                            to_real(pixel.column * chunk->spacing) + offset[0],
                            to_real(pixel.row * chunk->spacing) + offset[1]};
  return origin;
}

/* `hits` counts those that the rays have recorded. */
GEO_FN void record_disk_hit(const GeoChunk *chunk, vint number, vint *hits, vint order, const DiskHit *hit,
                            mask active) {
  real fields[GEO_DISK_HIT_FIELDS];
  fields[GEO_DISK_HIT_ORDER] = to_real(order);
  fields[GEO_DISK_HIT_RADIUS] = hit->radius;
  fields[GEO_DISK_HIT_AZIMUTH] = wrap_angle(hit->azimuth);
  fields[GEO_DISK_HIT_REDSHIFT] = hit->redshift;
  fields[GEO_DISK_HIT_ANGULAR_VELOCITY] = hit->angular_velocity;
  fields[GEO_DISK_HIT_COS_EMISSION_ANGLE] = hit->cos_emission_angle;
  fields[GEO_DISK_HIT_DELAY] = hit->delay;
  UNROLLED
  for (int i = 0; i < GEO_DISK_HIT_FIELDS; i++)
    scatter(record_field(chunk, i), number + disk_hit_offset(chunk, *hits), fields[i], active);
  *hits = vselect_int(active, *hits + 1, *hits);
}

typedef struct {
  vint status, order, hits;
  real first_side; /* positive above the equator */
  real mino_time;
  Vec3 sky;
  real sky_shift;
} RayEnd;

GEO_FN void record_vec3(const GeoChunk *chunk, int field, vint number, Vec3 value) {
  scatter(record_field(chunk, field), number, value.x, MASK_ALL);
  scatter(record_field(chunk, field + 1), number, value.y, MASK_ALL);
  scatter(record_field(chunk, field + 2), number, value.z, MASK_ALL);
}

GEO_FN void record_end(const GeoChunk *chunk, vint number, const RayEnd *end) {
  real fields[GEO_RECORD_SKY];
  fields[GEO_RECORD_STATUS] = to_real(end->status);
  fields[GEO_RECORD_ORDER] = to_real(end->order);
  fields[GEO_RECORD_HITS] = to_real(end->hits);
  fields[GEO_RECORD_FIRST_SIDE] = end->first_side;
  fields[GEO_RECORD_MINO_TIME] = end->mino_time;
  fields[GEO_RECORD_SKY_SHIFT] = end->sky_shift;
  UNROLLED
  for (int i = 0; i < GEO_RECORD_SKY; i++)
    scatter(record_field(chunk, i), number, fields[i], MASK_ALL);
  record_vec3(chunk, GEO_RECORD_SKY, number, end->sky);
}
