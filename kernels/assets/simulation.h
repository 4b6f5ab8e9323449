/* A simulation's grid and the cells of some of its snapshots, in the back end's memory. They stay there until
 * a frame needs others, which then take their places. */
#pragma once

#include "kernels/api/scene.h"
#include "kernels/device/buffer.h"

/* All that the cells depend on but for their snapshot. It has no padding. */
typedef struct {
  guint64 grid_hash;
  double rings, spin, r_low, r_high;
} GeoCellRecipe;

typedef struct {
  guint64 serial; /* of the snapshot, or 0 */
  GeoDeviceBuffer cells;
} GeoLoadedSnapshot;

typedef struct {
  GeoCellRecipe recipe;
  GeoDeviceBuffer chart, centres, primitives, instants;
  GeoLoadedSnapshot *loaded; /* the first `count` are those in `instants`, in order */
  int count, capacity;
} GeoLoadedSimulation;

/* The snapshots that a frame reads, and what is made of them. */
typedef struct {
  GeoSnapshot *const *snapshots;
  int count;
  GeoCellRecipe recipe;
  GeoSampledGrid grid;
} GeoSimulationView;

/* Refuses snapshots that do not suit the scene or each other. */
gboolean geo_simulation_view(const GeoScene *scene, GeoSimulationView *view, GError **error);
gboolean geo_simulation_is_loaded(const GeoLoadedSimulation *loaded, const GeoSimulationView *view);
/* Overwrites what earlier frames read, so they must have been launched. */
void geo_simulation_load(GeoLoadedSimulation *loaded, GeoBackend *backend, const GeoSimulationView *view);
/* Gives the plasma its grid, bounds and time, for a view that is loaded. `time` is the scene's. */
void geo_simulation_plan(const GeoLoadedSimulation *loaded, const GeoScene *scene,
                         const GeoSimulationView *view, double time, GeoPlasma *plasma);
void geo_simulation_clear(GeoLoadedSimulation *loaded, GeoBackend *backend);
