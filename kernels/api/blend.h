/* Lays a panel over video, with the same arithmetic on the host and on the device. */
#pragma once

#include "kernels/api/pixels.h"
#include "kernels/api/srgb.h"

#include <math.h>
#include <stddef.h>

/* Scene light that HLG shows as reference white, at 75% of its signal (ITU-R BT.2408), and its system gamma.
 */
#define GEO_HLG_WHITE 0.26496256
#define GEO_HLG_GAMMA 1.2
/* Panels have few colours, so the host remembers 2 to this power of them. */
#define GEO_PALETTE_BITS 10

typedef struct {
  uint8_t *first;
  int step, stride; /* bytes to the next sample and the next row */
} GeoBlendComponent;

typedef struct {
  const uint32_t *pixels; /* the panel's, as premultiplied ARGB in sRGB */
  int row_length;
  int left, top, width, height; /* the part of it that lies in the frame. The corner is even. */
  float opacity;

  GeoBlendComponent components[4]; /* without alpha, the last is NULL */
  GeoEncoding encoding;
  int shift;                     /* of a code within its little-endian word */
  int block_width, block_height; /* of the pixels that share their chroma */
} GeoBlend;

/* One of a panel's pixels in the frame's terms. */
typedef struct {
  uint32_t pixel;
  float alpha, codes[3]; /* the codes are premultiplied */
} GeoPanelColour;

/* PQ and HLG are from ITU-R BT.2100. BT.709 is written as sRGB, as the tracer does, since displays show it
 * so. */
GEO_HOST_DEVICE double geo_blend_encode(GeoTransfer transfer, double light) {
  if (transfer == GEO_TRANSFER_PQ) {
    const double power = pow(light * GEO_REFERENCE_WHITE / 10000, 0.1593017578125);
    return pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
  }
  if (transfer == GEO_TRANSFER_HLG) {
    const double scene = GEO_HLG_WHITE * pow(light, 1 / GEO_HLG_GAMMA);
    return scene <= 1.0 / 12 ? sqrt(3 * scene) : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
  }
  return geo_srgb_encode(light);
}

/* From sRGB to the frame's primaries and transfer function. */
GEO_HOST_DEVICE void geo_blend_recode(const GeoEncoding *encoding, double signal[3]) {
  if (!encoding->converts_gamut && encoding->transfer != GEO_TRANSFER_PQ &&
      encoding->transfer != GEO_TRANSFER_HLG)
    return;
  const double light[3] = {geo_srgb_decode(signal[0]), geo_srgb_decode(signal[1]),
                           geo_srgb_decode(signal[2])};
  for (int i = 0; i < 3; i++) {
    const double *row = encoding->gamut[i];
    const double mixed =
        encoding->converts_gamut ? row[0] * light[0] + row[1] * light[1] + row[2] * light[2] : light[i];
    signal[i] = geo_blend_encode(encoding->transfer, fmin(fmax(mixed, 0.0), 1.0));
  }
}

GEO_HOST_DEVICE GeoPanelColour geo_blend_convert(const GeoBlend *blend, uint32_t pixel) {
  const GeoEncoding *encoding = &blend->encoding;
  const double red = encoding->red_weight, blue = encoding->blue_weight, cover = pixel >> 24;
  const int is_yuv = red > 0;
  double signal[3];
  for (int i = 0; i < 3; i++)
    signal[i] = fmin((pixel >> (16 - 8 * i) & 255) / fmax(cover, 1.0), 1.0);
  geo_blend_recode(encoding, signal);
  if (is_yuv) {
    const double luma = red * signal[0] + (1 - red - blue) * signal[1] + blue * signal[2];
    signal[1] = (signal[2] - luma) / (2 - 2 * blue);
    signal[2] = (signal[0] - luma) / (2 - 2 * red);
    signal[0] = luma;
  }
  GeoPanelColour colour = {pixel, (float)cover / 255 * blend->opacity};
  const double step = 1 << (encoding->depth - 8);
  for (int i = 0; i < 3; i++) {
    const int is_chroma = i > 0 && is_yuv;
    const double zero = is_chroma ? 128 * step : encoding->full_range ? 0 : 16 * step;
    const double range = encoding->full_range ? 256 * step - 1 : (is_chroma ? 224 : 219) * step;
    colour.codes[i] = (float)((zero + range * signal[i]) * colour.alpha);
  }
  return colour;
}

GEO_HOST_DEVICE GeoPanelColour geo_blend_colour(const GeoBlend *blend, GeoPanelColour *palette, int x,
                                                int y) {
  const uint32_t pixel = blend->pixels[(size_t)y * blend->row_length + x];
  if (!palette)
    return geo_blend_convert(blend, pixel);
  GeoPanelColour *known = &palette[(uint32_t)(pixel * (uint64_t)0x9e3779b1) >> (32 - GEO_PALETTE_BITS)];
  if (known->pixel != pixel)
    *known = geo_blend_convert(blend, pixel);
  return *known;
}

GEO_HOST_DEVICE uint8_t *geo_blend_sample(const GeoBlend *blend, int component, int x, int y) {
  const GeoBlendComponent *of = &blend->components[component];
  return of->first + (ptrdiff_t)y * of->stride + (ptrdiff_t)x * of->step;
}

GEO_HOST_DEVICE float geo_blend_load(const GeoBlend *blend, const uint8_t *sample) {
  return (float)(blend->encoding.depth > 8 ? (sample[0] | sample[1] << 8) >> blend->shift : sample[0]);
}

GEO_HOST_DEVICE void geo_blend_store(const GeoBlend *blend, uint8_t *sample, float code) {
  const unsigned word = (unsigned)(code + 0.499f) << blend->shift;
  const int is_wide = blend->encoding.depth > 8;
  sample[0] = (uint8_t)word;
  if (is_wide)
    sample[1] = (uint8_t)(word >> 8);
}

GEO_HOST_DEVICE void geo_blend_mix(const GeoBlend *blend, uint8_t *sample, float alpha, float code) {
  geo_blend_store(blend, sample, code + (1 - alpha) * geo_blend_load(blend, sample));
}

/* The block's chroma takes the mean of its pixels'. */
GEO_HOST_DEVICE void geo_blend_opaque(const GeoBlend *blend, GeoPanelColour *palette, int left, int top) {
  float count = 0, alpha = 0, second = 0, third = 0;
  for (int y = top; y < top + blend->block_height && y < blend->height; y++)
    for (int x = left; x < left + blend->block_width && x < blend->width; x++) {
      const GeoPanelColour colour = geo_blend_colour(blend, palette, x, y);
      geo_blend_mix(blend, geo_blend_sample(blend, 0, blend->left + x, blend->top + y), colour.alpha,
                    colour.codes[0]);
      count++, alpha += colour.alpha, second += colour.codes[1], third += colour.codes[2];
    }
  const int column = (blend->left + left) >> (blend->block_width - 1),
            row = (blend->top + top) >> (blend->block_height - 1);
  geo_blend_mix(blend, geo_blend_sample(blend, 1, column, row), alpha / count, second / count);
  geo_blend_mix(blend, geo_blend_sample(blend, 2, column, row), alpha / count, third / count);
}

/* Porter and Duff's "over", for a frame whose own alpha is not premultiplied. */
GEO_HOST_DEVICE void geo_blend_with_alpha(const GeoBlend *blend, GeoPanelColour *palette, int x, int y) {
  const GeoPanelColour colour = geo_blend_colour(blend, palette, x, y);
  if (colour.alpha == 0)
    return;
  uint8_t *cover = geo_blend_sample(blend, 3, blend->left + x, blend->top + y);
  const float opaque = (float)((1 << blend->encoding.depth) - 1);
  const float below = (1 - colour.alpha) * geo_blend_load(blend, cover) / opaque,
              alpha = colour.alpha + below;
  for (int i = 0; i < 3; i++) {
    uint8_t *sample = geo_blend_sample(blend, i, blend->left + x, blend->top + y);
    geo_blend_store(blend, sample, (colour.codes[i] + below * geo_blend_load(blend, sample)) / alpha);
  }
  geo_blend_store(blend, cover, alpha * opaque);
}

/* The block with its corner at this pixel of the panel. `palette` is NULL, or zeroed for each GeoBlend. */
GEO_HOST_DEVICE void geo_blend_block(const GeoBlend *blend, GeoPanelColour *palette, int x, int y) {
  if (blend->components[3].first)
    geo_blend_with_alpha(blend, palette, x, y);
  else
    geo_blend_opaque(blend, palette, x, y);
}
