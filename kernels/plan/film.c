#include "kernels/plan/film.h"

#include "kernels/maths/matrix3.h"

#include <math.h>

#define HLG_PEAK 1000.0
/* Under one code value, so that light which is exactly a code stays that code. */
#define DITHER_RANGE 0.9f

static void set_codes(const GeoEncoding *encoding, GeoFilm *film) {
  const double kr = encoding->red_weight, kb = encoding->blue_weight, kg = 1 - kr - kb;
  const double yuv[3][3] = {{kr, kg, kb},
                            {-kr / (2 - 2 * kb), -kg / (2 - 2 * kb), 0.5},
                            {0.5, -kg / (2 - 2 * kr), -kb / (2 - 2 * kr)}};
  const double unit = exp2(encoding->depth - 8), largest = exp2(encoding->depth) - 1;
  for (int row = 0; row < 3; row++) {
    const gboolean chroma = kr > 0 && row > 0;
    const double range = encoding->full_range ? largest : (chroma ? 224 : 219) * unit;
    const double zero = chroma ? 128 * unit : encoding->full_range ? 0 : 16 * unit;
    for (int column = 0; column < 3; column++)
      film->code[row][column] =
          (float)(range * (kr > 0 ? yuv[row][column] : column == (encoding->blue_first ? 2 - row : row)));
    film->code_offset[row] = (float)(zero + 0.5);
  }
  film->largest_code = (float)largest;
}

GeoTransfer geo_plan_transfer(const GeoLook *look, GeoTransfer declared) {
  return look->tone_map != GEO_TONE_NONE && declared == GEO_TRANSFER_BT709 ? GEO_TRANSFER_SRGB : declared;
}

GeoFilm geo_plan_film(const GeoLook *look, const GeoEncoding *encoding) {
  GeoFilm film = {
      .exposure = (float)exp2(look->exposure),
      .bloom = look->quality == GEO_QUALITY_DRAFT ? 0 : (float)look->bloom,
      .tone_map = look->tone_map,
      .streaks = (float)look->streaks,
      .streak_angle = (float)(fmod(look->streak_angle, 180) * M_PI / 180),
      .streak_count = look->streak_count,
      .transfer = geo_plan_transfer(look, encoding->transfer),
      .peak = encoding->transfer == GEO_TRANSFER_PQ    ? (float)(look->peak_luminance / GEO_REFERENCE_WHITE)
              : encoding->transfer == GEO_TRANSFER_HLG ? (float)(HLG_PEAK / GEO_REFERENCE_WHITE)
                                                       : 1,
      .wide_gamut = encoding->converts_gamut,
      .dither = look->dither ? DITHER_RANGE : 0,
  };
  for (int i = 0; i < 9; i++)
    film.gamut[i / 3][i % 3] =
        (float)(encoding->converts_gamut ? encoding->gamut[i / 3][i % 3] : i / 3 == i % 3);
  set_codes(encoding, &film);
  return film;
}

static void invert(const float matrix[3][3], double scale, float inverse[3][3]) {
  GeoMatrix3 widened;
  for (int i = 0; i < 9; i++)
    widened.at[i / 3][i % 3] = matrix[i / 3][i % 3];
  const GeoMatrix3 inverted = geo_matrix3_invert(widened);
  for (int i = 0; i < 9; i++)
    inverse[i / 3][i % 3] = (float)(scale * inverted.at[i / 3][i % 3]);
}

void geo_plan_decoding(const GeoEncoding *encoding, int shift, GeoVideoPixels *video) {
  const GeoFilm film = geo_plan_film(&(GeoLook){.tone_map = GEO_TONE_NONE}, encoding);
  video->transfer = film.transfer;
  invert(film.code, ldexp(1, -shift), video->colour);
  invert(film.gamut, 1, video->gamut);
  for (int i = 0; i < 3; i++)
    video->colour_offset[i] = ldexpf(0.5f - film.code_offset[i], shift);
}
