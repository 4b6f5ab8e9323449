/* Adding up a map's fluxes. The host and the device add in one order, so a sum does not depend on where it
 * was made: each row, and then the rows, are dealt round GEO_SUM_LANES lanes, which are merged in halves. */
#pragma once

#include "kernels/api/host_device.h"
#include "kernels/api/planes.h"

#include <math.h>

#define GEO_SUM_LANES 32
#define GEO_STOKES_PARAMETERS 4

/* A fused multiply-add would round differently from the host. */
#ifdef __CUDA_ARCH__
#define GEO_ROUNDED_PRODUCT(a, b) __dmul_rn(a, b)
#else
#define GEO_ROUNDED_PRODUCT(a, b) ((a) * (b))
#endif

/* A pixel whose INTENSITY is NaN counts only as unresolved. */
typedef struct {
  double stokes[GEO_STOKES_PARAMETERS]; /* I, Q, U and V, Jy */
  double moments[2];   /* I times the place right of and above the middle: in pixels, or if polar in M */
  double peak, border; /* the largest I over the pixel's area, anywhere and on the frame's border */
  double unresolved;
} GeoSums;

typedef struct {
  const void *hit, *stokes[GEO_STOKES_PARAMETERS]; /* NULL for a plane that the map lacks */
  int width, height, sample_bytes;
  double polar_reach; /* asinh of the radius with projection=polar, and otherwise 0 */
} GeoSummedMap;

/* `planes` has the first sample of each GeoRayPlane. */
static inline GeoSummedMap geo_summed_map(const void *const *planes, int width, int height, int sample_bytes,
                                          double polar_width) {
  const GeoSummedMap map = {planes[GEO_PLANE_HIT],
                            {planes[GEO_PLANE_INTENSITY], planes[GEO_PLANE_STOKES_Q],
                             planes[GEO_PLANE_STOKES_U], planes[GEO_PLANE_STOKES_V]},
                            width,
                            height,
                            sample_bytes,
                            asinh(polar_width / 2)};
  return map;
}

GEO_HOST_DEVICE void geo_sums_merge(GeoSums *sums, const GeoSums *more) {
  for (int i = 0; i < GEO_STOKES_PARAMETERS; i++)
    sums->stokes[i] += more->stokes[i];
  sums->moments[0] += more->moments[0], sums->moments[1] += more->moments[1];
  sums->peak = more->peak > sums->peak ? more->peak : sums->peak;
  sums->border = more->border > sums->border ? more->border : sums->border;
  sums->unresolved += more->unresolved;
}

GEO_HOST_DEVICE double geo_summed_sample(const GeoSummedMap *map, const void *plane, size_t at) {
  return !plane                                ? 0
         : map->sample_bytes == sizeof(double) ? ((const double *)plane)[at]
                                               : ((const float *)plane)[at];
}

/* One lane's share of a row. */
GEO_HOST_DEVICE GeoSums geo_sums_of_lane(const GeoSummedMap *map, int row, int lane) {
  const int is_polar = map->polar_reach > 0;
  const double out = (map->height - row - 0.5) / map->height * map->polar_reach,
               radius = is_polar ? sinh(out) : 0;
  const double per_area = is_polar ? 1 / sinh(2 * out) : 1;
  GeoSums sums = {{0}};
  for (int column = lane; column < map->width; column += GEO_SUM_LANES) {
    const size_t at = (size_t)row * map->width + column;
    const double flux = geo_summed_sample(map, map->stokes[0], at);
    sums.unresolved += isnan(flux) || geo_summed_sample(map, map->hit, at) == GEO_HIT_UNRESOLVED;
    if (isnan(flux))
      continue;
    GeoSums pixel = {{flux}};
    for (int i = 1; i < GEO_STOKES_PARAMETERS; i++)
      pixel.stokes[i] = geo_summed_sample(map, map->stokes[i], at);
    const double angle = is_polar ? 2 * M_PI * (column + 0.5) / map->width : 0;
    pixel.moments[0] =
        GEO_ROUNDED_PRODUCT(flux, is_polar ? radius * cos(angle) : column - (map->width - 1) / 2.0);
    pixel.moments[1] =
        GEO_ROUNDED_PRODUCT(flux, is_polar ? radius * sin(angle) : (map->height - 1) / 2.0 - row);
    pixel.peak = flux * per_area;
    if (row == 0 || (!is_polar && (column == 0 || row == map->height - 1 || column == map->width - 1)))
      pixel.border = pixel.peak;
    geo_sums_merge(&sums, &pixel);
  }
  return sums;
}

/* A map in a back end's memory, and where its sums go. */
typedef struct {
  GeoSummedMap map;
  GeoSums *total;
} GeoSumTask;
