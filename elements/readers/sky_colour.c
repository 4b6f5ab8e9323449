#include "elements/readers/sky_colour.h"

#include "elements/readers/primaries.h"
#include "kernels/api/srgb.h"

#include <lcms2.h>

/* Programs round sRGB's profile in many ways. Within these, it gives just what no profile gives. */
#define CURVE_ROUNDING 1e-3
#define MATRIX_ROUNDING 3e-3

struct GeoSkyColour {
  double exponent;         /* without curves; with them, above white, where they end */
  cmsToneCurve *curves[3]; /* or NULL */
  gboolean is_white;       /* every sample stands for white, which leaves only alpha */
  gboolean has_matrix;
  GeoMatrix3 to_bt709;
};

static gboolean read_primaries(cmsHPROFILE profile, GeoMatrix3 *xyz_from_rgb) {
  static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
  for (int channel = 0; channel < 3; channel++) {
    const cmsCIEXYZ *primary = profile ? cmsReadTag(profile, tags[channel]) : NULL;
    if (!primary)
      return FALSE;
    xyz_from_rgb->at[0][channel] = primary->X;
    xyz_from_rgb->at[1][channel] = primary->Y;
    xyz_from_rgb->at[2][channel] = primary->Z;
  }
  return TRUE;
}

static gboolean take_matrix(GeoSkyColour *colour, cmsHPROFILE profile) {
  cmsHPROFILE srgb = cmsCreate_sRGBProfile();
  GeoMatrix3 theirs, ours;
  const gboolean has_primaries = read_primaries(profile, &theirs) && read_primaries(srgb, &ours);
  g_clear_pointer(&srgb, cmsCloseProfile);
  if (!has_primaries)
    return FALSE;
  colour->to_bt709 = geo_matrix3_multiply(geo_matrix3_invert(ours), theirs);
  gboolean differs = FALSE;
  for (int i = 0; i < 3; i++) {
    double *row = colour->to_bt709.at[i];
    const double white = row[0] + row[1] + row[2];
    if (!(white > 0.5 && white < 2))
      return FALSE;
    for (int j = 0; j < 3; j++) {
      row[j] /= white;
      differs |= fabs(row[j] - (i == j)) > MATRIX_ROUNDING;
    }
  }
  colour->has_matrix = differs;
  return TRUE;
}

static gboolean all_follow(const cmsToneCurve *const curves[3], double exponent) {
  const GeoSkyColour plain = {exponent};
  for (int channel = 0; channel < 3; channel++)
    for (int level = 0; level <= 32; level++)
      if (!(fabsf(cmsEvalToneCurveFloat(curves[channel], (float)level / 32) -
                  geo_sky_colour_light(&plain, channel, level / 32.0)) < CURVE_ROUNDING))
        return FALSE;
  return TRUE;
}

/* Little CMS's own transforms take seconds for a large picture in floats, so this takes only the tags. */
static gboolean take_profile(GeoSkyColour *colour, cmsHPROFILE profile) {
  static const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  const gboolean is_grey = cmsGetColorSpace(profile) == cmsSigGrayData;
  const cmsToneCurve *curves[3];
  for (int channel = 0; channel < 3; channel++) {
    curves[channel] = cmsReadTag(profile, is_grey ? cmsSigGrayTRCTag : tags[channel]);
    if (!curves[channel])
      return FALSE;
  }
  if (!is_grey && !take_matrix(colour, profile))
    return FALSE;
  if (all_follow(curves, GEO_SRGB_CURVE)) {
    colour->exponent = GEO_SRGB_CURVE;
  } else if (all_follow(curves, 1)) {
    colour->exponent = 1;
  } else {
    colour->exponent = fmax(1, cmsEstimateGamma(curves[1], 1));
    for (int channel = 0; channel < 3; channel++)
      colour->curves[channel] = cmsDupToneCurve(curves[channel]);
  }
  return TRUE;
}

GeoSkyColour *geo_sky_colour_new(const GeoSkyFile *file, const void *profile, gsize size, double exponent) {
  GeoSkyColour *colour = g_new0(GeoSkyColour, 1);
  colour->exponent = exponent;
  colour->is_white = file && file->reads_alpha;
  if (!profile || colour->is_white)
    return colour;
  cmsHPROFILE opened = cmsOpenProfileFromMem(profile, (cmsUInt32Number)size);
  if (!opened || !take_profile(colour, opened))
    geo_sky_warn(file, "its ICC profile %s, so its colours are taken for sRGB's",
                 opened ? "does not give curves and primaries" : "is damaged");
  g_clear_pointer(&opened, cmsCloseProfile);
  return colour;
}

void geo_sky_colour_free(GeoSkyColour *colour) {
  cmsFreeToneCurveTriple(colour->curves);
  g_free(colour);
}

float geo_sky_valid_light(float value) {
  if (!(value > 0))
    return 0;
  return isinf(value) ? GEO_LARGEST_HALF : value;
}

float geo_sky_colour_light(const GeoSkyColour *colour, int channel, double sample) {
  if (colour->is_white)
    return 1;
  double light = sample;
  if (colour->curves[channel] && sample <= 1)
    light = cmsEvalToneCurveFloat(colour->curves[channel], (float)sample);
  else if (colour->exponent == GEO_SRGB_CURVE)
    light = geo_srgb_decode(sample);
  else if (colour->exponent != 1 && sample > 0)
    light = pow(sample, colour->exponent);
  return geo_sky_valid_light((float)light);
}

float *geo_sky_colour_table(const GeoSkyColour *colour, int levels) {
  float *table = g_new(float, 3L * levels);
  for (int level = 0; level < levels; level++)
    for (int channel = 0; channel < 3; channel++)
      table[3L * level + channel] = channel == 0 || colour->curves[channel]
                                        ? geo_sky_colour_light(colour, channel, level / (levels - 1.0))
                                        : table[3L * level];
  return table;
}

void geo_sky_colour_convert(const GeoSkyColour *colour, GeoSkyImage *image) {
  if (colour->has_matrix)
    geo_transform_colours(image, colour->to_bt709);
}
