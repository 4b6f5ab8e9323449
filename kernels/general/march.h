/* The start and the end of a chunk's rays. A back end calls marcher_step() between them until none is flying.
 */
#pragma once

#include "kernels/general/emission_thin.h"
#include "kernels/general/step.h"
#include "kernels/shading/lattice.h"

/* The lanes' rays, which are one corner of neighbouring places in one round. */
typedef struct {
  int round, corner;
  whole place;
} Errand;

GEO_FN whole errand_number(const GeoChunk *chunk, Errand errand) {
  return 4 * (errand.round * chunk->places + errand.place) + errand.corner;
}

/* The ray's own pixel, and whether it is one of the frame's. */
GEO_FN Place errand_pixel(const GeoFrame *frame, Errand errand) {
  Place pixel = chunk_place(frame, errand.place);
  if (frame->chunk.level == 0)
    pixel.column += errand.corner & 1, pixel.row += errand.corner >> 1;
  pixel.listed &= (pixel.column < frame->width) & (pixel.row < frame->height);
  return pixel;
}

GEO_FN void errand_start(Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan, Errand errand) {
  const GeoChunk *chunk = &frame->chunk;
  const Place pixel = errand_pixel(frame, errand);
  const bool blurred = chunk->level > 0 && frame->sampling.blurred, panorama = frame->stations > 1;
  float offset[2] = {0.5f, 0.5f};
  if (chunk->level > 0) {
    /* With an open shutter, a first round gives the trails their start. */
    int cell[2];
    lattice_cell(chunk->level, blurred && errand.round > 0 ? errand.round - 1 : errand.round, cell);
    lattice_offset(chunk->level, cell, errand.corner, offset);
  }
  const int instant = blurred ? frame->sampling.first_instant[chunk->level] + errand.round : 0;
  const Viewpoint *view =
      blurred || panorama ? viewpoint_at(frame, instant * frame->stations) : &OPTICS(frame)->viewpoint;
  const real column = to_real(pixel.column) + offset[0], row = to_real(pixel.row) + offset[1];
  Photon photon = photon_at(frame, view, column, row, panorama);
  if (frame->pixels.layout == GEO_LAYOUT_RAY_MAP)
    photon.in_view = pixel.listed; /* a map goes on past a fisheye's circle */
  marcher_start(ray, plan, photon, stagger_at(column, row));
  /* A picture needs only when its light left, after the epoch. */
  if (chunk->records)
    ray->y.of[AT_DELAY] -= view->time;
}

GEO_FN void store_record(const GeoFrame *frame, whole number, const Marcher *ray, const RayEnding *ending) {
  const real first_side = pick((ray->order & 1) != 0, -ray->side, ray->side);
  const Triple sky = ending->sky, light = ray->transport.light;
  const real fields[GEO_RECORD_FIELDS] = {to_real(ray->fate),
                                          to_real(ray->order),
                                          to_real(ray->hits),
                                          first_side,
                                          ray->sweep,
                                          ending->sky_redshift,
                                          sky.x,
                                          sky.y,
                                          sky.z,
                                          light.x,
                                          light.y,
                                          light.z,
                                          ray->transport.transmitted};
  UNROLLED
  for (int i = 0; i < GEO_RECORD_FIELDS; i++)
    if (i < GEO_RECORD_LIGHT || frame->gas.kind != GEO_GAS_NONE)
      scatter(record_field(&frame->chunk, i), number, fields[i], spread_whole(0) == 0);
}

/* Only the plane projection has it, so there is one viewpoint. */
GEO_FN real ending_intensity(const GeoFrame *frame, const Marcher *ray, const DiskHit *hit) {
  const mask on_disk = ray->fate == GEO_HIT_DISK;
  real intensity = ray->transport.light.x * frame->gas.janskys;
  if (any_lane(on_disk))
    intensity =
        pick(on_disk, thin_disk_intensity(frame, hit, OPTICS(frame)->viewpoint.time - hit->delay), 0.0f);
  return pick(ray->fate == GEO_HIT_UNRESOLVED, NAN, intensity);
}

GEO_FN void errand_finish(const Marcher *ray, const GeoFrame *frame, const GeoMarchPlan *plan,
                          Errand errand) {
  const Place pixel = errand_pixel(frame, errand);
  RayEnding ending = {ray->fate, ray->order, marcher_direction(&ray->y),
                      ray->conserved.seen_energy * recip(ray->conserved.energy)};
  count_ending(frame, ray->fate, ray->steps, pixel.listed);
  if (frame->chunk.records) {
    store_record(frame, errand_number(&frame->chunk, errand), ray, &ending);
    return;
  }
  if (any_lane(ray->fate == GEO_HIT_DISK))
    ending.hit = marcher_disk_hit(plan, &ray->conserved, &ray->y, ray->fate == GEO_HIT_DISK);
  if (frame->pixels.planes[GEO_PLANE_INTENSITY])
    store_plane(frame, GEO_PLANE_INTENSITY, pixel.column, pixel.row,
                ending_intensity(frame, ray, &ending.hit), pixel.listed);
  ending.hit.delay += OPTICS(frame)->camera_delay;
  store_ending(frame, &ending, pixel.column, pixel.row, pixel.listed);
  store_plane(frame, GEO_PLANE_DRIFT, pixel.column, pixel.row, ray->drift, pixel.listed);
}
