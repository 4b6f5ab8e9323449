/* How the host and the kernels divide a frame. */
#pragma once

#include <stdint.h>

/* A block of threads for the stages that trace rays. Each warp takes 8x4 pixels of it. */
#define GEO_RAY_BLOCK_WIDTH 16
#define GEO_RAY_BLOCK_HEIGHT 8
/* For developing, where a warp takes 16x2 pixels and so reads whole lines of cache. */
#define GEO_DEVELOP_BLOCK_WIDTH 32
#define GEO_DEVELOP_BLOCK_HEIGHT 4
#define GEO_BLOCK_THREADS 128

/* Pixels are counted and listed by square tiles, a block to each. */
#define GEO_LIST_TILE 32
#define GEO_LIST_THREADS 256
#define GEO_SCAN_THREADS 1024

/* Refining blocks stay until the list is empty or time is up, so these many must fit at once. */
#define GEO_REFINE_BLOCKS_PER_MULTIPROCESSOR(far) ((far) ? 4 : 3)
/* In a turn, a warp takes pixels of one level, and 2^GEO_TEAM_BITS of its quads share each. */
#define GEO_QUADS_PER_WARP 8
#define GEO_TEAM_BITS(level, may_share) (!(may_share) ? 0 : (level) > 2 ? 3 : 2 * (level)-2)
#define GEO_LIST_TURNS(pixels, team_bits)                                                                    \
  ((((pixels) << (team_bits)) + GEO_QUADS_PER_WARP - 1) / GEO_QUADS_PER_WARP)

/* The pixels to refine, the costliest level first. */
typedef struct {
  uint32_t *starts;  /* for each level above 0 and each tile, a count and then a start; then the total */
  uint32_t *taken;   /* how many warps' worth of the list have been handed out */
  uint32_t *levels;  /* of each listing thread's pixels, a byte each */
  uint32_t *entries; /* row << 16 | column */
  int tiles;
  uint32_t nanoseconds; /* after which a warp takes no more turns */
} GeoWorkList;
