/* Opens the simulation that the settings name, and keeps it while they stay the same. */
#pragma once

#include "elements/readers/snapshot_film.h"
#include "elements/settings/trace.h"
#include "elements/trace/progress.h"
#include "kernels/api/scene.h"

typedef struct {
  GeoSnapshotFilm *film;
  char *location;
  guint warnings_given;
} GeoSimulationCache;

/* Gives a scene of disk=grmhd its snapshots, which last until the next call. `progress` can interrupt the
 * wait, and its element posts the warnings. */
gboolean geo_simulation_cache_choose(GeoSimulationCache *cache, const GeoTraceSettings *settings,
                                     const GeoProgress *progress, GeoScene *scene, GError **error);
void geo_simulation_cache_clear(GeoSimulationCache *cache);
