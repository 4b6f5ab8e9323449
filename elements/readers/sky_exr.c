/* OpenEXR has two C interfaces. The RGBA one reads every compression and subsampled chroma, but only as
 * halves, and only the first part's unnamed layer. The core one reads any layer and keeps floats whole, but
 * in early 3.1 lacks DWA and misreads B44, both made for halves. */
#include "elements/readers/primaries.h"
#include "elements/readers/sky_colour.h"
#include "elements/readers/sky_exr_layer.h"

#include <ImfCRgbaFile.h>
#include <string.h>

typedef struct {
  exr_context_t context;
  GeoExrLayer layer;
  exr_attr_box2i_t window;
  exr_storage_t storage;
  exr_compression_t compression;
  gboolean needs_core;
} Reader;

static gboolean fail_damaged(const char *cause, GError **error) {
  return GEO_FAIL(error, GEO_ERROR_FORMAT, "the OpenEXR file is truncated or damaged (%s)", cause);
}

static gboolean fail_for_compression(const char *compression, GError **error) {
  return GEO_FAIL(
      error, GEO_ERROR_FORMAT,
      "this system's OpenEXR reads %s only in the plain R, G and B of a file's first part: save it "
      "without layers, or with ZIP or PIZ compression",
      compression);
}

/* 0, 1 or 2, or -1 for a channel that is not shown. */
static int colour_of(const Reader *reader, const char *channel) {
  for (int colour = 0; colour < 3; colour++)
    if (reader->layer.channels[colour] && strcmp(channel, reader->layer.channels[colour]->name.str) == 0)
      return colour;
  return -1;
}

/* Whether the RGBA interface would find the layer. */
static gboolean is_rgba(const GeoExrLayer *layer) {
  static const char *const names[] = {"R", "G", "B", "Y", "RY", "BY", NULL};
  for (int colour = 0; colour < 3; colour++) {
    const exr_attr_chlist_entry_t *channel = layer->channels[colour];
    const gboolean is_chroma = layer->model == GEO_EXR_LUMINANCE_CHROMA && colour != 1;
    if (channel && (!g_strv_contains(names, channel->name.str) || (is_chroma && channel->x_sampling != 2)))
      return FALSE;
  }
  return layer->part == 0;
}

static gboolean choose_interface(Reader *reader, const exr_attr_chlist_t *channels, GError **error) {
  gboolean is_subsampled = FALSE, has_floats = FALSE;
  for (const exr_attr_chlist_entry_t *channel = channels->entries;
       channel < channels->entries + channels->num_channels; channel++) {
    is_subsampled |= channel->x_sampling != 1 || channel->y_sampling != 1;
    has_floats |= colour_of(reader, channel->name.str) >= 0 && channel->pixel_type != EXR_PIXEL_HALF;
  }
  const gboolean is_b44 = reader->compression == EXR_COMPRESSION_B44 ||
                          reader->compression == EXR_COMPRESSION_B44A,
                 is_dwa = reader->compression == EXR_COMPRESSION_DWAA ||
                          reader->compression == EXR_COMPRESSION_DWAB;
  reader->needs_core = !is_rgba(&reader->layer) || (has_floats && !is_subsampled && !is_b44 && !is_dwa);
  if (reader->needs_core && is_subsampled)
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "the OpenEXR file has subsampled channels in a layer or a later part: save it as RGB");
  return !(reader->needs_core && is_b44) || fail_for_compression("B44", error);
}

static gboolean read_header(Reader *reader, GeoSkyFile *file, GError **error) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = geo_exr_stay_silent;
  exr_result_t result = exr_start_read(&reader->context, file->path, &options);
  if (result)
    return fail_damaged(exr_get_default_error_message(result), error);
  if (!geo_exr_choose_layer(file, reader->context, &reader->layer, error))
    return FALSE;
  file->has_alpha = reader->layer.alpha != NULL;
  const int part = reader->layer.part;
  const exr_attr_chlist_t *channels = NULL;
  if ((result = exr_get_data_window(reader->context, part, &reader->window)) ||
      (result = exr_get_storage(reader->context, part, &reader->storage)) ||
      (result = exr_get_compression(reader->context, part, &reader->compression)) ||
      (result = exr_get_channels(reader->context, part, &channels)))
    return fail_damaged(exr_get_default_error_message(result), error);
  exr_envmap_t envmap = EXR_ENVMAP_LATLONG;
  if (!file->is_flat && exr_attr_get_envmap(reader->context, part, "envmap", &envmap) == EXR_ERR_SUCCESS)
    file->layout = envmap == EXR_ENVMAP_CUBE ? GEO_SKY_LAYOUT_EXR_CUBE : GEO_SKY_LAYOUT_EQUIRECTANGULAR;
  return choose_interface(reader, channels, error);
}

static exr_result_t decode_chunk(const Reader *reader, const exr_chunk_info_t *chunk, int x, int y,
                                 GeoSkyImage *image) {
  if (chunk->width > image->width - x || chunk->height > image->height - y)
    return EXR_ERR_CORRUPT_CHUNK;
  const int part = reader->layer.part;
  exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
  exr_result_t result = exr_decoding_initialize(reader->context, part, chunk, &decoder);
  for (int i = 0; !result && i < decoder.channel_count; i++) {
    exr_coding_channel_info_t *channel = &decoder.channels[i];
    const int colour = colour_of(reader, channel->channel_name);
    channel->decode_to_ptr = colour < 0 ? NULL : (uint8_t *)(geo_sky_row(image, y) + 3L * x + colour);
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = 3 * sizeof(float);
    channel->user_line_stride = channel->user_pixel_stride * image->width;
  }
  if (!result && !(result = exr_decoding_choose_default_routines(reader->context, part, &decoder)))
    result = exr_decoding_run(reader->context, part, &decoder);
  exr_decoding_destroy(reader->context, &decoder);
  return result;
}

static gboolean read_floats(const Reader *reader, GeoSkyImage *image, GError **error) {
  const int part = reader->layer.part;
  const gboolean is_tiled = reader->storage == EXR_STORAGE_TILED;
  int32_t across = image->width, down = 1;
  exr_result_t result = is_tiled ? exr_get_tile_sizes(reader->context, part, 0, 0, &across, &down)
                                 : exr_get_scanlines_per_chunk(reader->context, part, &down);
  for (int y = 0; !result && y < image->height; y += down)
    for (int x = 0; !result && x < image->width; x += across) {
      exr_chunk_info_t chunk;
      result = is_tiled
                   ? exr_read_tile_chunk_info(reader->context, part, x / across, y / down, 0, 0, &chunk)
                   : exr_read_scanline_chunk_info(reader->context, part, reader->window.min.y + y, &chunk);
      if (!result)
        result = decode_chunk(reader, &chunk, x, y, image);
    }
  if (result == EXR_ERR_OUT_OF_MEMORY)
    return geo_sky_fail_for_memory(image->width, image->height, error);
  if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED && reader->compression >= EXR_COMPRESSION_DWAA)
    return fail_for_compression("DWA", error);
  return !result || fail_damaged(exr_get_default_error_message(result), error);
}

static gboolean read_halves(const Reader *reader, const char *path, GeoSkyImage *image, GError **error) {
  g_autofree ImfRgba *halves = g_new(ImfRgba, image->width);
  ImfInputFile *file = ImfOpenInputFile(path);
  gboolean read = file && ImfInputSetFrameBuffer(file, halves - reader->window.min.x, 1, 0);
  for (int y = 0; read && y < image->height; y++) {
    read = ImfInputReadPixels(file, reader->window.min.y + y, reader->window.min.y + y);
    float *pixel = geo_sky_row(image, y);
    for (int x = 0; read && x < image->width; x++, pixel += 3) {
      pixel[0] = ImfHalfToFloat(halves[x].r);
      pixel[1] = ImfHalfToFloat(halves[x].g);
      pixel[2] = ImfHalfToFloat(halves[x].b);
    }
  }
  if (!read)
    fail_damaged(ImfErrorMessage(), error);
  if (file)
    ImfCloseInputFile(file);
  return read;
}

/* FALSE if the file names none. */
static gboolean find_primaries(const Reader *reader, exr_attr_chromaticities_t *primaries) {
  /* The Color Interop Forum's names, which newer programs write in place of chromaticities. */
  static const struct {
    const char *name;
    exr_attr_chromaticities_t primaries;
  } spaces[] = {
      {"lin_ap0_scene", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}},
      {"lin_ap1_scene", {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}},
      {"lin_p3d65_scene", {0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.3127f, 0.329f}},
      {"lin_rec2020_scene", {0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}},
  };
  if (reader->layer.model == GEO_EXR_XYZ) {
    *primaries = geo_xyz_primaries;
    return TRUE;
  }
  const int parts[] = {reader->layer.part, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    if (exr_attr_get_chromaticities(reader->context, parts[i], "chromaticities", primaries) ==
        EXR_ERR_SUCCESS)
      return TRUE;
    const char *name = NULL;
    exr_attr_get_string(reader->context, parts[i], "colorInteropID", NULL, &name);
    for (gsize space = 0; space < G_N_ELEMENTS(spaces); space++)
      if (g_strcmp0(name, spaces[space].name) == 0) {
        *primaries = spaces[space].primaries;
        return TRUE;
      }
  }
  return FALSE;
}

/* The channels are R/Y - 1, Y and B/Y - 1. */
static void rgb_from_chroma(GeoSkyImage *image, const exr_attr_chromaticities_t *primaries) {
  const GeoMatrix3 xyz = geo_xyz_from_rgb(primaries);
  for (float *pixel = image->rgb; pixel < geo_sky_row(image, image->height); pixel += 3) {
    pixel[0] = (pixel[0] + 1) * pixel[1];
    pixel[2] = (pixel[2] + 1) * pixel[1];
    pixel[1] = (float)((pixel[1] - xyz.at[1][0] * pixel[0] - xyz.at[1][2] * pixel[2]) / xyz.at[1][1]);
  }
}

static gboolean convert_to_light(const Reader *reader, GeoSkyImage *image, GError **error) {
  const GeoExrModel model = reader->layer.model;
  exr_attr_chromaticities_t primaries = geo_bt709_primaries;
  const gboolean has_primaries = model != GEO_EXR_GREY && find_primaries(reader, &primaries);
  if (reader->needs_core && model == GEO_EXR_LUMINANCE_CHROMA)
    rgb_from_chroma(image, &primaries);
  for (float *pixel = image->rgb; pixel < geo_sky_row(image, image->height); pixel += 3)
    for (int colour = 0; colour < 3; colour++)
      pixel[colour] = geo_sky_valid_light(pixel[model == GEO_EXR_GREY ? 1 : colour]);
  return !has_primaries || geo_convert_to_bt709(image, &primaries) ||
         GEO_FAIL(error, GEO_ERROR_FORMAT, "the OpenEXR file's chromaticities describe no colour space");
}

static gboolean allocate_window(const GeoSkyFile *file, exr_attr_box2i_t window, GeoSkyImage *image,
                                GError **error) {
  const gint64 width = (gint64)window.max.x - window.min.x + 1,
               height = (gint64)window.max.y - window.min.y + 1;
  return geo_sky_check_size(file, width, height, error) && geo_sky_allocate(image, width, height, error);
}

static gboolean contains(exr_attr_box2i_t outer, exr_attr_box2i_t inner) {
  return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.max.x >= inner.max.x &&
         outer.max.y >= inner.max.y;
}

/* Compositors leave out black borders, and renderers add overscan. Either way the display window is the whole
 * sky. A file that calls itself an environment map fills its data window. */
static gboolean fit_to_display(const Reader *reader, const GeoSkyFile *file, GeoSkyImage *image,
                               GError **error) {
  const exr_attr_box2i_t data = reader->window;
  exr_attr_box2i_t display;
  if (file->layout != GEO_SKY_LAYOUT_UNSTATED ||
      exr_get_display_window(reader->context, reader->layer.part, &display) != EXR_ERR_SUCCESS ||
      contains(data, display) == contains(display, data) ||
      !(file->is_flat || geo_sky_is_near_two_to_one((gint64)display.max.x - display.min.x + 1,
                                                    (gint64)display.max.y - display.min.y + 1)))
    return TRUE;
  GeoSkyImage whole;
  if (!allocate_window(file, display, &whole, error))
    return FALSE;
  const exr_attr_box2i_t shared = contains(data, display) ? display : data;
  for (gint64 y = shared.min.y; y <= shared.max.y; y++)
    memcpy(geo_sky_row(&whole, y - display.min.y) + 3L * (shared.min.x - display.min.x),
           geo_sky_row(image, y - data.min.y) + 3L * (shared.min.x - data.min.x),
           3 * sizeof(float) * (shared.max.x - shared.min.x + 1));
  geo_sky_replace(image, whole);
  return TRUE;
}

gboolean geo_sky_decode_exr(GeoSkyFile *file, GeoSkyImage *image, GError **error) {
  Reader reader = {0};
  const gboolean decoded =
      read_header(&reader, file, error) && allocate_window(file, reader.window, image, error) &&
      (reader.needs_core ? read_floats(&reader, image, error)
                         : read_halves(&reader, file->path, image, error)) &&
      convert_to_light(&reader, image, error) && fit_to_display(&reader, file, image, error);
  exr_finish(&reader.context);
  return decoded;
}
