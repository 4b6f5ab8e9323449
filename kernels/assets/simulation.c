#include "kernels/assets/simulation.h"

#include "kernels/api/error.h"
#include "kernels/assets/snapshot.h"
#include "kernels/plan/grid.h"

#include <math.h>
#include <string.h>

/* Files keep the spin in single precision, or in a few digits of text. */
#define SPIN_TOLERANCE 1e-5
/* What making a cell costs, in rays. */
#define CELL_COST (1.0 / 4)

static gboolean check_snapshot(const GeoScene *scene, const GeoSimulationView *view, int index,
                               GError **error) {
  const GeoSnapshot *snapshot = view->snapshots[index], *first = view->snapshots[0];
  if (fabs(snapshot->data.spin - scene->camera->spin) > SPIN_TOLERANCE)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "%s was simulated with spin=%s, but the camera has spin=%s",
                    snapshot->name, GEO_NUMBER_TEXT(snapshot->data.spin),
                    GEO_NUMBER_TEXT(scene->camera->spin));
  if (!geo_snapshots_share_grid(first, snapshot))
    return GEO_FAIL(error, GEO_ERROR_FORMAT,
                    "%s and %s have different grids, so they are not of one simulation", first->name,
                    snapshot->name);
  const double inner = geo_grid_radius(&snapshot->data.grid, -0.5);
  if (scene->look->simulation_outer <= inner)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "simulation-outer=%s leaves out all of %s, which begins at %s M",
                    GEO_NUMBER_TEXT(scene->look->simulation_outer), snapshot->name, GEO_NUMBER_TEXT(inner));
  return TRUE;
}

gboolean geo_simulation_view(const GeoScene *scene, GeoSimulationView *view, GError **error) {
  const GeoSimulation *simulation = &scene->simulation;
  if (simulation->count == 0)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS, "disk=%s needs simulation-location",
                    geo_disk_nick(scene->look->disk));
  /* Snapshots that the frame does not need must not change it. */
  double earliest, latest;
  geo_scene_gas_times(scene->camera, scene->look, &earliest, &latest);
  GeoSnapshot *const *first = simulation->snapshots, *const *last = first + simulation->count - 1;
  while (first < last && first[1]->data.time <= earliest + simulation->time_origin)
    first++;
  while (last > first && last[-1]->data.time >= latest + simulation->time_origin)
    last--;
  *view = (GeoSimulationView){first, (int)(last - first) + 1};
  for (int i = 0; i < view->count; i++)
    if (!check_snapshot(scene, view, i, error))
      return FALSE;
  view->grid = geo_grid_plan(&first[0]->data.grid, scene->look->simulation_outer);
  view->recipe = (GeoCellRecipe){first[0]->grid_hash, view->grid.rings, scene->camera->spin,
                                 scene->look->r_low, scene->look->r_high};
  return TRUE;
}

static gboolean same_recipe(const GeoCellRecipe *one, const GeoCellRecipe *other) {
  return memcmp(one, other, sizeof *one) == 0; // NOLINT(bugprone-suspicious-memory-comparison,cert-*)
}

gboolean geo_simulation_is_loaded(const GeoLoadedSimulation *loaded, const GeoSimulationView *view) {
  gboolean same = loaded->count == view->count && same_recipe(&loaded->recipe, &view->recipe);
  for (int i = 0; same && i < view->count; i++)
    same = loaded->loaded[i].serial == view->snapshots[i]->serial;
  return same;
}

static void upload(GeoBackend *backend, GeoDeviceBuffer *buffer, const void *from, gsize size,
                   const char *purpose) {
  if (geo_device_buffer_reserve(backend, buffer, size, purpose))
    backend->upload(backend, buffer->memory, from, size);
}

static void load_grid(GeoLoadedSimulation *loaded, GeoBackend *backend, const GeoSimulationView *view) {
  const GeoSampledGrid *plan = &view->grid;
  const gsize place = GEO_PLACE_FLOATS * sizeof(float), chart = place * plan->radii * plan->angles;
  g_autofree float *places = g_try_malloc(chart);
  if (!places) {
    if (!backend->error)
      GEO_SET_ERROR(&backend->error, GEO_ERROR_MEMORY, "Out of memory for a simulation's grid");
    return;
  }
  geo_grid_chart(&view->snapshots[0]->data.grid, plan, places);
  upload(backend, &loaded->chart, places, chart, "a simulation's grid");
  geo_grid_centres(&view->snapshots[0]->data.grid, plan, places);
  upload(backend, &loaded->centres, places, place * plan->rings * plan->rows, "a simulation's grid");
}

static void make_cells(GeoLoadedSimulation *loaded, GeoBackend *backend, const GeoSimulationView *view,
                       int index) {
  const GeoSnapshotData *data = &view->snapshots[index]->data;
  const GeoSampledGrid *grid = &view->grid;
  const int in_a_ring = (grid->rows + 2) * (grid->columns + 1);
  const double columns_per_radian = (double)grid->periods_per_radian * grid->columns;
  GeoCellPass pass = {
      .primitives = data->primitives,
      .centres = loaded->centres.memory,
      .cells =
          geo_device_buffer_reserve(backend, &loaded->loaded[index].cells,
                                    sizeof(float) * GEO_CELL_FLOATS * grid->rings * in_a_ring, "a snapshot"),
      .rows = grid->rows,
      .columns = grid->columns,
      .half_turn = (int)(lround(M_PI * columns_per_radian) % grid->columns),
      .along_radius = data->grid.kind == GEO_GRID_TABULATED,
      .spin = (float)view->recipe.spin,
      .adiabatic_index = (float)data->adiabatic_index,
      .r_low = (float)view->recipe.r_low,
      .r_high = (float)view->recipe.r_high,
  };
  if (!backend->shares_host_memory) {
    upload(backend, &loaded->primitives, data->primitives,
           sizeof(float) * GEO_PRIMITIVES * grid->rings * grid->rows * grid->columns, "a snapshot");
    pass.primitives = loaded->primitives.memory;
  }
  if (!backend->error)
    backend->launch(backend, &(GeoLaunch){geo_kernel_find(GEO_STAGE_CELLS, NULL), .detail = &pass,
                                          sizeof pass, in_a_ring, grid->rings, CELL_COST});
  /* An interruption may have left them half made. */
  loaded->loaded[index].serial = backend->error || backend->cancelled ? 0 : view->snapshots[index]->serial;
}

/* Moves the cells that are there already to their snapshots' places. */
static void arrange(GeoLoadedSimulation *loaded, const GeoSimulationView *view) {
  if (view->count > loaded->capacity) {
    loaded->loaded = g_renew(GeoLoadedSnapshot, loaded->loaded, view->count);
    memset(loaded->loaded + loaded->capacity, 0, (view->count - loaded->capacity) * sizeof *loaded->loaded);
    loaded->capacity = view->count;
  }
  for (int i = 0; i < view->count; i++)
    for (int j = 0; j < loaded->capacity; j++)
      if (loaded->loaded[j].serial == view->snapshots[i]->serial) {
        const GeoLoadedSnapshot other = loaded->loaded[i];
        loaded->loaded[i] = loaded->loaded[j], loaded->loaded[j] = other;
      }
  loaded->count = view->count;
}

void geo_simulation_load(GeoLoadedSimulation *loaded, GeoBackend *backend, const GeoSimulationView *view) {
  if (loaded->recipe.grid_hash != view->recipe.grid_hash || loaded->recipe.rings != view->recipe.rings)
    load_grid(loaded, backend, view);
  for (int i = 0; i < loaded->capacity && !same_recipe(&loaded->recipe, &view->recipe); i++)
    loaded->loaded[i].serial = 0;
  loaded->recipe = view->recipe;
  arrange(loaded, view);
  g_autofree GeoGridInstant *instants = g_new0(GeoGridInstant, view->count);
  for (int i = 0; i < view->count; i++) {
    if (loaded->loaded[i].serial != view->snapshots[i]->serial)
      make_cells(loaded, backend, view, i);
    instants[i].cells = loaded->loaded[i].cells.memory;
    instants[i].time = (float)(view->snapshots[i]->data.time - view->snapshots[0]->data.time);
  }
  upload(backend, &loaded->instants, instants, view->count * sizeof *instants, "a simulation's times");
}

void geo_simulation_plan(const GeoLoadedSimulation *loaded, const GeoScene *scene,
                         const GeoSimulationView *view, double time, GeoPlasma *plasma) {
  const GeoSnapshotData *first = &view->snapshots[0]->data;
  const double span = view->snapshots[view->count - 1]->data.time - first->time;
  const double origin = scene->simulation.time_origin - first->time;
  double earliest, latest;
  geo_scene_gas_times(scene->camera, scene->look, &earliest, &latest);
  GeoSampledGrid *grid = &plasma->grid;
  *grid = view->grid;
  grid->chart = loaded->chart.memory, grid->instants = loaded->instants.memory;
  grid->instant_count = view->count;
  grid->instants_per_time = (float)((view->count - 1) / fmax(span, 1e-20));
  grid->earliest_time = (float)CLAMP(earliest + origin, 0, span);
  grid->latest_time = (float)CLAMP(latest + origin, 0, span);
  grid->sigma_cut = (float)scene->look->sigma_cut;
  plasma->time = (float)(time + origin);
  plasma->inner = (float)geo_grid_radius(&first->grid, -0.5);
  plasma->outer = (float)fmin(plasma->outer, geo_grid_radius(&first->grid, first->grid.cells[0] - 0.5));
}

void geo_simulation_clear(GeoLoadedSimulation *loaded, GeoBackend *backend) {
  geo_device_buffer_clear(backend, &loaded->chart);
  geo_device_buffer_clear(backend, &loaded->centres);
  geo_device_buffer_clear(backend, &loaded->primitives);
  geo_device_buffer_clear(backend, &loaded->instants);
  for (int i = 0; i < loaded->capacity; i++)
    geo_device_buffer_clear(backend, &loaded->loaded[i].cells);
  g_free(loaded->loaded);
  *loaded = (GeoLoadedSimulation){0};
}
