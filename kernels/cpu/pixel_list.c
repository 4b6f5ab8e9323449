#include "kernels/cpu/pixel_list.h"

#include "kernels/cpu/cancellable.h"

typedef struct {
  GeoTileList pixels;
  int starts[GEO_LEVELS]; /* in the frame's list */
} ListedTile;

typedef struct {
  const GeoCpuKernels *kernels;
  const GeoFrame *frame;
  ListedTile *tiles;
  uint32_t *entries;
} Listing;

static void list_tile(gpointer data, int number) {
  const Listing *listing = data;
  listing->kernels->list_tile(listing->frame, number, &listing->tiles[number].pixels);
}

static void copy_tile_list(gpointer data, int number) {
  const Listing *listing = data;
  const ListedTile *tile = &listing->tiles[number];
  const uint16_t *place = tile->pixels.places;
  for (int level = 1; level < GEO_LEVELS; level++)
    for (int i = 0; i < tile->pixels.counts[level]; i++, place++)
      listing->entries[tile->starts[level] + i] =
          tile->pixels.corner + (*place / GEO_CPU_TILE_WIDTH << 16 | *place % GEO_CPU_TILE_WIDTH);
}

GeoPixelList geo_cpu_list_pixels(GeoBackend *backend, GeoWorkers *workers, const GeoCpuKernels *kernels,
                                 GeoDeviceBuffer *memory, const GeoFrame *frame) {
  const int count = geo_cpu_tiles(frame);
  const gsize size = count * sizeof(ListedTile) + (gsize)frame->width * frame->height * sizeof(uint32_t);
  ListedTile *tiles = geo_device_buffer_reserve(backend, memory, size, "antialiasing");
  if (!tiles)
    return (GeoPixelList){0};
  Listing listing = {kernels, frame, tiles, (uint32_t *)(tiles + count)};
  if (!geo_run_cancellable(backend, workers, count, list_tile, &listing))
    return (GeoPixelList){0};
  GeoPixelList list = {listing.entries};
  for (int level = 1, listed = 0; level < GEO_LEVELS; level++) {
    list.first[level] = listed;
    for (ListedTile *tile = tiles; tile < tiles + count; tile++)
      tile->starts[level] = listed, listed += tile->pixels.counts[level];
    list.count[level] = listed - list.first[level];
  }
  return geo_run_cancellable(backend, workers, count, copy_tile_list, &listing) ? list : (GeoPixelList){0};
}

int geo_cpu_listed_groups(const GeoPixelList *list) {
  int groups = 0;
  for (int level = 1; level < GEO_LEVELS; level++)
    groups += geo_cpu_groups(list->count[level]);
  return groups;
}
