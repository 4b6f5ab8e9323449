#include "elements/readers/mesh_blocks.h"

#define MOST_LEVELS 20

gsize geo_mesh_block_stored(const GeoMeshBlocks *mesh, int axis) {
  return mesh->size[axis] + 2 * (gsize)mesh->ghosts[axis];
}

/* An axis of one cell is never refined. */
int geo_mesh_block_scale(const GeoMeshBlocks *mesh, int block, int axis) {
  return mesh->cells[axis] == 1 ? 1 : 1 << (mesh->finest - mesh->levels[block]);
}

/* In blocks of the finest level. */
static gsize block_place(const GeoMeshBlocks *mesh, int block, int axis) {
  return (gsize)mesh->places[3 * (gsize)block + axis] * geo_mesh_block_scale(mesh, block, axis);
}

gsize geo_mesh_block_start(const GeoMeshBlocks *mesh, int block, int axis) {
  return block_place(mesh, block, axis) * mesh->size[axis];
}

static gboolean covers_grid_once(const GeoMeshBlocks *mesh, GeoHdf5 *file) {
  gsize across[3], filled = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (mesh->size[axis] < 1 || mesh->cells[axis] % mesh->size[axis] != 0)
      return FALSE;
    across[axis] = mesh->cells[axis] / mesh->size[axis];
  }
  g_autofree guint8 *taken = geo_hdf5_allocate(file, across[0] * across[1] * across[2], 1);
  for (int block = 0; taken && block < mesh->count; block++) {
    gsize from[3], to[3];
    for (int axis = 0; axis < 3; axis++) {
      from[axis] = block_place(mesh, block, axis);
      to[axis] = from[axis] + geo_mesh_block_scale(mesh, block, axis);
      if (to[axis] > across[axis])
        return FALSE;
    }
    for (gsize i = from[0]; i < to[0]; i++)
      for (gsize j = from[1]; j < to[1]; j++)
        for (gsize k = from[2]; k < to[2]; k++, filled++)
          if (taken[(i * across[1] + j) * across[2] + k]++)
            return FALSE;
  }
  return filled == across[0] * across[1] * across[2];
}

void geo_mesh_blocks_read(GeoMeshBlocks *mesh, GeoHdf5 *file, const int root[3], const char *places) {
  geo_hdf5_expect(file, places, (GeoHdf5Shape){2, {mesh->count, 3}});
  mesh->levels = geo_hdf5_allocate(file, mesh->count, sizeof(int));
  mesh->places = geo_hdf5_allocate(file, mesh->count, 3 * sizeof(int));
  geo_hdf5_counts(file, places, mesh->places, 3 * (gsize)mesh->count);
  if (geo_hdf5_has(file, "Levels"))
    geo_hdf5_counts(file, "Levels", mesh->levels, mesh->count);
  for (int block = 0; geo_hdf5_is_sound(file) && block < mesh->count; block++)
    mesh->finest = MAX(mesh->finest, mesh->levels[block]);
  if (mesh->finest > MOST_LEVELS)
    GEO_HDF5_REFUSE(file, "it has %d levels of refinement, and the limit is %d", mesh->finest, MOST_LEVELS);
  if (!geo_hdf5_is_sound(file))
    return;
  for (int axis = 0; axis < 3; axis++)
    mesh->cells[axis] = root[axis] == 1 ? 1 : (int)MIN((gint64)root[axis] << mesh->finest, G_MAXINT);
  if (geo_grid_check_size(mesh->cells, geo_hdf5_error(file)) && !covers_grid_once(mesh, file))
    GEO_HDF5_REFUSE(file,
                    "its %d blocks of %dx%dx%d cells do not cover its grid of %dx%dx%d once. Slices and sums "
                    "cannot be read",
                    mesh->count, mesh->size[0], mesh->size[1], mesh->size[2], mesh->cells[0], mesh->cells[1],
                    mesh->cells[2]);
}

void geo_mesh_blocks_clear(GeoMeshBlocks *mesh) {
  g_clear_pointer(&mesh->levels, g_free);
  g_clear_pointer(&mesh->places, g_free);
}

void geo_mesh_block_lay(const GeoMeshBlocks *mesh, int block,
                        const GeoBlockVariable variables[GEO_PRIMITIVES], GeoSnapshotData *data) {
  gsize start[3], span[3], shift[3];
  for (int axis = 0; axis < 3; axis++) {
    shift[axis] = __builtin_ctz(geo_mesh_block_scale(mesh, block, axis));
    start[axis] = geo_mesh_block_start(mesh, block, axis),
    span[axis] = (gsize)mesh->size[axis] << shift[axis];
  }
  const gsize row = geo_mesh_block_stored(mesh, 0), plane = row * geo_mesh_block_stored(mesh, 1);
  /* In this order both sides of the transposition stay in the cache. */
  for (gsize j = 0; j < span[1]; j++)
    for (gsize i = 0; i < span[0]; i++) {
      const gsize first = ((j >> shift[1]) + mesh->ghosts[1]) * row + (i >> shift[0]) + mesh->ghosts[0];
      float *to = geo_snapshot_cell(data, start[0] + i, start[1] + j, start[2]);
      for (gsize k = 0; k < span[2]; k++)
        for (int p = 0; p < GEO_PRIMITIVES; p++)
          *to++ =
              variables[p].first[(first + ((k >> shift[2]) + mesh->ghosts[2]) * plane) * variables[p].step];
    }
}
