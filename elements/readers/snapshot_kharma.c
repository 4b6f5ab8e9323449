/* KHARMA's .phdf files (Prather 2024): Parthenon's blocks, with the run's input file for a header. */
#include "elements/readers/mesh_blocks.h"

#include <math.h>

#define INPUT "Input@File"
#define MOST_GHOSTS 16

static gboolean recognises(GeoHdf5 *file) {
  return geo_hdf5_has(file, "Info@NumMeshBlocks");
}

/* From the lines "<block>" and "key = value # comment" of the input file. */
static char *input_text(GeoHdf5 *file, const char *block, const char *key) {
  g_autofree char *input = geo_hdf5_text(file, INPUT), *heading = g_strdup_printf("<%s>", block);
  g_auto(GStrv) lines = g_strsplit(input, "\n", -1);
  const char *found = NULL;
  gboolean is_in_block = FALSE;
  for (GStrv line = lines; *line; line++) {
    (*line)[strcspn(*line, "#")] = '\0';
    char *equals = strchr(g_strstrip(*line), '=');
    if (**line == '<')
      is_in_block = g_str_equal(*line, heading);
    if (!equals || !is_in_block)
      continue;
    *equals = '\0';
    if (g_str_equal(g_strchomp(*line), key))
      found = g_strchug(equals + 1);
  }
  if (!found)
    GEO_HDF5_REFUSE(file, "its input file lacks %s in %s", key, heading);
  return g_strdup(found ? found : "");
}

static double input_number(GeoHdf5 *file, const char *block, const char *key) {
  g_autofree char *text = input_text(file, block, key);
  char *end;
  const double number = g_ascii_strtod(text, &end);
  if (end != text && !*end && isfinite(number))
    return number;
  GEO_HDF5_REFUSE(file, "its input file has %s = '%.40s', which is no number", key, text);
  return 0;
}

static double mesh_number(GeoHdf5 *file, const char *before, int axis, const char *after) {
  g_autofree char *key = g_strdup_printf("%s%d%s", before, axis + 1, after);
  return input_number(file, "parthenon/mesh", key);
}

#define IS_ONE_OF(text, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, text)

static gboolean is_exponential(GeoHdf5 *file) {
  g_autofree char *transform = input_text(file, "coordinates", "transform");
  return IS_ONE_OF(transform, "eks", "exp", "exponential");
}

static void read_coordinates(GeoHdf5 *file, GeoGrid *grid) {
  g_autofree char *base = input_text(file, "coordinates", "base"),
                  *transform = input_text(file, "coordinates", "transform");
  grid->kind = IS_ONE_OF(transform, "fmks", "funky") ? GEO_GRID_FMKS : GEO_GRID_MKS;
  if (!IS_ONE_OF(base, "spherical_ks", "ks") ||
      !(grid->kind == GEO_GRID_FMKS || IS_ONE_OF(transform, "mks", "modified") || is_exponential(file)))
    GEO_HDF5_REFUSE(
        file,
        "its coordinates are '%.40s' with the transform '%.40s', but only spherical_ks with fmks, "
        "mks or eks can be read",
        base, transform);
  grid->hslope = is_exponential(file) ? 1 : input_number(file, "coordinates", "hslope");
  if (grid->kind != GEO_GRID_FMKS)
    return;
  grid->mks_smooth = input_number(file, "coordinates", "mks_smooth");
  grid->poly_xt = input_number(file, "coordinates", "poly_xt");
  grid->poly_alpha = input_number(file, "coordinates", "poly_alpha");
}

static void read_mesh(GeoHdf5 *file, GeoMeshBlocks *mesh) {
  const gboolean has_ghosts =
      geo_hdf5_has(file, "Info@IncludesGhost") && geo_hdf5_count(file, "Info@IncludesGhost");
  const int ghosts = has_ghosts ? geo_hdf5_count(file, "Info@NGhost") : 0;
  int root[3];
  mesh->count = geo_hdf5_count(file, "Info@NumMeshBlocks");
  geo_hdf5_counts(file, "Info@MeshBlockSize", mesh->size, 3);
  for (int axis = 0; axis < 3; axis++) {
    const double cells = mesh_number(file, "nx", axis, "");
    root[axis] = (int)CLAMP(cells, 0, G_MAXINT);
    mesh->ghosts[axis] = root[axis] > 1 ? MIN(ghosts, MOST_GHOSTS) : 0;
    mesh->size[axis] -= 2 * mesh->ghosts[axis];
  }
  geo_mesh_blocks_read(mesh, file, root,
                       geo_hdf5_has(file, "LogicalLocations") ? "LogicalLocations" : "Blocks/loc.lx123");
}

static void read_header(GeoHdf5 *file, GeoSnapshotData *data) {
  g_auto(GeoMeshBlocks) mesh = {0};
  GeoGrid *grid = &data->grid;
  read_coordinates(file, grid);
  read_mesh(file, &mesh);
  for (int axis = 0; axis < 3; axis++) {
    grid->cells[axis] = mesh.cells[axis];
    grid->start[axis] = mesh_number(file, "x", axis, "min");
    grid->step[axis] = (mesh_number(file, "x", axis, "max") - grid->start[axis]) / MAX(mesh.cells[axis], 1);
  }
  data->time = geo_hdf5_number(file, "Info@Time");
  data->spin = input_number(file, "coordinates", "a");
  data->adiabatic_index = input_number(file, "GRMHD", "gamma");
}

/* Parthenon has put a variable's components before the cells, after them, and for a scalar nowhere. */
static gboolean has_components_last(GeoHdf5 *file, const GeoMeshBlocks *mesh, const char *name,
                                    gsize components) {
  const gsize blocks = mesh->count, n1 = geo_mesh_block_stored(mesh, 0), n2 = geo_mesh_block_stored(mesh, 1),
              n3 = geo_mesh_block_stored(mesh, 2);
  const GeoHdf5Shape found = geo_hdf5_shape(file, name);
  const gboolean is_last = found.rank == 5 && found.sizes[4] == components && n1 != components;
  geo_hdf5_expect(file, name,
                  is_last                             ? (GeoHdf5Shape){5, {blocks, n3, n2, n1, components}}
                  : found.rank == 5 || components > 1 ? (GeoHdf5Shape){5, {blocks, components, n3, n2, n1}}
                                                      : (GeoHdf5Shape){4, {blocks, n3, n2, n1}});
  return is_last;
}

static void read_cells(GeoHdf5 *file, GeoSnapshotData *data) {
  static const struct {
    const char *name;
    gsize first, components;
  } fields[] = {
      {"prims.rho", GEO_RHO, 1}, {"prims.u", GEO_UU, 1}, {"prims.uvec", GEO_U1, 3}, {"prims.B", GEO_B1, 3}};
  g_auto(GeoMeshBlocks) mesh = {0};
  read_mesh(file, &mesh);
  const gsize stored =
      geo_mesh_block_stored(&mesh, 0) * geo_mesh_block_stored(&mesh, 1) * geo_mesh_block_stored(&mesh, 2);
  g_autofree float *numbers = geo_hdf5_allocate(file, stored, GEO_PRIMITIVES * sizeof(float));
  GeoBlockVariable variables[GEO_PRIMITIVES];
  for (gsize f = 0; numbers && f < G_N_ELEMENTS(fields); f++) {
    const gboolean is_last = has_components_last(file, &mesh, fields[f].name, fields[f].components);
    for (gsize c = 0; c < fields[f].components; c++)
      variables[fields[f].first + c] =
          (GeoBlockVariable){numbers + fields[f].first * stored + c * (is_last ? 1 : stored),
                             is_last ? fields[f].components : 1};
  }
  for (int block = 0; numbers && block < mesh.count && geo_hdf5_is_sound(file); block++) {
    for (gsize f = 0; f < G_N_ELEMENTS(fields); f++)
      geo_hdf5_slice(file, fields[f].name, &(gsize){block}, 1, numbers + fields[f].first * stored);
    geo_mesh_block_lay(&mesh, block, variables, data);
  }
  if (is_exponential(file))
    geo_snapshot_rescale_x2(data);
}

const GeoSnapshotFormat geo_kharma_format = {recognises, read_header, read_cells};
