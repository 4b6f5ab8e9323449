/* What a camera sees close to the thin disk: flames that stand on its rings, and a glowing haze, into which
 * the disk dissolves as the camera passes through it.
 *
 * All of it is within about one radius of the camera, so it is found along a straight line, and needs no ray.
 * Lengths are in the camera's radius. */
#pragma once

#include "kernels/camera/photon.h"
#include "kernels/matter/thin_disk.h"

#define HAZE_HEIGHT 0.005f
#define HAZE_REACH 0.4f
/* In halvings of the light, from its middle straight up. */
#define HAZE_DEPTH 0.025f

/* Flames are drawn on curtains: cylinders round the axis, each turning with its ring. */
#define CURTAINS_PER_OCTAVE 16
#define CURTAINS_CROSSED 12
#define FLAME_TOP 0.105f
#define FLAME_DEPTH 0.4f
#define FLAME_LAYERS 3
/* The coarsest layer has 8 tiles round a curtain, and each layer 8 times as many as the one before. */
#define FLAME_TILE_BITS 3
#define FLAME_TILES_UP 1.8f
/* Thin gas that is bright for its temperature keeps a deep colour. */
#define GAS_BRIGHTNESS 4.5f

/* It lies in front of all that a ray meets. */
typedef struct {
  Vec3 light;
  real transmittance;
  real plane; /* scales the opacity of the ray's first crossing of the plane */
} Foreground;

typedef struct {
  real radius, log2_radius; /* the camera's, in M */
  real height, turns, time; /* and its place above the plane, its azimuth and its time */
  real out, along, up;      /* a unit vector */
  real log2_shift;          /* of the gas round the camera, as the disk shows it */
  real spread;              /* a pixel's angle */
} Sightline;

GEO_FN Sightline sightline_of(const GeoFrame *frame, const Viewpoint *view, const Photon *photon) {
  const GeoHaze *haze = &frame->disk.haze;
  Sightline line;
  line.radius = recip(photon->inverse_radius), line.log2_radius = vlog2(line.radius);
  line.height = photon->cos_theta;
  line.turns = photon->azimuth * (0.5f / PI) + haze->turns;
  line.time = splat(view->time + OPTICS(frame)->camera_delay);
  const real radial = -photon->du_dtau * line.radius;
  const real norm =
      vrsqrt(square(radial) + square(photon->l_over_sin_theta) + square(photon->p_theta) + 1e-30f);
  line.out = (radial * photon->sin_theta - photon->p_theta * photon->cos_theta) * norm;
  line.along = -photon->l_over_sin_theta * norm;
  line.up = (radial * photon->cos_theta + photon->p_theta * photon->sin_theta) * norm;
  const real emitted =
      haze->time_dilation * (photon->energy - haze->angular_velocity * photon->l_over_sin_theta);
  line.log2_shift = -frame->disk.beaming * vlog2(vmax(emitted * recip(photon->observed_energy), 0.1f));
  line.spread = haze->pixel_angle * photon->observed_energy * line.radius * norm;
  return line;
}

/* Puts gas behind what is in front. `warming` is in octaves, against the disk at that radius. */
GEO_FN void add_gas(Foreground *front, const GeoFrame *frame, const Sightline *line, real log2_radius,
                    real warming, real depth) {
  const GeoDisk *disk = &frame->disk;
  const Vec3 light = disk_glow(
      frame, mean_heat(disk, disk->cooling * profile_at(disk, log2_radius) + line->log2_shift) + warming);
  const real taken = front->transmittance * (1.0f - vexp2(-disk->haze.density * depth));
  front->light = vec3_add(front->light, vec3_scale(light, GAS_BRIGHTNESS * taken));
  front->transmittance -= taken;
}

/* The integral of the haze's density, which is (1 + z^2)^-1.5. */
GEO_FN real haze_column(real z) {
  return z * vrsqrt(1.0f + z * z);
}

GEO_FN void add_haze(Foreground *front, const GeoFrame *frame, const Sightline *line) {
  /* Turned over where need be, so that the line rises. */
  const real slope = vmax(vabs(line->up), 1e-4f),
             start = vselect(line->up < 0.0f, -line->height, line->height) * (1 / HAZE_HEIGHT);
  const real last = haze_column(start + slope * (HAZE_REACH / HAZE_HEIGHT));
  const real hidden = vselect(start < 0.0f, front->plane * vmax(last, 0.0f), 0.0f);
  const real column = vmax(last - haze_column(start) - hidden, 0.0f) * recip(slope);
  add_gas(front, frame, line, line->log2_radius, splat(-0.2f),
          HAZE_DEPTH * column * square(disk_solidity(&frame->disk, line->radius)));
}

/* A patch of a curtain. Heights are in its own radius. */
typedef struct {
  vint curtain;
  real turns, height, time;
  real turns_width, height_width;
} FlamePatch;

GEO_FN real flame_noise(const GeoFrame *frame, GeoFeatures features, const FlamePatch *patch, mask active) {
  const GeoDisk *disk = &frame->disk;
  const vint row = patch->curtain * (GEO_ROWS_PER_OCTAVE / CURTAINS_PER_OCTAVE) +
                   (int)(GEO_RING_MARGIN * GEO_ROWS_PER_OCTAVE);
  const vuint shift = ring_shift(disk, patch->curtain);
  real sum = splat(0.0f);
  const real coarse_width = patch->turns_width * (GEO_EDDY_COLUMNS << FLAME_TILE_BITS),
             coarse_height = patch->height_width * (FLAME_TILES_UP * GEO_EDDY_ROWS);
  ROLLED
  for (int copy = 0; copy < pattern_copies(frame, features); copy++) {
    /* Flames lean back, and drift upwards as they go round. */
    const DiskClock clock = disk_clock(frame, features, patch->time, copy);
    const vuint turned = ring_phase(disk, vselect_int(active, row, 0), clock.ticks);
    vuint x = ((phase_of(patch->turns + 0.04f * vabs(patch->height)) - turned) << FLAME_TILE_BITS) + shift;
    vuint y = phase_of(patch->height * FLAME_TILES_UP) + (shift << 8) - 2u * turned;
    real width = coarse_width, height = coarse_height, amplitude = clock.weight;
    ROLLED
    for (int layer = 0; layer < FLAME_LAYERS; layer++) {
      const mask shows = active & eddies_show(width, height);
      if (!any_lane(shows))
        break;
      const EddyFilter filter = eddy_filter(width, height);
      const real noise = vselect(shows, eddies_at(disk->eddies, &filter, x, y), 0.0f);
      sum += amplitude * noise;
      /* Each layer sways the next by 9 texels. */
      x = (x << FLAME_TILE_BITS) + ((vuint)to_int(noise * (9 << 16)) << (16 - GEO_EDDY_COLUMN_BITS));
      y <<= FLAME_TILE_BITS;
      width *= 1 << FLAME_TILE_BITS, height *= 1 << FLAME_TILE_BITS, amplitude *= 0.5f;
    }
  }
  /* Flames that are blurred away leave a glow with about their light. */
  return disk->haze.flames * (sum + 0.9f * (1.0f - eddy_filter(coarse_width, coarse_height).clarity));
}

/* Front to back. A line that sets off inwards may cross a curtain twice. Distances here are level. */
GEO_FN void add_flames(Foreground *front, const GeoFrame *frame, GeoFeatures features, const Sightline *line,
                       float duration) {
  const GeoDisk *disk = &frame->disk;
  const real level2 = vmax(square(line->out) + square(line->along), 1e-6f), secant = vrsqrt(level2);
  const real out = line->out * secant, along = line->along * secant, slope = line->up * secant;
  /* Counted in curtains: the camera, and where the line is closest to the axis. */
  const real here = line->log2_radius * CURTAINS_PER_OCTAVE, first = vfloor(here);
  const real turning =
      vselect(out < 0.0f, here + CURTAINS_PER_OCTAVE * vlog2(vclamp(vabs(along), 1e-6f, 1.0f)), here);
  const real inward = first - vfloor(turning);
  /* The flames' feet are soft, unless the camera is in the plane. */
  const real foot = saturate(1.0f - 60.0f * vabs(line->height));
  ROLLED
  for (int crossing = 0; crossing < CURTAINS_CROSSED; crossing++) {
    const mask falling = (float)crossing < inward;
    const real curtain =
        vselect(falling, first - (float)crossing, first + (float)(crossing + 1) - 2.0f * inward);
    const real radius = vexp2((curtain - here) * (1.0f / CURTAINS_PER_OCTAVE)),
               inverse_radius = recip(radius);
    const real half_chord = vsqrt(vmax(square(radius) - square(along), 0.0f));
    const real distance = vselect(falling, -half_chord, half_chord) - out;
    const real height = (line->height + slope * distance) * inverse_radius,
               lift = vabs(height) * (1 / FLAME_TOP);
    const real shown = vselect(height * line->height < 0.0f, 1.0f - front->plane, 1.0f);
    /* The line has left the flames for good. */
    if (!any_lane((shown > 0.0f) & ((height * slope <= 0.0f) | (lift < 2.0f))))
      break;

    /* A curtain fades where it is near, far, or seen edge-on or from above, so that none appears at once. */
    const real facing = half_chord * inverse_radius;
    const real travelled = vselect(falling, here - curtain, here + curtain - 2.0f * turning);
    const real presence = shown * saturate(25.0f * distance - 0.2f) *
                          saturate(0.2f * (CURTAINS_CROSSED - 1 - travelled)) * saturate(2.5f * facing) *
                          level2 * saturate(20.0f * lift + foot) * saturate(3.0f - 3.0f * lift) *
                          disk_solidity(disk, radius * line->radius);
    const mask active = presence > 0.0f;
    if (!any_lane(active))
      continue;

    const real size = line->spread * distance * inverse_radius * secant;
    const real rate =
        disk->haze.angular_velocity * inverse_radius * vsqrt(inverse_radius) - disk->haze.camera_rate;
    const FlamePatch patch = {to_int(curtain),
                              line->turns + vatan2(along * distance, 1.0f + out * distance) * (0.5f / PI),
                              height,
                              line->time - distance * line->radius,
                              vmax(size * recip(vmax(facing, 1e-3f)), (EDDY_SWEEP * duration) * vabs(rate)) *
                                  (0.5f / PI),
                              size * secant};
    /* Thick flame is hot, and the tips are cool. */
    const real body = vselect(
        active, vmax(0.5f * flame_noise(frame, features, &patch, active) + 0.55f - 2.0f * lift, 0.0f), 0.0f);
    if (any_lane(body > 0.0f))
      add_gas(front, frame, line, curtain * (1.0f / CURTAINS_PER_OCTAVE),
              0.2f * (vmin(body, 2.5f) - lift) - 0.25f, FLAME_DEPTH * square(presence * body));
  }
}

/* For a place in the frame. `duration` is the scene time that the sample stands for. */
GEO_LARGE_FN Foreground disk_foreground(const GeoFrame *frame, GeoFeatures features, const Viewpoint *view,
                                        real column, real row, float duration) {
  const Photon photon = photon_at(frame, features, view, column, row);
  const Sightline line = sightline_of(frame, view, &photon);
  const real to_plane = -line.height * recip(line.up * frame->disk.haze.clearing);
  Foreground front = {vec3(0.0f, 0.0f, 0.0f), splat(1.0f),
                      vselect(line.height * line.up < 0.0f, smoothstep(vmin(to_plane, 1.0f)), 1.0f)};
  add_haze(&front, frame, &line);
  if (frame->disk.haze.flames > 0)
    add_flames(&front, frame, features, &line, duration);
  front.light = vec3_select(photon.in_view, front.light, vec3(0.0f, 0.0f, 0.0f));
  return front;
}
