/* The light along a quad of rays: through the disk's layers, front to back, and on to the sky. */
#pragma once

#include "kernels/shading/disk.h"
#include "kernels/shading/quad_rays.h"
#include "kernels/shading/sky.h"

/* Less than this share of the light behind gets through nothing. */
#define OPAQUE 0.002f
#define MAX_LAYERS 12

typedef struct {
  Triple disk, sky, stars;
  real shadow;
  whole signature;    /* differs between rays with an edge between them */
  real edge_distance; /* from the shadow's edge, where the photon rings pile up, in steps between samples */
} Sample;

/* The sky's direction at the previous instant, for the trails of motion blur. */
typedef struct {
  Triple direction;
  mask known;
} Trail;

GEO_FN void measure_edge_distance(const GeoFrame *frame, const Ray ray[QUAD_PARTS],
                                  Sample sample[QUAD_PARTS]) {
  real offset[QUAD_PARTS];
  mask telling[QUAD_PARTS];
  FOR_EACH_PART (part)
    offset[part] = ray_edge_offset(&ray[part], frame, &telling[part]);
  FOR_EACH_PART (part) {
    const real across = quad_other(offset[part], part, QUAD_ACROSS) - offset[part];
    const real down = quad_other(offset[part], part, QUAD_DOWN) - offset[part];
    const real distance = magnitude(offset[part]) * inverse_root(across * across + down * down);
    sample[part].edge_distance = pick(telling[part], distance, NEVER);
  }
}

/* Neighbours that missed this layer hold NaN, and then the footprint is the whole disk. */
GEO_FN real footprint_width(real across, real down) {
  return lesser(root(across * across + down * down), 1.0f);
}

GEO_FN void shade_layer(const GeoFrame *frame, Variant variant, const Quad *quad, int order,
                        Ray ray[QUAD_PARTS], real transmitted[QUAD_PARTS], Sample sample[QUAD_PARTS]) {
  DiskHit hit[QUAD_PARTS];
  real log2_radius[QUAD_PARTS];
  mask here[QUAD_PARTS];
  FOR_EACH_PART (part) {
    here[part] = (ray[part].fate == GEO_HIT_DISK) & (ray[part].order == order);
    hit[part] = ray_disk_hit(&ray[part], frame, variant.near, here[part]);
    log2_radius[part] = pick(here[part], log2_of(hit[part].radius), NAN);
  }
  FOR_EACH_PART (part) {
    const real azimuth = hit[part].azimuth;
    DiskPatch patch = {pick(here[part], log2_radius[part], 1.0f), azimuth * (0.5f / PI)};
    patch.log2_radius_width =
        footprint_width(quad_other(log2_radius[part], part, QUAD_ACROSS) - patch.log2_radius,
                        quad_other(log2_radius[part], part, QUAD_DOWN) - patch.log2_radius);
    const real swept = footprint_width(wrap_angle(quad_other(hit[part].azimuth, part, QUAD_ACROSS) - azimuth),
                                       wrap_angle(quad_other(hit[part].azimuth, part, QUAD_DOWN) - azimuth));
    patch.turns_width = greater(swept, hit[part].angular_velocity * quad->duration) * (0.5f / PI);
    if (!any_lane(here[part]))
      continue;

    const DiskSurface surface = disk_surface(frame, ray_comes_from_above(&ray[part], frame), &hit[part],
                                             &patch, quad_time(quad) - hit[part].delay, here[part]);
    const real opacity = lesser(surface.opacity * (1 + OPAQUE), 1.0f), before = transmitted[part];
    sample[part].disk = pick_triple(
        here[part], plus(sample[part].disk, scaled(surface.light, before * opacity)), sample[part].disk);
    transmitted[part] = pick(here[part], before * (1.0f - opacity), before);
    sample[part].signature =
        pick_whole(here[part] & (sample[part].signature == 0), 16 + (order & 15), sample[part].signature);
    if (order == 0)
      sample[part].edge_distance = pick(transmitted[part] > 0.0f, sample[part].edge_distance, NEVER);
    ray_pass_disk(&ray[part], here[part]);
  }
  /* A hidden ray goes on while a neighbour needs it for a footprint. */
  const mask hidden = quad_sum(transmitted) == 0.0f;
  FOR_EACH_PART (part)
    ray[part].fate = pick_whole(hidden, RAY_ABSORBED, ray[part].fate);
}

#ifdef GEO_TABULATED
#define shade_gas(...) (void)0 /* a wormhole holds none */
#else
GEO_FN void shade_gas(const GeoFrame *frame, Variant variant, const Quad *quad, const Ray ray[QUAD_PARTS],
                      real transmitted[QUAD_PARTS], Sample sample[QUAD_PARTS]) {
  FOR_EACH_PART (part) {
    const Passage passage = pass_through_gas(frame, variant.gas, variant.near, &ray[part], quad_time(quad),
                                             stagger_at(quad->column[part], quad->row[part]));
    sample[part].disk = transport_picture(&frame->gas, &passage.transport);
    transmitted[part] = passage.transport.transmitted;
    /* Gas has no edges of its own, and hides those behind it. */
    sample[part].signature = pick_whole(passage.hidden, 16, 0);
    sample[part].edge_distance = pick(passage.hidden, NEVER, sample[part].edge_distance);
  }
}
#endif

/* `fate` chooses a wormhole's side. */
GEO_FN void shade_sky(const GeoFrame *frame, Variant variant, int fate, const Quad *quad,
                      const Ray ray[QUAD_PARTS], const real transmitted[QUAD_PARTS], Trail *trail,
                      Sample sample[QUAD_PARTS]) {
  const GeoSkyView *sky = fate == GEO_HIT_SKY ? &frame->sky : &frame->far_sky;
  Triple direction[QUAD_PARTS];
  FOR_EACH_PART (part) {
    /* A lane that ends elsewhere is far from every direction, which tells its neighbours. */
    const Triple n = transformed(sky->rotation, ray_sky_direction(&ray[part], frame, variant.near));
    direction[part] = pick_triple(ray[part].fate == fate, n, triple(4.0f, 0.0f, 0.0f));
  }
  FOR_EACH_PART (part) {
    const mask escaped = ray[part].fate == fate, seen = escaped & (transmitted[part] > 0.0f);
    const Triple n = direction[part];
    const Triple across = minus(quad_other_triple(direction[part], part, QUAD_ACROSS), n);
    const Triple down = minus(quad_other_triple(direction[part], part, QUAD_DOWN), n);
    if (any_lane(seen)) {
      SkyPatch patch = sky_patch(pick_triple(escaped, n, triple(1.0f, 0.0f, 0.0f)), across, down, escaped);
      if (trail) {
        const float sideways = quad_corner(part) & QUAD_ACROSS ? quad->moved_across : -quad->moved_across;
        const float downwards = quad_corner(part) & QUAD_DOWN ? quad->moved_down : -quad->moved_down;
        const Triple step =
            plus(minus(n, trail[part].direction), plus(scaled(across, sideways), scaled(down, downwards)));
        const mask known = trail[part].known & (dot(step, step) < WIDEST_FOOTPRINT * WIDEST_FOOTPRINT);
        patch.trail = ellipse_of_step(&patch, pick_triple(known, step, triple(0.0f, 0.0f, 0.0f)));
        const real motion =
            (patch.trail.south + patch.trail.east) * recip(patch.footprint.south + patch.footprint.east);
        patch.widening = lesser(1.0f + 4.0f * motion, quad->instants);
      }
      const SkyLight light = sky_light(frame, sky, variant.sky, &patch, quad->star_variance,
                                       ray_sky_redshift(&ray[part], frame), seen);
      const real share = transmitted[part] * sky->brightness;
      const Triple weight = fate == GEO_HIT_SKY
                                ? triple(share, share, share)
                                : scaled(triple(sky->tint[0], sky->tint[1], sky->tint[2]), share);
      sample[part].sky = pick_triple(seen, times(light.diffuse, weight), sample[part].sky);
      sample[part].stars = pick_triple(seen, times(light.stars, weight), sample[part].stars);
    }
    if (trail) {
      trail[part].direction = pick_triple(escaped, n, trail[part].direction);
      trail[part].known = escaped | (trail[part].known & is_sky(ray[part].fate));
    }
  }
}

GEO_FN mask any_part_has(const Ray ray[QUAD_PARTS], int fate) {
  mask found = spread_whole(0) != 0;
  FOR_EACH_PART (part)
    found |= ray[part].fate == fate;
  return found;
}

/* `guides` asks for the edge distance. `trail` is NULL with a closed shutter. */
GEO_LARGE_FN void sample_quad(const GeoFrame *frame, Variant variant, const Quad *quad, bool guides,
                              Trail *trail, Sample sample[QUAD_PARTS]) {
  Ray ray[QUAD_PARTS];
  real transmitted[QUAD_PARTS];
  FOR_EACH_PART (part) {
    quad_ray_start(&ray[part], frame, variant, quad, part);
    sample[part].disk = sample[part].sky = sample[part].stars = triple(0.0f, 0.0f, 0.0f);
    sample[part].signature = spread_whole(0), sample[part].edge_distance = spread(NEVER);
    transmitted[part] = spread(1.0f);
  }
  if (guides)
    measure_edge_distance(frame, ray, sample);
  if (variant.gas != GEO_GAS_NONE)
    shade_gas(frame, variant, quad, ray, transmitted, sample);

  /* Layers are shaded in the order of their crossings, so that a footprint joins hits of one image. */
  ROLLED
  for (int order = 0; order < MAX_LAYERS; order++) {
    mask due = spread_whole(0) != 0;
    FOR_EACH_PART (part) {
      ray_advance(&ray[part], frame, variant.near);
      due |= (ray[part].fate == GEO_HIT_DISK) & (ray[part].order == order);
    }
    if (!quad_wants(any_part_has(ray, GEO_HIT_DISK)))
      break;
    if (quad_wants(due))
      shade_layer(frame, variant, quad, order, ray, transmitted, sample);
  }

  FOR_EACH_PART (part) {
    const mask fallen = quad_ray_is_dark(&ray[part]);
    whole ending =
        pick_whole(ray[part].fate == GEO_HIT_SKY, 2 + (ray[part].order & 7), pick_whole(fallen, 1, 0));
    if (SKY_SIDES > 1)
      ending = pick_whole(ray[part].fate == GEO_HIT_FAR_SKY, 10 + (ray[part].order & 3), ending);
    quad_ray_count(&ray[part], frame, quad, part);
    sample[part].shadow = pick(fallen, transmitted[part], 0.0f);
    sample[part].signature = pick_whole(sample[part].signature == 0, ending, sample[part].signature);
  }
  ROLLED
  for (int side = 0; side < SKY_SIDES; side++) {
    const int fate = side ? GEO_HIT_FAR_SKY : GEO_HIT_SKY;
    variant.sky = side ? frame->far_sky.kind : variant.sky;
    if (variant.sky != GEO_SKY_BLACK && quad_wants(any_part_has(ray, fate)))
      shade_sky(frame, variant, fate, quad, ray, transmitted, trail, sample);
  }
}
