/* A table in the back end's memory that is made on the host, and made again only when what it depends on
 * changes. */
#pragma once

#include "kernels/device/buffer.h"

#define GEO_TABLE_KEY_BYTES 512

typedef struct {
  const char *purpose; /* completes "memory for ..." */
  gsize size;
  gsize key_size; /* Keys are compared as bytes, so a struct that serves as one has no padding. */
  void (*fill)(const void *key, void *table);
} GeoTableType;

typedef struct {
  guint earlier_tables; /* how many to keep beside the newest, for frames that wait to share a launch */
  GeoDeviceBuffer buffer;
  guint8 *newest; /* NULL until there is one */
  guint8 key[GEO_TABLE_KEY_BYTES];
} GeoTableCache;

/* NULL after a failure. Raising earlier_tables loses them all at the next call. */
const void *geo_table_get(GeoTableCache *cache, GeoBackend *backend, const GeoTableType *type,
                          const void *key);
void geo_table_cache_clear(GeoTableCache *cache, GeoBackend *backend);
