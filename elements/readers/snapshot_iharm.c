/* The layout of iharm3d's dumps, to which other codes' snapshots are often converted (Wong et al. 2022). */
#include "elements/readers/snapshot_formats.h"

#define MOST_PRIMITIVES 256

static gboolean recognises(GeoHdf5 *file) {
  return geo_hdf5_has(file, "prims") || geo_hdf5_has(file, "header/n1");
}

void geo_iharm_read_common_header(GeoHdf5 *file, GeoSnapshotData *data) {
  for (int axis = 0; axis < 3; axis++) {
    char name[32];
#define NAME(stem) (g_snprintf(name, sizeof name, stem "%d", axis + 1), name)
    data->grid.cells[axis] = geo_hdf5_count(file, NAME("header/n"));
    data->grid.start[axis] = geo_hdf5_number(file, NAME("header/geom/startx"));
    data->grid.step[axis] = geo_hdf5_number(file, NAME("header/geom/dx"));
#undef NAME
  }
  data->time = geo_hdf5_number(file, "t");
  data->adiabatic_index = geo_hdf5_number(file, "header/gam");
}

static double parameter(GeoHdf5 *file, const char *group, const char *name) {
  g_autofree char *path = g_strdup_printf("header/geom/%s/%s", group, name);
  return geo_hdf5_number(file, path);
}

static void read_header(GeoHdf5 *file, GeoSnapshotData *data) {
  GeoGrid *grid = &data->grid;
  geo_iharm_read_common_header(file, data);
  g_autofree char *metric = geo_hdf5_text(file, "header/metric"), *lower = g_ascii_strdown(metric, -1);
  const char *group = lower;
  grid->kind = GEO_GRID_MKS;
  /* iharm3d calls FMKS by both names. */
  if (g_str_equal(group, "fmks") || g_str_equal(group, "mmks")) {
    group = geo_hdf5_has(file, "header/geom/fmks") ? "fmks" : "mmks";
    grid->kind = GEO_GRID_FMKS;
    grid->mks_smooth = parameter(file, group, "mks_smooth");
    grid->poly_xt = parameter(file, group, "poly_xt");
    grid->poly_alpha = parameter(file, group, "poly_alpha");
  } else if (!g_str_equal(group, "mks") && !g_str_equal(group, "eks")) {
    GEO_HDF5_REFUSE(file, "its header/metric is '%.40s', but only MKS, FMKS (or MMKS) and EKS can be read",
                    metric);
  }
  if (geo_hdf5_has(file, "header/has_derefine_poles"))
    GEO_HDF5_REFUSE(file, "it has header/has_derefine_poles, which leaves its coordinates undefined");
  grid->hslope = g_str_equal(group, "eks") ? 1 : parameter(file, group, "hslope");
  data->spin = parameter(file, group, "a");
}

/* Where each of a cell's numbers is. Files that do not name them have them first, in this order. */
static void find_primitives(GeoHdf5 *file, gsize count, gsize places[GEO_PRIMITIVES]) {
  static const char *const wanted[GEO_PRIMITIVES] = {"RHO", "UU", "U1", "U2", "U3", "B1", "B2", "B3"};
  g_auto(GStrv) names =
      geo_hdf5_has(file, "header/prim_names") ? geo_hdf5_texts(file, "header/prim_names") : NULL;
  for (gsize p = 0; p < GEO_PRIMITIVES; p++) {
    places[p] = p;
    if (!names || g_strv_length(names) != count)
      continue;
    for (places[p] = 0; places[p] < count && g_ascii_strcasecmp(names[places[p]], wanted[p]) != 0;)
      places[p]++;
    if (places[p] == count)
      GEO_HDF5_REFUSE(file, "header/prim_names lacks %s", wanted[p]);
  }
}

static void read_cells(GeoHdf5 *file, GeoSnapshotData *data) {
  const int *cells = data->grid.cells;
  const gsize count = CLAMP(geo_hdf5_shape(file, "prims").sizes[3], GEO_PRIMITIVES, MOST_PRIMITIVES),
              shell_cells = (gsize)cells[1] * cells[2];
  geo_hdf5_expect(file, "prims", (GeoHdf5Shape){4, {cells[0], cells[1], cells[2], count}});
  gsize places[GEO_PRIMITIVES];
  find_primitives(file, count, places);
  g_autofree float *shell = geo_hdf5_allocate(file, shell_cells * count, sizeof(float));
  for (gsize i = 0; i < (gsize)cells[0] && geo_hdf5_is_sound(file); i++) {
    geo_hdf5_slice(file, "prims", &i, 1, shell);
    float *to = geo_snapshot_cell(data, i, 0, 0);
    for (gsize cell = 0; cell < shell_cells; cell++)
      for (int p = 0; p < GEO_PRIMITIVES; p++)
        *to++ = shell[cell * count + places[p]];
  }
  g_autofree char *metric = geo_hdf5_text(file, "header/metric");
  if (g_ascii_strcasecmp(metric, "eks") == 0)
    geo_snapshot_rescale_x2(data);
}

const GeoSnapshotFormat geo_iharm_format = {recognises, read_header, read_cells};
