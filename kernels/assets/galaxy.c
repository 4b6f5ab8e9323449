#include "kernels/assets/galaxy.h"

#include "kernels/api/error.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/workers.h"

#include <math.h>

#define DEGREE (M_PI / 180)
#define COARSE_HEIGHT 512
#define FINE_HEIGHT 2048

/* The seeded stars go on from where the catalogue thins out. */
#define SEED 1916
#define BRIGHTEST_SEEDED 7.5
#define FAINTEST_SEEDED 10.25
#define COUNT_GROWTH 2.3      /* for each magnitude */
#define FIELD_DENSITY 12500.0 /* a steradian, where there is no glow */
#define DENSITY_PER_GLOW 5.5e6
#define BRIGHTEST_GLOW 0.06 /* that stars crowd in proportion to */

#define CLUSTERS 160
/* Beyond a wormhole the bright stars are seeded too. */
#define FAR_BRIGHT_STARS 14000
#define FAR_BRIGHTEST (-3.8)

/* From J2000 to galactic axes (the Hipparcos catalogue, volume 1, equation 1.5.11). */
static const double to_galactic[3][3] = {{-0.0548755604, -0.8734370902, -0.4838350155},
                                         {0.4941094279, -0.4448296300, 0.7469822445},
                                         {-0.8676661490, -0.1980763734, 0.4559837762}};

static GeoCatalogStar in_galactic_frame(GeoCatalogStar star) {
  const double phi = star.right_ascension * DEGREE, latitude = star.declination * DEGREE;
  double n[3];
  for (int i = 0; i < 3; i++)
    n[i] = cos(latitude) * (to_galactic[i][0] * cos(phi) + to_galactic[i][1] * sin(phi)) +
           to_galactic[i][2] * sin(latitude);
  star.right_ascension = (float)(atan2(n[1], n[0]) / DEGREE + 180);
  star.declination = (float)(atan2(n[2], hypot(n[0], n[1])) / DEGREE);
  return star;
}

static void paint_row(gpointer painting, int row) {
  geo_cpu_kernels(GEO_SIMD_AUTO)->paint_galaxy(painting, row);
}

static void paint(GeoPainting *painting, int rows) {
  GeoWorkers *workers = geo_workers_new(0);
  geo_workers_run(workers, rows, paint_row, painting);
  geo_workers_free(workers);
}

static GArray *no_memory(GError **error) {
  GEO_SET_ERROR(error, GEO_ERROR_MEMORY, "There is no memory for the built-in sky");
  return NULL;
}

/* Gives their memory. */
static float *paint_layers(GeoPainting *painting) {
  const GeoLightImage layer = geo_light_image(2 * COARSE_HEIGHT, COARSE_HEIGHT);
  const gsize floats = 3 * (gsize)layer.plane_pitch;
  float *memory = g_try_new0(float, 3 * floats + GEO_IMAGE_SLACK);
  if (!memory)
    return NULL;
  painting->stars = painting->gas = painting->dust = layer;
  painting->stars.values = memory, painting->gas.values = memory + floats;
  painting->dust.values = memory + 2 * floats;
  paint(painting, COARSE_HEIGHT);
  return memory;
}

static gboolean paint_picture(GeoPainting *painting, int height, GeoSkyImage *image) {
  *image = (GeoSkyImage){2 * height, height, g_try_new(float, 6 * (gsize)height * height)};
  painting->picture = image;
  if (image->rgb)
    paint(painting, height);
  return image->rgb != NULL;
}

/* SplitMix64, in [0, 1). GRand is too slow to seed for every texel. */
static double next_fraction(guint64 *state) {
  guint64 x = *state += 0xd1342543de82ef95u;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return (double)((x ^ x >> 31) >> 11) * 0x1p-53;
}

/* Each magnitude has `growth` times as many stars as the one before. */
static float next_magnitude(guint64 *state, float brightest, float faintest, float growth) {
  const float most = powf(growth, faintest - brightest);
  return brightest + logf(1 + (most - 1) * (float)next_fraction(state)) / logf(growth);
}

/* Most are blue-white, and the rest are cool giants. */
static float next_colour_index(guint64 *state) {
  const double fraction = next_fraction(state);
  return (float)(fraction < 0.7 ? 1.2 * fraction - 0.3 : 0.54 + 3 * (fraction - 0.7));
}

/* Stars crowd where the glow is bright, so dust hides them too. Each texel draws from its own seed, so that a
 * processor which rounds the glow differently can change one star but not move the others. */
static void scatter_faint_stars(const GeoSkyImage *glow, guint64 seed, GArray *stars) {
  const double side = M_PI / glow->height;
  for (int row = 0; row < glow->height; row++) {
    const double solid_angle = side * (cos(row * side) - cos((row + 1) * side));
    for (int column = 0; column < glow->width; column++) {
      const gsize texel = (gsize)row * glow->width + column;
      guint64 state = (texel + seed) * 0x9e3779b97f4a7c15u;
      const double density = FIELD_DENSITY + DENSITY_PER_GLOW * MIN(glow->rgb[3 * texel + 1], BRIGHTEST_GLOW);
      for (int count = (int)(solid_angle * density + next_fraction(&state)); count > 0; count--) {
        GeoCatalogStar star;
        star.right_ascension = (float)(360 * (1 - (column + next_fraction(&state)) / glow->width));
        star.declination = (float)(90 - 180 * (row + next_fraction(&state)) / glow->height);
        star.magnitude = next_magnitude(&state, BRIGHTEST_SEEDED, FAINTEST_SEEDED, COUNT_GROWTH);
        star.colour_index = next_colour_index(&state);
        g_array_append_val(stars, star);
      }
    }
  }
}

/* Anywhere within this sine of the equator. */
static GeoCatalogStar next_place(guint64 *state, double reach) {
  GeoCatalogStar star = {(float)(360 * next_fraction(state))};
  star.declination = (float)(asin(reach * (2 * next_fraction(state) - 1)) / DEGREE);
  return star;
}

/* Young blue clusters near the plane, and now and then an old, crowded one anywhere. */
static void scatter_clusters(guint64 state, GArray *stars) {
  for (int i = 0; i < CLUSTERS; i++) {
    const gboolean old = i % 8 == 0;
    const GeoCatalogStar middle = next_place(&state, old ? 0.9 : 0.5 * next_fraction(&state));
    const double size = next_fraction(&state), core = old ? 0.08 + 0.1 * size : 0.1 + 0.4 * size * size;
    for (int count = (int)((old ? 500 : 60) * (0.4 + size)); count > 0; count--) {
      /* Plummer's profile, on the sky. */
      const double within = 0.97 * next_fraction(&state), away = core * sqrt(within / (1 - within));
      const double angle = 2 * M_PI * next_fraction(&state);
      GeoCatalogStar star = middle;
      star.right_ascension += (float)(away * cos(angle) / cos(middle.declination * DEGREE));
      star.declination += (float)(away * sin(angle));
      star.magnitude = next_magnitude(&state, old ? 8.0f : 5.5f, FAINTEST_SEEDED, 1.7f);
      star.colour_index = (float)(0.5 * next_fraction(&state) + (old ? 0.6 : -0.35));
      g_array_append_val(stars, star);
    }
  }
}

static void scatter_bright_stars(guint64 state, GArray *stars) {
  for (int i = 0; i < FAR_BRIGHT_STARS; i++) {
    GeoCatalogStar star = next_place(&state, 1);
    star.magnitude = next_magnitude(&state, FAR_BRIGHTEST, BRIGHTEST_SEEDED, 2.0f);
    star.colour_index = 1.3f * next_colour_index(&state);
    g_array_append_val(stars, star);
  }
}

GArray *geo_galaxy_make(const GArray *bright_stars, gboolean fine, GeoSkyImage *glow, GError **error) {
  GeoPainting painting = {bright_stars ? GEO_MILKY_WAY : GEO_FAR_GALAXY};
  g_autofree float *layers = paint_layers(&painting);
  if (!layers || !paint_picture(&painting, COARSE_HEIGHT, glow))
    return no_memory(error);
  const guint64 seed = SEED + ((guint64)painting.galaxy << 32);
  g_autoptr(GArray) stars = g_array_new(FALSE, FALSE, sizeof(GeoCatalogStar));
  for (guint i = 0; bright_stars && i < bright_stars->len; i++) {
    const GeoCatalogStar star = in_galactic_frame(g_array_index(bright_stars, GeoCatalogStar, i));
    g_array_append_val(stars, star);
  }
  if (!bright_stars)
    scatter_bright_stars(~seed, stars);
  scatter_clusters(seed, stars);
  scatter_faint_stars(glow, seed, stars);
  if (fine) {
    g_free(glow->rgb);
    if (!paint_picture(&painting, FINE_HEIGHT, glow))
      return no_memory(error);
  }
  return g_steal_pointer(&stars);
}
