#include "kernels/assets/star_lods.h"

#include "kernels/assets/sky_pyramid.h"
#include "kernels/plan/colour.h"

#include <math.h>
#include <string.h>

#define DEGREE (M_PI / 180)
#define STAR_WORDS (sizeof(GeoStar) / sizeof(uint32_t))
#define FEWEST_TO_MERGE 64
#define MAX_BANDS 2048

static gsize stars_in_lod(gsize stars, int lod) {
  return (stars + ((gsize)1 << 2 * lod) - 1) >> 2 * lod;
}

int geo_star_lods_lay_out(gsize stars, GeoStarLod lods[GEO_MAX_STAR_LODS], gsize *words) {
  for (int i = 0;; i++) {
    const gsize kept = stars_in_lod(stars, i);
    /* Most footprints are small and use the first level, where an empty cell is the quickest answer. */
    const int bands = CLAMP((int)sqrt((double)kept * (i == 0 ? 2 : 0.5)), 1, MAX_BANDS);
    const int glow_rows = i == 0 ? 1 : MAX(bands / 2, 2);
    lods[i].bands = bands;
    lods[i].first_cell = (int32_t)*words;
    lods[i].first_star = lods[i].first_cell + 2 * bands * bands + 2; /* an even word */
    *words = lods[i].first_star + MAX(kept, 1) * STAR_WORDS;
    lods[i].rest = geo_texture_lay_out(2 * glow_rows, glow_rows, words);
    if (kept <= FEWEST_TO_MERGE || i + 1 == GEO_MAX_STAR_LODS)
      return i + 1;
  }
}

/* The magnitude's bits, in the order of the numbers. */
static guint32 sort_key(const GeoCatalogStar *star) {
  guint32 bits;
  memcpy(&bits, &star->magnitude, sizeof bits);
  return bits >> 31 ? ~bits : bits | 1u << 31;
}

/* A radix sort, since g_array_sort() would be a quarter of a small render's start. */
static gboolean sort_brightest_first(GArray *catalog) {
  enum { DIGITS = 1 << 16 };
  g_autofree GeoCatalogStar *spare = g_try_new(GeoCatalogStar, catalog->len + 1);
  GeoCatalogStar *sides[2] = {(GeoCatalogStar *)catalog->data, spare};
  for (int pass = 0; spare && pass < 2; pass++) {
    g_autofree guint32 *ends = g_new0(guint32, DIGITS);
    const GeoCatalogStar *from = sides[pass];
    for (guint i = 0; i < catalog->len; i++)
      ends[(sort_key(&from[i]) >> 16 * pass) % DIGITS]++;
    for (int digit = 1; digit < DIGITS; digit++)
      ends[digit] += ends[digit - 1];
    for (guint i = catalog->len; i-- > 0;)
      sides[!pass][--ends[(sort_key(&from[i]) >> 16 * pass) % DIGITS]] = from[i];
  }
  return spare != NULL;
}

/* Shares of the way from the north pole to the south, and from phi = -pi round to pi. */
static void locate(const GeoCatalogStar *star, double *south, double *round) {
  const double turns = star->right_ascension / 360.0 + 0.5;
  *south = CLAMP(0.5 - star->declination / 180.0, 0, 1);
  *round = turns - floor(turns);
}

static gsize cell_of(const GeoCatalogStar *star, int bands) {
  double south, round;
  locate(star, &south, &round);
  return (gsize)MIN((int)(south * bands), bands - 1) * 2 * bands +
         MIN((int)(round * 2 * bands), 2 * bands - 1);
}

static GeoStar star_of(const GeoCatalogStar *entry) {
  const double phi = entry->right_ascension * DEGREE, latitude = entry->declination * DEGREE;
  const double log2_temperature = log2(geo_star_temperature(entry->colour_index));
  const double flux = GEO_MAGNITUDE_ZERO_FLUX * exp(-0.4 * M_LN10 * entry->magnitude);
  return (GeoStar){
      {(float)(cos(latitude) * cos(phi)), (float)(cos(latitude) * sin(phi)), (float)sin(latitude)},
      (float)(flux / geo_blackbody_luminance(log2_temperature)),
      (float)log2_temperature,
  };
}

/* A counting sort, from the back so that each cell's entry ends at its first star. */
static void fill_cells(const GeoStarLod *lod, const GeoCatalogStar *entries, const GeoStar *stars, gsize kept,
                       uint32_t *data) {
  uint32_t *first = data + lod->first_cell;
  for (gsize i = 0; i < kept; i++)
    first[cell_of(&entries[i], lod->bands)]++;
  for (int cell = 1; cell <= 2 * lod->bands * lod->bands; cell++)
    first[cell] += first[cell - 1];
  for (gsize i = kept; i-- > 0;)
    memcpy(data + lod->first_star + --first[cell_of(&entries[i], lod->bands)] * STAR_WORDS, &stars[i],
           sizeof *stars);
}

static void add_glow(const GeoTexture *map, const GeoCatalogStar *entry, const GeoStar *star, float *rgb) {
  double south, round, colour[3];
  locate(entry, &south, &round);
  geo_blackbody_colour(star->log2_temperature, colour);
  const double x = (1.5 - round) * map->width - 0.5, y = south * map->height + 0.5;
  for (int corner = 0; corner < 4; corner++) {
    const int column = (int)x + (corner & 1), row = (int)y + (corner >> 1);
    const double weight = star->flux * (1 - fabs(x - column)) * (1 - fabs(y - row));
    float *texel = rgb + 3 * ((gsize)CLAMP(row - 1, 0, map->height - 1) * map->width + column % map->width);
    for (int c = 0; c < 3; c++)
      texel[c] += (float)(weight * colour[c]);
  }
}

/* The sum of the finer level's fluxes under each texel. */
static void gather_glow(const GeoTexture *finer, const float *finer_flux, const GeoTexture *map,
                        float *flux) {
  const double across = (double)map->width / finer->width, down = (double)map->height / finer->height;
  for (int row = 0; row < finer->height; row++)
    for (int column = 0; column < finer->width; column++) {
      const int x = (int)(column * across), y = (int)(row * down);
      const double right = fmax((column + 1) - (x + 1) / across, 0),
                   below = fmax((row + 1) - (y + 1) / down, 0);
      for (int corner = 0; corner < 4; corner++) {
        const double share = (corner & 1 ? right : 1 - right) * (corner >> 1 ? below : 1 - below);
        float *texel = flux + 3 * ((gsize)MIN(y + (corner >> 1), map->height - 1) * map->width +
                                   (x + (corner & 1)) % map->width);
        for (int c = 0; c < 3; c++)
          texel[c] += (float)(share * finer_flux[3 * ((gsize)row * finer->width + column) + c]);
      }
    }
}

static gboolean store_glow(const GeoTexture *map, const float *flux, uint32_t *data) {
  const gsize row_floats = 3 * (gsize)map->width;
  g_autofree float *radiance = g_try_new(float, row_floats * map->height);
  for (int row = 0; radiance && row < map->height; row++) {
    const double solid_angle =
        2 * M_PI / map->width * (cos(M_PI * row / map->height) - cos(M_PI * (row + 1) / map->height));
    for (gsize i = row * row_floats; i < (row + 1) * row_floats; i++)
      radiance[i] = (float)(flux[i] / solid_angle);
  }
  if (radiance)
    geo_texture_fill(map, radiance, data);
  return radiance != NULL;
}

/* A level ends at a round magnitude if one is near, so that adding a star does not push another out of it. */
static gsize stars_kept(const GArray *sorted, int lod) {
  const GeoCatalogStar *stars = (const GeoCatalogStar *)sorted->data;
  const gsize most = stars_in_lod(sorted->len, lod);
  for (gsize kept = most; lod > 0 && kept < sorted->len && kept > most - most / 8; kept--)
    if (floorf(16 * stars[kept - 1].magnitude) != floorf(16 * stars[kept].magnitude))
      return kept;
  return most;
}

gboolean geo_star_lods_fill(GArray *catalog, const GeoStarLod *lods, int count, uint32_t *data) {
  if (!sort_brightest_first(catalog))
    return FALSE;
  const GeoCatalogStar *entries = (const GeoCatalogStar *)catalog->data;
  g_autofree GeoStar *stars = g_try_new0(GeoStar, catalog->len + 1);
  g_autofree float *finer_flux = NULL;
  if (!stars)
    return FALSE;
  for (gsize i = 0; i < catalog->len; i++)
    stars[i] = star_of(&entries[i]);
  for (int lod = 1; lod < count; lod++)
    for (gsize i = 0, kept = stars_kept(catalog, lod); i < kept; i++)
      stars[i].last_lod = (float)lod;

  for (int i = 0; i < count; i++) {
    const GeoTexture *map = &lods[i].rest;
    const gsize kept = stars_kept(catalog, i);
    fill_cells(&lods[i], entries, stars, kept, data);
    if (i == 0)
      continue;
    float *flux = g_try_new0(float, 3 * (gsize)map->width * map->height);
    if (!flux)
      return FALSE;
    if (finer_flux)
      gather_glow(&lods[i - 1].rest, finer_flux, map, flux);
    for (gsize star = kept, end = stars_kept(catalog, i - 1); star < end; star++)
      add_glow(map, &entries[star], &stars[star], flux);
    g_free(finer_flux);
    finer_flux = flux;
    if (!store_glow(map, flux, data))
      return FALSE;
  }
  return TRUE;
}
