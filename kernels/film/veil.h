/* The far part of the glare, which veils the whole frame. Each pixel of the pyramid's coarsest level sums the
 * light of all the others, and that of the survey's rays that miss the frame. So the tail is round, and has
 * no end.
 *
 * It falls as the inverse square of the distance, as the eye's does (the Stiles-Holladay law), and far out
 * as the fourth power. Lengths are in pixels of that level. */
#pragma once

#include "kernels/api/geodesic-camera.h"
#include "kernels/camera/spiral.h"
#include "kernels/data/glare.h"
#include "kernels/film/light_image.h"
#include "kernels/lanes/sums.h"

typedef struct {
  Vec3 place, light;
  real area;
  real core2; /* the squared radius within which its tail is flat */
} Source;

/* On a sphere, if the frame covers one. */
GEO_FN Vec3 place_of_pixel(const GeoVeilPass *pass, real column, real row, real *area) {
  const float width = (float)pass->level.width, height = (float)pass->level.height;
  const real x = column + 0.5f - 0.5f * width, y = 0.5f * height - row - 0.5f;
  *area = splat(pass->tallness);
  if (pass->projection != GEO_PROJECTION_EQUIRECTANGULAR)
    return vec3(0.0f, x, y * pass->tallness);
  real sine, cosine, sin_latitude, cos_latitude;
  vsincos(x * (2 * PI / width), &sine, &cosine);
  vsincos(y * (PI / height), &sin_latitude, &cos_latitude);
  *area *= cos_latitude;
  return vec3_scale(vec3(cos_latitude * cosine, cos_latitude * sine, sin_latitude), width / (2 * PI));
}

GEO_FN Source pixel_source(const GeoVeilPass *pass, vint index) {
  const GeoLightImage *level = &pass->level;
  const mask listed = index < level->width * level->height;
  index = vselect_int(listed, index, 0);
  const vint row = to_int((to_real(index) + 0.5f) / (float)level->width), column = index - row * level->width;
  Source source;
  source.place = place_of_pixel(pass, to_real(column), to_real(row), &source.area);
  source.light = load_light(level, 0, column, row);
  source.area = vselect(listed, source.area, 0.0f);
  source.core2 = splat(GEO_VEIL_CORE * GEO_VEIL_CORE);
  return source;
}

/* The frame's own projection is carried on past its edges. */
GEO_FN Source ray_source(const GeoVeilPass *pass, vint index) {
  const SpiralRay ray = surveyed_ray(&pass->survey, index);
  const real forward = ray.look.x, aside = vsqrt(square(ray.look.y) + square(ray.look.z)) + 1e-20f;
  /* How the projection magnifies lengths, round its middle and away from it. */
  real round = splat(pass->magnification), outwards = round;
  mask seen = MASK_ALL;
  if (pass->projection == GEO_PROJECTION_PERSPECTIVE) {
    seen = forward > 0.01f;
    round *= recip(vmax(forward, 0.01f)), outwards = round * recip(vmax(forward, 0.01f));
  } else if (pass->projection == GEO_PROJECTION_FISHEYE) {
    round *= vatan2(aside, forward) * recip(vmax(aside, vselect(forward < 0.0f, ray.reach, 0.0f)));
  }
  Source source;
  source.place = vec3(0.0f, ray.look.y * round, ray.look.z * round);
  source.light = load_light_lanes(pass->survey.light, GEO_SURVEY_RAYS, index);
  const float right = 0.5f * (float)pass->level.width,
              top = 0.5f * (float)pass->level.height * pass->tallness;
  const real beyond =
      vmax(pass->projection == GEO_PROJECTION_FISHEYE ? aside * round - right : vabs(source.place.y) - right,
           vabs(source.place.z) - top);
  /* A ray that straddles the edge may be bright with what is already in the frame. */
  const real outside = smoothstep(saturate(beyond * recip(1.5f * ray.reach * round) + 0.3f));
  source.area = vselect(seen, outside * ray.area * round * outwards, 0.0f);
  source.core2 = GEO_VEIL_CORE * GEO_VEIL_CORE + square(ray.reach * round);
  return source;
}

/* The pixels come first, and then the rays. */
GEO_FN void list_source(const GeoVeilPass *pass, vint index, int row) {
  (void)row;
  const Source source =
      LANE(index, 0) < pass->pixels ? pixel_source(pass, index) : ray_source(pass, index - pass->pixels);
  const real fields[GEO_SOURCE_FIELDS] = {source.place.x, source.place.y, source.place.z, source.light.x,
                                          source.light.y, source.light.z, source.area,    source.core2};
  UNROLLED
  for (int i = 0; i < GEO_SOURCE_FIELDS; i++)
    store_lanes(pass->sources + (ptrdiff_t)i * pass->count, index, fields[i]);
}

GEO_FN Source listed_source(const GeoVeilPass *pass, vint index) {
  const ptrdiff_t count = pass->count;
  const Source source = {load_light_lanes(pass->sources, count, index),
                         load_light_lanes(pass->sources + 3 * count, count, index),
                         load_lanes(pass->sources + 6 * count, index),
                         load_lanes(pass->sources + 7 * count, index)};
  return source;
}

typedef struct {
  const GeoVeilPass *pass;
  Vec3 place, light;
} Target;

/* The sums: the tail's light and its weight, and the near glare's light. */
enum { TAIL = 0, TAIL_WEIGHT = 3, NEAR = 4 };

GEO_FN void add_weighted(real sums[3], Vec3 light, real weight) {
  sums[0] += weight * light.x, sums[1] += weight * light.y, sums[2] += weight * light.z;
}

GEO_FN void add_source(const void *data, vint index, real sums[SUMS]) {
  const Target *target = (const Target *)data;
  const Source source = listed_source(target->pass, index);
  if (!any_lane(source.area > 0.0f))
    return;
  const Vec3 offset = vec3_sub(source.place, target->place);
  const real distance2 = dot(offset, offset), softened = distance2 + source.core2;
  const real weight = source.area * recip(softened * (softened + target->pass->reach2));
  add_weighted(sums + TAIL, source.light, weight);
  sums[TAIL_WEIGHT] += weight;

  /* The pyramid takes the light past the frame's edge to be as at the edge. What the survey finds there
   * beyond that is added with the width of the coarsest levels, as far as its rays are close enough to tell.
   */
  const real radius2 = 1.5f * source.core2;
  if (LANE(index, 0) < target->pass->pixels || !any_lane(distance2 < radius2))
    return;
  const Vec3 excess = vec3_sub(source.light, target->light);
  const real inverse = recip(radius2), bell = vmax(1.0f - distance2 * inverse, 0.0f);
  add_weighted(sums + NEAR, vec3(vmax(excess.x, 0.0f), vmax(excess.y, 0.0f), vmax(excess.z, 0.0f)),
               (6 * GEO_VEIL_CORE * GEO_VEIL_CORE / PI) * source.area * square(inverse * bell) * bell);
}

/* Each row of the pass is a pixel of the level. */
GEO_FN void veil_pixel(const GeoVeilPass *pass, vint lanes, int pixel) {
  (void)lanes;
  const GeoLightImage *level = &pass->level;
  const int column = pixel % level->width, row = pixel / level->width;
  real area;
  const Target target = {pass, place_of_pixel(pass, splat((float)column), splat((float)row), &area),
                         load_light(level, 0, splat_int(column), splat_int(row))};
  float sums[SUMS];
  if (!sum_terms(add_source, &target, pass->count, sums))
    return;
  UNROLLED
  for (int i = 0; i < 3; i++)
    plane_of(&pass->to, i)[row * pass->to.pitch + column] =
        pass->weight * sums[TAIL + i] / sums[TAIL_WEIGHT] + pass->near_weight * sums[NEAR + i];
}
