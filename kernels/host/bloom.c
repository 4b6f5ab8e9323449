#include "kernels/host/bloom.h"

#include <math.h>

#define TIERS 6
#define FINEST_SIDE 512
/* In pixels of the tier being made: wide enough that a moving star's glow does not flicker. */
#define TIER_SIGMA 0.85
/* Each tier takes this share of the light that the finer ones left, which is near a lens's inverse-cube
 * glare. */
#define TIER_SHARE 0.42

typedef struct {
  GeoLightImage halfway, image; /* after the vertical pass, and after both */
} Tier;

static int scaled_side(int side, double scale) {
  return CLAMP((int)lround(side * scale), 1, side);
}

static float *place_image(GeoLightImage *image, float *memory) {
  image->values = memory;
  return memory + 3 * (gsize)image->plane_pitch;
}

void geo_bloom_run(GeoBackend *backend, GeoBlock *workspace, GeoFrame *frame) {
  const gboolean spherical = frame->projection == GEO_PROJECTION_EQUIRECTANGULAR;
  const double tall =
      spherical ? 0.5 * frame->width / frame->height : frame->optics.row_scale / frame->optics.pixel_scale;
  const double finest = FINEST_SIDE / fmax(frame->width, frame->height * tall);
  Tier tiers[TIERS];
  gsize floats = 0;
  for (int i = 0; i < TIERS; i++) {
    const double scale = ldexp(finest, -i);
    const int height = scaled_side(frame->height, scale * tall);
    tiers[i].halfway = geo_light_image(i ? tiers[i - 1].image.width : frame->width, height);
    tiers[i].image = geo_light_image(scaled_side(frame->width, scale), height);
    floats += 3 * ((gsize)tiers[i].halfway.plane_pitch + tiers[i].image.plane_pitch);
  }
  float *memory = geo_block_reserve(backend, workspace, floats * sizeof(float), "the bloom");
  if (!memory)
    return;

  const GeoLightImage *from = &frame->light;
  for (int i = 0; i < TIERS; i++) {
    memory = place_image(&tiers[i].image, place_image(&tiers[i].halfway, memory));
    const double sigma = TIER_SIGMA / ldexp(finest, -i); /* in pixels of the frame */
    const double down = sigma / tall * from->height / frame->height,
                 across = sigma * from->width / frame->width;
    backend->blur(backend, &(GeoBlurPass){*from, tiers[i].halfway, .vertical = TRUE, spherical,
                                          (float)fmax(down, 0.2)});
    backend->blur(backend, &(GeoBlurPass){tiers[i].halfway, tiers[i].image, .spherical = spherical,
                                          (float)fmax(across, 0.2)});
    from = &tiers[i].image;
  }
  for (int i = TIERS - 2; i >= 0; i--)
    backend->blur(backend, &(GeoBlurPass){tiers[i].image, tiers[i].image, tiers[i + 1].image,
                                          .spherical = spherical, .weight = TIER_SHARE});
  frame->glow = tiers[0].image;
}
