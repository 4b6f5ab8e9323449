#include "kernels/render/glare.h"

#include "kernels/data/glare.h"

#include <math.h>

/* In pixels along the frame's longer side. */
#define MOST_IN_FINEST 1200
#define MOST_UNHALVED 400
#define MOST_IN_COARSEST 40
#define MAX_LEVELS 6

/* The glare is a sum of Gaussians of every width between these, in shares of the longer side. */
#define NARROWEST (1.0 / 1000)
#define WIDEST 0.2
/* Each octave of widths has this share of the light of the one before, which is a little steeper than
 * an inverse square law. */
#define FADING 0.8

/* Streaks reach about this far, in shares of the longer side. */
#define STREAK_LENGTH 0.4

/* What a tap costs, in rays. */
#define TAP_COST (1.0 / 32)
/* See lanes/sums.h. */
#define SOURCE_BLOCK 128

typedef struct {
  GeoLightImage light, glare; /* the frame at this size, and the glare of this level and all the wider */
  double weight;
} Level;

typedef struct {
  GeoBackend *backend;
  const GeoFrame *frame;
  gboolean spherical;
  double width, height; /* of the frame, in shares of its longer side */
  Level levels[MAX_LEVELS];
  int count;
  double unscattered;
  GeoVeilPass veil;
  GeoLightImage streaked[2]; /* empty without streaks */
} Pyramid;

#define RUN_PASS(pyramid, stage, pass, width, height, taps)                                                  \
  (pyramid)->backend->launch((pyramid)->backend,                                                             \
                             &(GeoLaunch){geo_kernel_find(GEO_STAGE_##stage, NULL), .detail = (pass),        \
                                          sizeof *(pass), width, height, TAP_COST * (taps)})

/* The light in the Gaussians up to this width. */
static double light_within(double width) {
  return 1 - pow(FADING, log2(width / NARROWEST));
}

static double scattered_within(const GeoFrame *frame, double width) {
  return frame->film.bloom * (1 - frame->film.streaks) * light_within(CLAMP(width, NARROWEST, WIDEST)) /
         light_within(WIDEST);
}

static int side_of_level(double pixels, int most) {
  return CLAMP((int)lround(pixels), 1, most);
}

/* A level's blur has a deviation of one of its pixels, and stands for the octave round that. */
static void plan_levels(Pyramid *pyramid) {
  const GeoFrame *frame = pyramid->frame;
  const double tall = pyramid->spherical
                          ? 0.5 * frame->width
                          : frame->height * frame->optics_f64.row_scale / frame->optics_f64.pixel_scale;
  const double longer = fmax(frame->width, tall);
  pyramid->width = frame->width / longer, pyramid->height = tall / longer;
  double pixels = longer > MOST_UNHALVED ? longer / 2 : longer;
  while (pixels > MOST_IN_FINEST)
    pixels /= 2;
  /* What is narrower than the finest level stays where it is. */
  double narrower = scattered_within(frame, M_SQRT1_2 / pixels);
  pyramid->unscattered = 1 - frame->film.bloom + narrower;
  for (GeoLightImage finer = frame->light;; pixels /= 2) {
    Level *level = &pyramid->levels[pyramid->count++];
    finer = level->light = level->glare =
        geo_light_image(side_of_level(pixels * pyramid->width, finer.width),
                        side_of_level(pixels * pyramid->height, finer.height));
    const double within = scattered_within(frame, M_SQRT2 / pixels);
    level->weight = within - narrower, narrower = within;
    if (pixels <= MOST_IN_COARSEST)
      break;
  }
  pyramid->veil.weight = (float)(scattered_within(frame, WIDEST) - narrower);
}

static void plan_veil(Pyramid *pyramid) {
  const GeoFrame *frame = pyramid->frame;
  const Level *coarsest = &pyramid->levels[pyramid->count - 1];
  const int width = coarsest->light.width, height = coarsest->light.height;
  GeoVeilPass *veil = &pyramid->veil;
  veil->to = coarsest->light;
  veil->survey = frame->survey;
  veil->pixels = (width * height + SOURCE_BLOCK - 1) / SOURCE_BLOCK * SOURCE_BLOCK;
  veil->count = veil->pixels + (frame->survey.light ? GEO_SURVEY_RAYS : 0);
  veil->projection = frame->projection;
  veil->magnification = (float)(0.5 * width / frame->optics_f64.viewpoint.half_field);
  veil->tallness = (float)(pyramid->height / height * width / pyramid->width);
  veil->reach2 = (float)(2 * pow(WIDEST * width / pyramid->width, 2));
  veil->near_weight = (float)(coarsest->weight + (pyramid->count > 1 ? coarsest[-1].weight : 0));
}

/* Gives the floats that the images take, from `memory` if that is not NULL. */
static gsize place_images(Pyramid *pyramid, float *memory) {
  GeoLightImage *images[2 * MAX_LEVELS + 3] = {&pyramid->veil.to, &pyramid->streaked[0],
                                               &pyramid->streaked[1]};
  for (int i = 0; i < pyramid->count; i++)
    images[2 * i + 3] = &pyramid->levels[i].light, images[2 * i + 4] = &pyramid->levels[i].glare;
  pyramid->veil.sources = memory;
  gsize floats = (gsize)GEO_SOURCE_FIELDS * pyramid->veil.count;
  for (int i = 0; i < 2 * pyramid->count + 3; i++) {
    images[i]->values = memory ? memory + floats : NULL;
    floats += 3 * (gsize)images[i]->plane_pitch;
  }
  return floats + GEO_IMAGE_SLACK;
}

static void shrink(const Pyramid *pyramid, int index) {
  GeoShrinkPass pass = {index ? pyramid->levels[index - 1].light : pyramid->frame->light,
                        pyramid->levels[index].light, .spherical = pyramid->spherical, .boxes = index == 0};
  geo_light_scale(&pass.to, &pass.from, pass.ratio);
  RUN_PASS(pyramid, SHRINK, &pass, pass.to.width, pass.to.height, 4 * pass.ratio[0] * pass.ratio[1]);
}

static void veil(Pyramid *pyramid) {
  GeoVeilPass *pass = &pyramid->veil;
  pass->level = pyramid->levels[pyramid->count - 1].light;
  RUN_PASS(pyramid, SOURCES, pass, pass->count, 1, 8);
  RUN_PASS(pyramid, VEIL, pass, 1, pass->level.width * pass->level.height, pass->count);
}

static void spread(const Pyramid *pyramid, int index) {
  const Level *level = &pyramid->levels[index];
  GeoSpreadPass pass = {level->light, index + 1 < pyramid->count ? level[1].glare : pyramid->veil.to,
                        level->glare, .spherical = pyramid->spherical, (float)level->weight};
  geo_light_scale(&pass.level, &pass.wider, pass.scale);
  RUN_PASS(pyramid, SPREAD, &pass, pass.to.width, pass.to.height, 13);
}

/* The strides grow evenly from a pixel, by less than a pass's own width, so that they leave no gaps. */
static void streak(const Pyramid *pyramid, double angle) {
  const Level *finest = pyramid->levels;
  const double across = finest->light.width / pyramid->width, down = finest->light.height / pyramid->height;
  const double longest = fmax(STREAK_LENGTH * fmax(across, down) / GEO_STREAK_TAPS, 1);
  const int passes = 1 + (int)ceil(log(longest) / log(GEO_STREAK_TAPS - 1));
  const GeoFilm *film = &pyramid->frame->film;
  for (int i = 0; i < passes; i++) {
    const double stride = pow(longest, i / fmax(passes - 1, 1)) / fmax(across, down);
    /* The longer passes have less light, so that a streak fades away. */
    const double share = 2.0 * (passes - i) / (passes * (passes + 1));
    const GeoStreakPass pass = {i ? pyramid->streaked[~i & 1] : finest->light,
                                pyramid->streaked[i & 1],
                                finest->glare,
                                {(float)(stride * across * cos(angle)), (float)(-stride * down * sin(angle))},
                                pyramid->spherical,
                                (float)(share * film->bloom * film->streaks / film->streak_count)};
    RUN_PASS(pyramid, STREAK, &pass, pass.to.width, pass.to.height, 8 * GEO_STREAK_TAPS);
  }
}

void geo_glare_run(GeoBackend *backend, GeoDeviceBuffer *workspace, GeoFrame *frame) {
  Pyramid pyramid = {backend, frame, frame->projection == GEO_PROJECTION_EQUIRECTANGULAR};
  plan_levels(&pyramid);
  plan_veil(&pyramid);
  const int streaks = frame->film.streaks > 0 ? frame->film.streak_count : 0;
  if (streaks > 0)
    pyramid.streaked[0] = pyramid.streaked[1] = pyramid.levels[0].light;
  float *memory = geo_device_buffer_reserve(backend, workspace, place_images(&pyramid, NULL) * sizeof(float),
                                            "the glare");
  if (!memory)
    return;
  place_images(&pyramid, memory);
  for (int i = 0; i < pyramid.count; i++)
    shrink(&pyramid, i);
  veil(&pyramid);
  for (int i = pyramid.count - 1; i >= 0; i--)
    spread(&pyramid, i);
  for (int i = 0; i < streaks; i++)
    streak(&pyramid, frame->film.streak_angle + M_PI * i / streaks);
  frame->film.unscattered = (float)pyramid.unscattered;
  frame->glow = pyramid.levels[0].glare;
  geo_light_scale(&frame->light, &frame->glow, frame->film.glow_scale);
}
