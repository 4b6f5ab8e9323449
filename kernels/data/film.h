/* How light is held, blurred and developed. */
#pragma once

typedef struct {
  float exposure, bloom;
  float streaks, streak_angle; /* a share of the bloom; radians */
  int streak_count;
  int tone_map; /* GeoToneMap */
  int transfer; /* GeoTransfer */
  float peak;   /* the brightest output, in multiples of white */
  int wide_gamut;
  float gamut[3][3];
  float code[3][3], code_offset[3]; /* from non-linear RGB to the stored components */
  float largest_code, dither;
  float false_colour;  /* the exposure before the colour scale; 0 for none */
  float beam_sigma;    /* of a telescope's beam, which stands in for the bloom, in pixels; 0 for none */
  float unscattered;   /* the share of the light that is not in the glow */
  float glow_scale[2]; /* from the frame's columns and rows to the glow's */
} GeoFilm;

/* Three or more float planes of one size. */
typedef struct {
  float *values;
  int width, height, pitch, plane_pitch;
} GeoLightImage;

/* Memory that holds images has this many floats to spare at its end: see lanes/runs.h. */
#define GEO_IMAGE_SLACK 32

/* One Gaussian pass of a telescope's beam, which resamples `from` along one axis. */
typedef struct {
  GeoLightImage from, to;
  int vertical, spherical;
  float sigma; /* in pixels of `from` */
} GeoBlurPass;

/* Rows start on a boundary that suits both back ends. */
static inline GeoLightImage geo_light_image(int width, int height) {
  const int pitch = (width + 31) & ~31;
  const GeoLightImage image = {0, width, height, pitch, pitch * height};
  return image;
}

/* From the columns and rows of one image to those of another that covers the same frame. */
static inline void geo_light_scale(const GeoLightImage *from, const GeoLightImage *to, float scale[2]) {
  scale[0] = (float)to->width / (float)from->width, scale[1] = (float)to->height / (float)from->height;
}
