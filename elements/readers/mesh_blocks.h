/* The meshes of Athena++ and Parthenon: blocks of equal shape, each at a level of refinement. They are laid
 * on one grid at the finest level, where a coarser cell fills all the cells that it covers. */
#pragma once

#include "elements/readers/snapshot_formats.h"

typedef struct {
  int count;
  int size[3], ghosts[3]; /* a block's own cells along x1, x2 and x3, and those stored on each side of them */
  int cells[3];           /* of the whole grid */
  int finest;
  int *levels, *places; /* a level for each block, and its three indices among the blocks of that level */
} GeoMeshBlocks;

/* Where a block's stored cells have one primitive: in the order x3, x2, x1, `step` floats apart. */
typedef struct {
  const float *first;
  gsize step;
} GeoBlockVariable;

/* For a mesh with its count, size and ghosts. `root` is its cells at level 0, and `places` names a dataset.
 * Fails unless the blocks cover the grid once. */
void geo_mesh_blocks_read(GeoMeshBlocks *mesh, GeoHdf5 *file, const int root[3], const char *places);
void geo_mesh_blocks_clear(GeoMeshBlocks *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GeoMeshBlocks, geo_mesh_blocks_clear)

/* With the ghosts. */
gsize geo_mesh_block_stored(const GeoMeshBlocks *mesh, int axis);
/* How many of the grid's cells lie along one of this block's. */
int geo_mesh_block_scale(const GeoMeshBlocks *mesh, int block, int axis);
/* The grid's index of the block's first cell. */
gsize geo_mesh_block_start(const GeoMeshBlocks *mesh, int block, int axis);
void geo_mesh_block_lay(const GeoMeshBlocks *mesh, int block,
                        const GeoBlockVariable variables[GEO_PRIMITIVES], GeoSnapshotData *data);
