/* Turns a frame into the deflated scanlines of a PNG or OpenEXR file, with the same bytes on the host and on
 * a GPU. Rows are grouped in strips that do not refer to one another, and strips are deflated a batch at a
 * time. */
#pragma once

#include "kernels/api/planes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A strip is cut into segments of at most this size, and each becomes one block of RFC 1951. */
#define GEO_SEGMENT_BYTES 33024
/* No block is longer than its segment by more than this. */
#define GEO_STORED_HEAD 5
#define GEO_MOST_STRIP_BYTES (1 << 30)
/* What a zlib stream (RFC 1950) has before and after its blocks. */
#define GEO_ZLIB_HEAD 2
#define GEO_ZLIB_TAIL 4

/* A PNG file is one zlib stream. In OpenEXR each strip is a stream, or else is stored plain. */
typedef enum { GEO_SCANLINES_PNG, GEO_SCANLINES_EXR_ZIP, GEO_SCANLINES_EXR_PLAIN } GeoScanlineFormat;

/* Pixels of four little-endian samples, of which the file takes `channels`. */
typedef struct {
  ptrdiff_t top_row, stride; /* in bytes */
  int channels, sample_bytes;
} GeoPngSource;

typedef struct {
  size_t planes[3]; /* in bytes; only the first, unless the channel mixes three by these weights */
  float weights[3];
  bool mixes, is_half;
} GeoExrChannel;

typedef struct {
  GeoExrChannel channels[GEO_LIGHT_PLANES]; /* in the file's order */
  int channel_count;
} GeoExrSource;

typedef struct {
  GeoScanlineFormat format;
  const uint8_t *frame; /* from which the source's places are counted */
  int width, height;
  int row_bytes; /* before they are deflated */
  int strip_rows;
  union {
    GeoPngSource png;
    GeoExrSource exr;
  };
} GeoScanlines;

/* The terms of Adler-32 for a run of bytes, in a form that can be joined. All zero for no bytes. */
typedef struct {
  uint32_t length, sum, weighted_sum;
} GeoAdler;

typedef struct {
  uint32_t first_word, size; /* the size is in bytes, and 0 for a segment that a short strip lacks */
  GeoAdler adler;
} GeoDeflateBlock;

/* The kernels' argument. Its pointers are all into the host's memory, or all into the device's. */
typedef struct {
  GeoScanlines lines;
  int first_strip, strips, rows;
  int strip_segments; /* of a whole strip */
  size_t most_words;
  /* The results */
  GeoDeflateBlock *blocks; /* strip_segments for each strip */
  uint32_t *words;         /* the blocks' bytes, in any order */
  uint8_t *plain;          /* OpenEXR's rows without compression */
  /* Scratch */
  uint8_t *filtered;
  uint16_t *distances;
  uint32_t *words_used;
} GeoDeflateBatch;

int geo_scanlines_strips(const GeoScanlines *lines);
int geo_scanlines_strip_segments(const GeoScanlines *lines);
/* Before it is deflated. */
int geo_scanlines_strip_bytes(const GeoScanlines *lines, int strip);

/* How much memory a batch needs. */
size_t geo_deflate_batch_size(const GeoScanlines *lines, int strips);
/* `memory` is aligned to 8 bytes, and may be the device's. */
GeoDeflateBatch geo_deflate_batch(const GeoScanlines *lines, int first_strip, int strips, uint8_t *memory);
/* On this thread. */
void geo_deflate_batch_run(const GeoDeflateBatch *batch);
/* Whether a strip, counted from the batch's first, is to be taken from `plain` and not from its blocks. */
bool geo_deflate_batch_is_plain(const GeoDeflateBatch *batch, int strip);

/* On a GPU, geo_pack_rows has a block of threads for each row, and so has geo_predict_rows, which is for
 * GEO_SCANLINES_EXR_ZIP. Unless the format is plain, geo_deflate_segments then has strip_segments by strips.
 */
#define GEO_FILTER_THREADS 256
#define GEO_DEFLATE_THREADS 128
extern const unsigned long long geo_fatbin_deflate[];

GeoAdler geo_adler_join(GeoAdler first, GeoAdler second);
uint32_t geo_adler_checksum(GeoAdler adler);
