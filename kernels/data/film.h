/* How light is held, blurred and developed. */
#pragma once

typedef struct {
  float exposure, bloom;
  int tone_map; /* GeoToneMap */
  int transfer; /* GeoTransfer */
  float peak;   /* the brightest output, in multiples of white */
  int wide_gamut;
  float gamut[3][3];
  float code[3][3], code_offset[3]; /* from non-linear RGB to the stored components */
  float largest_code, dither;
  float false_colour; /* the exposure before the colour scale; 0 for none */
  float beam_sigma;   /* of a telescope's beam, which stands in for the bloom, in pixels; 0 for none */
} GeoFilm;

/* Three or more float planes of one size. */
typedef struct {
  float *values;
  int width, height, pitch, plane_pitch;
} GeoLightImage;

/* One Gaussian pass of the bloom, which resamples `from` along one axis, and may add a coarser image. */
typedef struct {
  GeoLightImage from, to, coarser;
  int vertical, spherical;
  float sigma;  /* in pixels of `from` */
  float weight; /* of `from`, against the coarser image */
} GeoBlurPass;

/* Rows start on a boundary that suits both back ends. */
static inline GeoLightImage geo_light_image(int width, int height) {
  const int pitch = (width + 31) & ~31;
  const GeoLightImage image = {0, width, height, pitch, pitch * height};
  return image;
}
