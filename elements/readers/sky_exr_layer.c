#include "elements/readers/sky_exr_layer.h"

#include <string.h>

/* A layer has the first of these whose channels it has, in either case. */
static const struct {
  GeoExrModel model;
  const char *names[3];
} models[] = {
    {GEO_EXR_RGB, {"R", "G", "B"}},    {GEO_EXR_RGB, {"red", "green", "blue"}},
    {GEO_EXR_XYZ, {"X", "Y", "Z"}},    {GEO_EXR_LUMINANCE_CHROMA, {"RY", "Y", "BY"}},
    {GEO_EXR_GREY, {NULL, "Y", NULL}},
};

/* What Blender, Nuke, Houdini, Arnold and others call the finished picture. */
static const char *const beauty_names[] = {"combined", "rgba",   "rgb",   "beauty",     "c",
                                           "color",    "colour", "image", "finalimage", NULL};

/* The best is first. */
typedef enum { RANK_PLAIN, RANK_BEAUTY, RANK_UNNAMED, RANK_COLOUR, RANK_GREY, RANK_NONE } Rank;

static gboolean is_beauty(const char *name) {
  g_autofree char *lower = g_ascii_strdown(name, -1);
  g_auto(GStrv) words = g_strsplit(lower, ".", -1);
  for (char **word = words; *word; word++)
    if (g_strv_contains(beauty_names, *word))
      return TRUE;
  return FALSE;
}

static const exr_attr_chlist_entry_t *find_channel(const exr_attr_chlist_t *channels, const char *prefix,
                                                   const char *name) {
  for (int i = 0; i < channels->num_channels; i++) {
    const char *whole = channels->entries[i].name.str;
    if (g_str_has_prefix(whole, prefix) && g_ascii_strcasecmp(whole + strlen(prefix), name) == 0)
      return &channels->entries[i];
  }
  return NULL;
}

static gboolean find_model(const exr_attr_chlist_t *channels, const char *prefix, GeoExrLayer *layer) {
  for (gsize m = 0; m < G_N_ELEMENTS(models); m++) {
    gboolean is_whole = TRUE;
    for (int i = 0; i < 3; i++) {
      layer->channels[i] = models[m].names[i] ? find_channel(channels, prefix, models[m].names[i]) : NULL;
      is_whole &= layer->channels[i] || !models[m].names[i];
    }
    layer->model = models[m].model;
    if (is_whole)
      return TRUE;
  }
  return FALSE;
}

/* `prefix` is the layer's name with its last dot, and `part_name` is NULL in a file of one part. */
static Rank rank_layer(const exr_attr_chlist_t *channels, const char *prefix, const char *part_name,
                       GeoExrLayer *layer) {
  if (!find_model(channels, prefix, layer))
    return RANK_NONE;
  if (!*prefix && !part_name)
    return RANK_PLAIN;
  const char *name = *prefix ? prefix : part_name;
  if (is_beauty(name))
    return RANK_BEAUTY;
  if (layer->model == GEO_EXR_RGB || layer->model == GEO_EXR_LUMINANCE_CHROMA)
    return *prefix ? RANK_COLOUR : RANK_UNNAMED;
  return find_channel(channels, prefix, "X") ? RANK_NONE : RANK_GREY; /* normals and other vectors */
}

static gboolean is_flat(exr_const_context_t context, int part) {
  exr_storage_t storage = EXR_STORAGE_LAST_TYPE;
  return exr_get_storage(context, part, &storage) == EXR_ERR_SUCCESS &&
         (storage == EXR_STORAGE_SCANLINE || storage == EXR_STORAGE_TILED);
}

typedef struct {
  GeoExrLayer layer;
  Rank rank;
  const char *part_name;
  int pictures, equals; /* how many there are, and how many of that rank */
} Choice;

static void consider_part(exr_const_context_t context, int part, const char *part_name, Choice *best) {
  const exr_attr_chlist_t *channels = NULL;
  if (exr_get_channels(context, part, &channels) != EXR_ERR_SUCCESS)
    return;
  for (const exr_attr_chlist_entry_t *channel = channels->entries;
       channel < channels->entries + channels->num_channels; channel++) {
    const char *name = channel->name.str, *dot = strrchr(name, '.');
    g_autofree char *prefix = g_strndup(name, dot ? dot + 1 - name : 0);
    GeoExrLayer layer = {part};
    const Rank rank = rank_layer(channels, prefix, part_name, &layer);
    if (rank == RANK_NONE || layer.channels[1] != channel) /* each layer counts once */
      continue;
    layer.alpha = find_channel(channels, prefix, "A");
    if (rank < best->rank)
      *best = (Choice){layer, rank, part_name, best->pictures};
    best->pictures++;
    best->equals += rank == best->rank;
  }
}

gboolean geo_exr_choose_layer(const GeoSkyFile *file, exr_const_context_t context, GeoExrLayer *layer,
                              GError **error) {
  Choice best = {.rank = RANK_NONE};
  gboolean has_flat_part = FALSE;
  int parts = 0;
  exr_get_count(context, &parts);
  for (int part = 0; part < parts; part++) {
    const char *part_name = NULL;
    if (parts > 1 && exr_get_name(context, part, &part_name) != EXR_ERR_SUCCESS)
      part_name = "";
    if (is_flat(context, part)) {
      has_flat_part = TRUE;
      consider_part(context, part, part_name, &best);
    }
  }
  if (!has_flat_part)
    return GEO_FAIL(error, GEO_ERROR_FORMAT, "it is a deep OpenEXR file: flatten it");
  if (best.rank == RANK_NONE)
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "the OpenEXR file has neither R, G and B channels nor Y, in any layer");
  if ((best.rank <= RANK_BEAUTY ? best.equals : best.pictures) > 1)
    geo_sky_warn(file, "it holds %d pictures, and the sky is the one with the channel \"%s\"%s%s",
                 best.pictures, best.layer.channels[1]->name.str, best.part_name ? " in the part " : "",
                 best.part_name ? best.part_name : "");
  *layer =
      file->reads_alpha ? (GeoExrLayer){best.layer.part, GEO_EXR_GREY, {NULL, best.layer.alpha}} : best.layer;
  return TRUE;
}
