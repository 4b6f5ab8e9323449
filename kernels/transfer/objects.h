/* Finds the next object on a step of a ray's path, from whichever tracer is being compiled. */
#pragma once

#include "kernels/transfer/object_hit.h"

/* In radians, and as a share of u. A chord then keeps near the path. */
#define LONGEST_OBJECT_PIECE 0.7f
#define OBJECT_PIECE_FALL 0.5f
#define MAX_OBJECT_PIECES 256
/* The most that lensing is taken to widen a ray, but for a probe's. */
#define WIDEST_STRETCH 16.0f

/* The place at a course's cursor, in the lanes where it is known. */
typedef struct {
  PathEvent event;
  mask known;
} KnownEvent;

/* Of the next piece, in the tracer's parameter. One that is not `tested` lies outside the objects' shell, and
 * may end at infinity or the horizon. */
GEO_FN real object_piece_limit(const ObjectSearch *search, float horizon_u, PathHeading from, mask *tested) {
  const real gap = horizon_u - search->inner_u;
  const mask inwards = from.u_rate > 0.0f, far = from.u < 0.7f * search->outer_u;
  const mask deep = from.u > search->inner_u + 0.5f * gap;
  const real room = OBJECT_PIECE_FALL * vmin(vselect(inwards, 2.0f * from.u, from.u), horizon_u - from.u);
  const real change =
      vselect(far, vselect(inwards, 0.85f * search->outer_u - from.u, NEVER),
              vselect(deep, vselect(inwards, NEVER, from.u - (search->inner_u + 0.3f * gap)), room));
  *tested = mask_not(far | deep);
  return vmin(change * recip(vabs(from.u_rate)), LONGEST_OBJECT_PIECE * recip(from.turn_rate + 1e-30f));
}

typedef struct {
  real least, most;
} Span;

/* Of u along a part of the path. */
GEO_FN Span span_between(PathHeading from, PathHeading to, real length) {
  const real turning = vselect(from.u_rate * to.u_rate < 0.0f, from.u + 0.7f * from.u_rate * length, from.u);
  const Span span = {vmin(vmin(from.u, to.u), turning), vmax(vmax(from.u, to.u), turning)};
  return span;
}

GEO_FN vint objects_wanted_between(const ObjectSearch *search, PathHeading from, PathHeading to,
                                   real length) {
  const Span span = span_between(from, to, length);
  const vint legs = vselect_int(vmax(from.u_rate, to.u_rate) >= 0.0f, OBJECTS_INWARDS, 0) |
                    vselect_int(vmin(from.u_rate, to.u_rate) <= 0.0f, OBJECTS_OUTWARDS, 0);
  return vselect_int((span.least < search->inner_u) & (span.most > search->outer_u), search->wanted & legs,
                     0);
}

/* Those of a set whose distances the span comes within `margin` of. */
GEO_FN vint objects_in_reach(const GeoObjects *objects, vint set, Span span, real margin) {
  const real nearest = object_distance(objects, span.most) - margin,
             farthest = object_distance(objects, span.least) + margin;
  vint found = splat_int(0);
  ROLLED
  for (int i = 0; i < objects->count; i++)
    found |= vselect_int((nearest < objects->views[i].farthest) & (farthest > objects->views[i].nearest),
                         object_bits(i), 0);
  return set & found;
}

/* A chord misses the path by under a quarter of its length times the angle through which the path turns. */
GEO_FN void piece_find_chord(ObjectPiece *piece, KnownEvent *cursor, const GeoFrame *frame,
                             const Course *course, real turned, mask active) {
  ROLLED
  for (int end = any_lane(active & mask_not(cursor->known)) ? 0 : 1; end < 2; end++) {
    const PathPlace place =
        course_place(course, frame, end ? piece->end : piece->start, frame->objects.timed, active);
    piece->from = cursor->event;
    cursor->event = event_at(&frame->objects, &place);
  }
  piece->to = cursor->event;
  const Vec3 chord = vec3_sub(piece->to.position, piece->from.position);
  const Vec3 swing = vec3_sub(unit_vector(piece->to.position), unit_vector(piece->from.position));
  const real bending = vmin(frame->objects.bending * vmax(piece->start_u, piece->end_u), 2.0f);
  piece->bulge = 0.25f * bending * vsqrt(dot(chord, chord) * vmax(dot(swing, swing), square(turned)));
}

/* Gives those of the set that the piece comes near. A probe meets none. */
GEO_FN vint search_piece(ObjectHit *hit, ObjectSearch *search, const GeoFrame *frame, const Course *course,
                         ObjectPiece *piece, const Beam *beam, vint set, mask beyond, float reach,
                         bool probes) {
  const GeoObjects *objects = &frame->objects;
  const real flat_start = objects->footprint + search->flat_growth * beam->distance,
             flat_rise = search->flat_growth * beam->length;
  const real widest = beam->width + beam->widening;
  const real measured = reach * vmin(widest, WIDEST_STRETCH * (flat_start + flat_rise)),
             margin = probes ? reach * widest : measured;
  vint nearby = splat_int(0);
  ROLLED
  for (int i = 0; i < objects->count; i++) {
    const GeoObjectView *object = &objects->views[i];
    const mask wanted = (set & object_bits(i)) != 0;
    if (!any_lane(wanted))
      continue;
    real share = splat(0.0f);
    const real gap =
        gap_to_chord(object, piece, margin, &share, wanted & (object->beyond ? beyond : mask_not(beyond)));
    const mask near = gap < measured;
    nearby |= vselect_int(gap < margin, object_bits(i), 0);
    if (probes)
      note_clearance(search, object, gap + object->bound + object->sweep, widest,
                     (gap < margin) & mask_not(near));
    if (!any_lane(near))
      continue;
    Tangent tangent;
    const real along = settle_tangent(&tangent, frame, object, course, piece, share, near);
    const real gone = saturate((along - piece->start) * piece->end_u *
                               recip((piece->end - piece->start) * tangent.place.u));
    const real flat = flat_start + gone * flat_rise, stretched = beam->width + gone * beam->widening;
    const real width = probes ? stretched : vmin(stretched, WIDEST_STRETCH * flat);
    if (reach > 0)
      note_clearance(search, object, tangent.miss, width, near);
    /* The tide stretches a ray in only one direction. */
    piece->width = vsqrt(width * flat);
    if (!probes)
      meet_object(hit, frame, i, course, piece, &tangent, along, (search->met & object_bits(i)) != 0, near);
  }
  return nearby & set;
}

/* Moves the cursor to the first hit, or to the course's end. */
GEO_LARGE_FN ObjectHit find_object(ObjectSearch *search, KnownEvent *cursor, const GeoFrame *frame,
                                   Course *course, mask beyond, float reach, bool probes, mask active) {
  const GeoObjects *objects = &frame->objects;
  ObjectHit hit = {splat_int(0), splat(NEVER)};
  ROLLED
  while (any_lane(active)) {
    const PathHeading from = course_heading(course);
    const real remaining = course_remaining(course);
    mask tested;
    const real limit = vmax(object_piece_limit(search, objects->horizon_u, from, &tested),
                            course_length(course) * (1.0f / MAX_OBJECT_PIECES));
    const real length = vselect(active, vmin(limit, remaining), 0.0f), turned = from.turn_rate * length;
    ObjectPiece piece;
    piece.start = course->along;
    course_move(course, length);
    const PathHeading to = course_heading(course);
    piece.end = course->along, piece.start_u = from.u, piece.end_u = to.u;
    const Beam beam = beam_advance(&search->footprint, from, to, turned, active);

    vint set = vselect_int(active & tested, objects_wanted_between(search, from, to, length), 0),
         nearby = splat_int(0);
    /* A ray's distance from the hole changes no faster with the pixel than it would in flat space, or not
     * much. */
    if (any_lane(set != 0))
      set = objects_in_reach(objects, set, span_between(from, to, length),
                             2 * reach *
                                 (objects->footprint + search->flat_growth * search->footprint.distance));
    const bool is_searched = any_lane(set != 0);
    if (is_searched) {
      piece_find_chord(&piece, cursor, frame, course, turned, set != 0);
      nearby = search_piece(&hit, search, frame, course, &piece, &beam, set, beyond, reach, probes);
    }

    const mask met = active & (hit.object != 0);
    search->met = probes ? search->met | nearby : search->met & vselect_int(active, nearby, -1);
    cursor->known =
        mask_not(met) & ((set != 0) | (is_searched ? MASK_NONE : cursor->known & mask_not(active)));
    if (any_lane(met)) {
      course_move(course, vselect(met, hit.along - piece.end, 0.0f));
      const real unspent = vselect(met, saturate((piece.end - hit.along) * recip(length)), 0.0f);
      search->footprint.distance -= unspent * beam.length, search->footprint.width -= unspent * beam.widening;
    }
    active &= mask_not(met) & (limit < remaining);
  }
  search->met |= hit.object;
  search->uncovered *= 1.0f - hit.paint.alpha;
  return hit;
}
