/* The planes that guide a compositor, from the records of a band of rays: the ST map and the motion vectors.
 *
 * What a pixel shows has two coordinates s that it keeps as it moves. So its velocity v in the frame solves
 * (ds/dx) v = -ds/dt, whose derivatives are differences between neighbouring rays and instants. */
#pragma once

#include "kernels/camera/photon.h"
#include "kernels/data/work_items.h"
#include "kernels/matter/thin_disk.h"
#include "kernels/sky/plate.h"
#include "kernels/stages/compose.h"

/* Gas is about half opaque at this solidity. */
#define LEAST_SOLIDITY 0.45f
/* Where the lens magnifies without bound, speeds are damped from this ratio of its two stretches. */
#define LEAST_STRETCH_RATIO 1e-3f

/* One ray for each lane. Its column and row count from the margin's. */
typedef struct {
  int grid;
  vint column, row;
} GuideRay;

GEO_FN bool guides_have_disk(const GeoFrame *frame) {
  return frame->optics.inner_u > frame->optics.outer_u;
}

GEO_FN int first_object_field(const GeoFrame *frame) {
  return GEO_FIRST_OBJECT_FIELD(guides_have_disk(frame));
}

/* `field` may lie past GEO_RECORD_FIELDS, among those of the hits and the objects. */
GEO_LARGE_FN real guide_field(const GeoFrame *frame, const GuideRay *ray, vint field) {
  const GeoChunk *chunk = &frame->chunk;
  const int fields = first_object_field(frame) + (frame->objects.count > 0 ? GEO_OBJECT_FIELDS : 0);
  return gather(chunk->records, (ray->grid * fields + field) * chunk_rays(chunk) +
                                    ray_number_at(chunk, ray->column, ray->row));
}

#define GUIDE_FIELD(frame, ray, name) guide_field(frame, ray, splat_int(GEO_RECORD_##name))
#define GUIDE_HIT_FIELD(frame, ray, hit, name)                                                               \
  guide_field(frame, ray, GEO_RECORD_FIELDS + GEO_DISK_HIT_##name + (hit)*GEO_DISK_HIT_FIELDS)

GEO_FN Vec3 guide_direction(const GeoFrame *frame, const GuideRay *ray) {
  return make_vec3(GUIDE_FIELD(frame, ray, SKY), GUIDE_FIELD(frame, ray, SKY + 1),
                   GUIDE_FIELD(frame, ray, SKY + 2));
}

GEO_LARGE_FN Vec2 guide_plate_place(const GeoFrame *frame, const GuideRay *ray, vint status) {
  const Vec3 n = guide_direction(frame, ray);
  const int instant = GEO_GUIDE_INSTANT(ray->grid);
  const Vec2 place = plate_place(frame, plate_lens(frame, instant, GEO_HIT_SKY), n);
  const mask far = status == GEO_HIT_FAR_SKY;
  return any_lane(far)
             ? vec2_select(far, plate_place(frame, plate_lens(frame, instant, GEO_HIT_FAR_SKY), n), place)
             : place;
}

/* The first object on a ray, as object_place_paint() has left it. */
typedef struct {
  real number; /* -1 for none */
  real order;  /* of the crossing that comes next */
  Vec3 place;
} SeenObject;

GEO_LARGE_FN SeenObject guide_object(const GeoFrame *frame, const GuideRay *ray) {
  real layer[GEO_OBJECT_LAYER_FIELDS];
  UNROLLED
  for (int i = 0; i < GEO_OBJECT_LAYER_FIELDS; i++)
    layer[i] = guide_field(frame, ray, splat_int(first_object_field(frame) + GEO_OBJECT_FIRST_LAYER + i));
  const float offset = GEO_OBJECT_PLACE_OFFSET;
  const real number = vselect(layer[4] > 0.5f, vfloor(layer[1] * (0.5f / offset)), -1.0f);
  const SeenObject seen = {
      number, layer[0], {layer[1] - offset * (2.0f * number + 1.0f), layer[2] - offset, layer[3] - offset}};
  return seen;
}

/* What a pixel's own ray sees. */
typedef struct {
  mask on_disk;
  real order, radius, azimuth, delay, angular_velocity;
  vint status;
  mask on_plate;
  Vec2 place;      /* in the plate, or else the impact parameters */
  real object;     /* its number, or -1 */
  SkyPatch around; /* the place on that object, or else the direction on the sky */
} Subject;

/* The shadow's edge keeps its impact parameters as the camera turns, zooms and closes in. */
GEO_LARGE_FN Vec2 impact_parameters(const GeoFrame *frame, const GuideRay *ray) {
  const Photon photon = photon_at(
      frame, GEO_ALL_FEATURES, viewpoint_at(frame, GEO_ALL_FEATURES, true, GEO_GUIDE_INSTANT(ray->grid)),
      to_real(ray->column) + frame->chunk.origin[0], to_real(ray->row) + frame->chunk.origin[1]);
  /* The dynamic tracer's momenta are linear, and it keeps r in place of 1/r. */
  const bool linear = GEO_TRACER_IS_DYNAMIC(frame->tracer) && frame->projection < GEO_PROJECTION_PLANE;
  const real scale = (linear ? photon.inverse_radius : splat(1.0f)) * recip(vmax(photon.energy, 1e-15f));
  return vec2(photon.l_over_sin_theta * scale, photon.p_theta * scale);
}

GEO_FN mask is_mostly_opaque(const GeoFrame *frame, real radius, real azimuth, mask active) {
  const GeoDisk *disk = &frame->disk;
  if (disk->surface == GEO_DISK_GAS)
    return active & (disk_solidity(disk, radius) > LEAST_SOLIDITY);
  active &= (radius >= disk->inner) & (radius <= disk->outer);
  if (disk->surface == GEO_DISK_MARKED || !any_lane(active))
    return active;
  const DiskHit hit = {vselect(active, radius, disk->outer), vselect(active, azimuth, 0.0f), splat(1.0f)};
  const DiskPatch point = {splat(0.0f), splat(0.0f), splat(1e-6f), splat(1e-6f)};
  return active & (painted_surface(frame, &hit, &point, active).opacity > 0.5f);
}

GEO_FN Subject find_subject(const GeoFrame *frame, const GuideRay *ray, vint status) {
  Subject subject;
  subject.on_disk = MASK_NONE, subject.status = status;
  subject.order = subject.radius = subject.azimuth = subject.delay = subject.angular_velocity = splat(0.0f);
  if (guides_have_disk(frame)) {
    const real hits = GUIDE_FIELD(frame, ray, HITS);
    vint seen = splat_int(0);
    ROLLED
    for (int hit = GEO_MAX_DISK_HITS - 1; hit >= 0; hit--) {
      const mask opaque =
          is_mostly_opaque(frame, GUIDE_HIT_FIELD(frame, ray, splat_int(hit), RADIUS),
                           GUIDE_HIT_FIELD(frame, ray, splat_int(hit), AZIMUTH), hits > (float)hit);
      subject.on_disk |= opaque, seen = vselect_int(opaque, hit, seen);
    }
    subject.order = GUIDE_HIT_FIELD(frame, ray, seen, ORDER);
    subject.radius = GUIDE_HIT_FIELD(frame, ray, seen, RADIUS);
    subject.azimuth = GUIDE_HIT_FIELD(frame, ray, seen, AZIMUTH);
    subject.delay = GUIDE_HIT_FIELD(frame, ray, seen, DELAY);
    /* Marks and pictures are at rest. */
    if (frame->disk.surface == GEO_DISK_GAS)
      subject.angular_velocity = GUIDE_HIT_FIELD(frame, ray, seen, ANGULAR_VELOCITY);
  }
  subject.on_plate = ((status == GEO_HIT_SKY) & (splat_int(frame->sky.kind) == GEO_SKY_PLATE)) |
                     ((status == GEO_HIT_FAR_SKY) & (splat_int(frame->far_sky.kind) == GEO_SKY_PLATE));
  subject.place =
      vec2_select(subject.on_plate, guide_plate_place(frame, ray, status), impact_parameters(frame, ray));
  Vec3 direction = guide_direction(frame, ray);
  subject.object = splat(-1.0f);
  if (frame->objects.count > 0) {
    const SeenObject seen = guide_object(frame, ray);
    subject.object = vselect(subject.on_disk & (subject.order < seen.order), -1.0f, seen.number);
    direction = vec3_select(subject.object >= 0.0f, seen.place, direction);
  }
  const Vec3 none = vec3(0.0f, 0.0f, 0.0f);
  subject.around = sky_patch(direction, none, none, MASK_ALL);
  return subject;
}

/* In log r and in azimuth, from the subject's gas as it was when this ray left the same image of the disk. */
GEO_FN Vec2 step_on_disk(const GeoFrame *frame, const Subject *subject, const GuideRay *ray, mask *found) {
  const real hits = GUIDE_FIELD(frame, ray, HITS);
  vint same = splat_int(-1);
  ROLLED
  for (int hit = 0; hit < GEO_MAX_DISK_HITS; hit++)
    same = vselect_int((hits > (float)hit) &
                           (GUIDE_HIT_FIELD(frame, ray, splat_int(hit), ORDER) == subject->order),
                       hit, same);
  *found = same >= 0;
  same = vselect_int(*found, same, 0);
  const real later = subject->delay - GUIDE_HIT_FIELD(frame, ray, same, DELAY);
  const real radius = GUIDE_HIT_FIELD(frame, ray, same, RADIUS);
  return vec2(2.0f * (radius - subject->radius) * recip(radius + subject->radius),
              wrap_angle(GUIDE_HIT_FIELD(frame, ray, same, AZIMUTH) - subject->azimuth) -
                  subject->angular_velocity * later);
}

GEO_FN Vec2 step_on_sphere(const SkyPatch *from, Vec3 to) {
  const Vec3 turn = vec3_sub(to, from->direction);
  return vec2(dot(turn, from->south), dot(turn, from->east));
}

/* How far this ray's coordinates are from the subject's. It is 0 where the ray did not find the same thing.
 */
GEO_LARGE_FN Vec2 step_from(const GeoFrame *frame, const Subject *subject, const GuideRay *ray, mask *found) {
  const mask on_sky = is_sky(subject->status);
  Vec2 step = step_on_sphere(&subject->around, guide_direction(frame, ray));
  *found = mask_not(on_sky) | (to_int(GUIDE_FIELD(frame, ray, STATUS)) == subject->status);
  if (any_lane(subject->on_plate))
    step =
        vec2_select(subject->on_plate,
                    plate_step(frame, subject->place, guide_plate_place(frame, ray, subject->status)), step);
  if (any_lane(mask_not(on_sky)))
    step = vec2_select(on_sky, step,
                       vec2_sum(impact_parameters(frame, ray), splat(1.0f), subject->place, splat(-1.0f)));
  if (any_lane(subject->on_disk)) {
    mask same_image;
    step = vec2_select(subject->on_disk, step_on_disk(frame, subject, ray, &same_image), step);
    *found = (subject->on_disk & same_image) | (mask_not(subject->on_disk) & *found);
  }
  const mask on_object = subject->object >= 0.0f;
  if (any_lane(on_object)) {
    const SeenObject seen = guide_object(frame, ray);
    step = vec2_select(on_object, step_on_sphere(&subject->around, seen.place), step);
    *found = (on_object & (seen.number == subject->object)) | (mask_not(on_object) & *found);
  }
  return vec2_select(*found, step, vec2(splat(0.0f), splat(0.0f)));
}

/* The difference is central, or one-sided at an edge. */
GEO_LARGE_FN Vec2 slope_between(const GeoFrame *frame, const Subject *subject, GuideRay before,
                                GuideRay after) {
  mask has_before, has_after;
  const Vec2 back = step_from(frame, subject, &before, &has_before),
             on = step_from(frame, subject, &after, &has_after);
  const real share = vselect(has_before & has_after, 0.5f, 1.0f);
  return vec2_sum(on, share, back, -share);
}

/* In pixels a frame, to the right and down. It is 0 in an image that is under two pixels thick. */
GEO_FN Vec2 pixel_velocity(const GeoFrame *frame, const GuideRay *ray, vint status) {
  const Subject subject = find_subject(frame, ray, status);
  Vec2 slopes[3];
  ROLLED
  for (int axis = 0; axis < 3; axis++) {
    const int across = axis == 0, down = axis == 1;
    const GuideRay before = {axis == 2 ? GEO_GUIDE_BEFORE : GEO_GUIDE_NOW, ray->column - across,
                             ray->row - down},
                   after = {axis == 2 ? GEO_GUIDE_AFTER : GEO_GUIDE_NOW, ray->column + across,
                            ray->row + down};
    slopes[axis] = slope_between(frame, &subject, before, after);
  }
  const real size =
      vrsqrt(square(slopes[0].x) + square(slopes[0].y) + square(slopes[1].x) + square(slopes[1].y) + 1e-30f);
  const Vec2 a = vec2(slopes[0].x * size, slopes[0].y * size),
             b = vec2(slopes[1].x * size, slopes[1].y * size), t = slopes[2];
  const real determinant = a.x * b.y - a.y * b.x;
  const real scale = size * (1 / GEO_GUIDE_STEP) * determinant *
                     recip(square(determinant) + LEAST_STRETCH_RATIO * LEAST_STRETCH_RATIO);
  const Vec2 velocity = vec2((b.x * t.y - b.y * t.x) * scale, (a.y * t.x - a.x * t.y) * scale);
  const real speed = vsqrt(square(velocity.x) + square(velocity.y));
  const real limit = vmin((float)frame->width * recip(speed + 1e-9f), 1.0f), zero = splat(0.0f);
  return vec2_select(speed < NEVER, vec2(velocity.x * limit, velocity.y * limit), vec2(zero, zero));
}

/* `row` counts from the band's first. A pixel whose ray reaches no sky has its own place in the ST map. */
GEO_FN void guide_pixel(const GeoFrame *frame, vint column, int row) {
  const mask inside = column < frame->width;
  column = vselect_int(inside, column, 0);
  const GuideRay ray = {GEO_GUIDE_NOW, column + 1, splat_int(row + 1)};
  const vint line = splat_int(row + (int)(frame->chunk.origin[1] + 0.5f));
  const vint status = to_int(GUIDE_FIELD(frame, &ray, STATUS));
  if (geo_pixels_have(&frame->pixels, GEO_ST_PLANES)) {
    const Vec2 own = vec2((to_real(column) + 0.5f) * (1 / (float)frame->width),
                          (to_real(line) + 0.5f) * (1 / (float)frame->height));
    const Vec2 place = vec2_select(is_sky(status), guide_plate_place(frame, &ray, status), own);
    store_in_map(frame, GEO_PLANE_ST, column, line, mirrored(place.x), inside);
    store_in_map(frame, GEO_PLANE_ST + 1, column, line, 1.0f - mirrored(place.y), inside);
    store_in_map(frame, GEO_PLANE_ST_ALPHA, column, line, vselect(is_sky(status), 1.0f, 0.0f), inside);
  }
  if (geo_pixels_have(&frame->pixels, GEO_MOTION_PLANES)) {
    const Vec2 velocity =
        frame->sampling.blurred ? pixel_velocity(frame, &ray, status) : vec2(splat(0.0f), splat(0.0f));
    UNROLLED
    for (int i = 0; i < 4; i++)
      store_in_map(frame, (i < 2 ? GEO_PLANE_MOTION : GEO_PLANE_MOTION_ZW) + (i & 1), column, line,
                   i & 1 ? 0.0f - velocity.y : velocity.x, inside);
  }
}
