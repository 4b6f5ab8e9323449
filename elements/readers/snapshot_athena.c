/* Athena++'s .athdf files of primitives, in spherical Kerr-Schild coordinates (White, Stone & Gammie 2016).
 * They record neither the spin nor the adiabatic index. */
#include "elements/readers/mesh_blocks.h"

#define MOST_DATASETS 64

/* One variable: an index along the first axis of a dataset. */
typedef struct {
  const char *dataset;
  gsize index;
} Place;

static gboolean recognises(GeoHdf5 *file) {
  return geo_hdf5_has(file, "@RootGridSize");
}

static void read_mesh(GeoHdf5 *file, GeoMeshBlocks *mesh) {
  int root[3];
  mesh->count = geo_hdf5_count(file, "@NumMeshBlocks");
  geo_hdf5_counts(file, "@MeshBlockSize", mesh->size, 3);
  geo_hdf5_counts(file, "@RootGridSize", root, 3);
  geo_mesh_blocks_read(mesh, file, root, "LogicalLocations");
}

static void read_header(GeoHdf5 *file, GeoSnapshotData *data) {
  g_autofree char *coordinates = geo_hdf5_text(file, "@Coordinates");
  if (!g_str_equal(coordinates, "kerr-schild"))
    GEO_HDF5_REFUSE(file, "its coordinates are '%.40s', but only Athena++'s kerr-schild can be read",
                    coordinates);
  g_auto(GeoMeshBlocks) mesh = {0};
  read_mesh(file, &mesh);
  double phi[3]; /* from, to, and each cell's width over the one before */
  geo_hdf5_numbers(file, "@RootGridX3", phi, 3);
  if (phi[2] != 1)
    GEO_HDF5_REFUSE(file, "its cells are not of equal width in phi");
  data->grid = (GeoGrid){GEO_GRID_TABULATED,
                         {mesh.cells[0], mesh.cells[1], mesh.cells[2]},
                         {[2] = phi[0]},
                         {[2] = (phi[1] - phi[0]) / MAX(mesh.cells[2], 1)}};
  data->time = geo_hdf5_number(file, "@Time");
}

/* Each block divides its cells evenly, and finer blocks have the last word. */
static void read_centres(GeoHdf5 *file, const GeoMeshBlocks *mesh, int axis, const char *name,
                         double *centres) {
  const gsize size = mesh->size[axis];
  geo_hdf5_expect(file, name, (GeoHdf5Shape){2, {mesh->count, size + 1}});
  g_autofree double *all_faces = geo_hdf5_allocate(file, mesh->count * (size + 1), sizeof(double));
  geo_hdf5_numbers(file, name, all_faces, mesh->count * (size + 1));
  for (int level = 0; level <= mesh->finest && geo_hdf5_is_sound(file); level++)
    for (int block = 0; block < mesh->count; block++) {
      const gsize scale = geo_mesh_block_scale(mesh, block, axis);
      for (gsize i = 0; mesh->levels[block] == level && i < size * scale; i++) {
        const double *faces = all_faces + block * (size + 1) + i / scale;
        centres[geo_mesh_block_start(mesh, block, axis) + i] =
            faces[0] + (faces[1] - faces[0]) * ((double)(i % scale) + 0.5) / (double)scale;
      }
    }
}

static void find_variables(GeoHdf5 *file, const GeoMeshBlocks *mesh, GStrv datasets,
                           Place places[GEO_PRIMITIVES]) {
  static const char *const wanted[GEO_PRIMITIVES] = {"rho",  "press", "vel1", "vel2",
                                                     "vel3", "Bcc1",  "Bcc2", "Bcc3"};
  g_auto(GStrv) names = geo_hdf5_texts(file, "@VariableNames");
  const guint count = MIN(g_strv_length(datasets), MOST_DATASETS);
  int sizes[MOST_DATASETS];
  geo_hdf5_counts(file, "@NumVariables", sizes, count);
  GStrv name = names;
  for (guint d = 0; d < count; d++) {
    geo_hdf5_expect(file, datasets[d],
                    (GeoHdf5Shape){5, {sizes[d], mesh->count, mesh->size[2], mesh->size[1], mesh->size[0]}});
    for (int index = 0; index < sizes[d] && *name; index++, name++)
      for (int p = 0; p < GEO_PRIMITIVES; p++)
        if (g_str_equal(*name, wanted[p]))
          places[p] = (Place){datasets[d], index};
  }
  for (int p = 0; p < GEO_PRIMITIVES; p++)
    if (!places[p].dataset)
      GEO_HDF5_REFUSE(file, "the variable %s is missing: Athena++ writes it with variable = prim", wanted[p]);
}

static void read_cells(GeoHdf5 *file, GeoSnapshotData *data) {
  g_auto(GeoMeshBlocks) mesh = {0};
  g_auto(GStrv) datasets = geo_hdf5_texts(file, "@DatasetNames");
  GeoGrid *grid = &data->grid;
  Place places[GEO_PRIMITIVES] = {0};
  read_mesh(file, &mesh);
  find_variables(file, &mesh, datasets, places);
  read_centres(file, &mesh, 0, "x1f", grid->radii);
  read_centres(file, &mesh, 1, "x2f", grid->thetas);
  for (gsize i = 1; i < (gsize)grid->cells[0]; i++)
    memcpy(grid->thetas + i * grid->cells[1], grid->thetas, grid->cells[1] * sizeof(double));

  const gsize stored = (gsize)mesh.size[0] * mesh.size[1] * mesh.size[2];
  g_autofree float *numbers = geo_hdf5_allocate(file, stored, GEO_PRIMITIVES * sizeof(float));
  for (int block = 0; numbers && block < mesh.count && geo_hdf5_is_sound(file); block++) {
    GeoBlockVariable variables[GEO_PRIMITIVES];
    for (int p = 0; p < GEO_PRIMITIVES; p++) {
      geo_hdf5_slice(file, places[p].dataset, (gsize[]){places[p].index, block}, 2, numbers + p * stored);
      variables[p] = (GeoBlockVariable){numbers + p * stored, 1};
    }
    for (gsize i = 0; i < stored; i++)
      numbers[GEO_UU * stored + i] /= (float)(data->adiabatic_index - 1);
    geo_mesh_block_lay(&mesh, block, variables, data);
  }
}

static gboolean is_other_output(GeoHdf5 *file) {
  g_auto(GStrv) names = geo_hdf5_texts(file, "@VariableNames");
  return !g_strv_contains((const char *const *)names, "press");
}

const GeoSnapshotFormat geo_athena_format = {recognises, read_header, read_cells, is_other_output};
