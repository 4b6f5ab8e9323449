#include "elements/trace/simulation.h"

#include "kernels/api/error.h"

#include <math.h>
#include <unistd.h>

enum { IGNORED = 1 << 0, ENDED = 1 << 1, ASSUMED = 1 << 2 };

#define WARN_ONCE(cache, progress, kind, ...)                                                                \
  G_STMT_START {                                                                                             \
    if (!((cache)->warnings_given & (kind)))                                                                 \
      GST_ELEMENT_WARNING((progress)->element, LIBRARY, SETTINGS, (__VA_ARGS__), (NULL));                    \
    (cache)->warnings_given |= (kind);                                                                       \
  }                                                                                                          \
  G_STMT_END

void geo_simulation_cache_clear(GeoSimulationCache *cache) {
  g_clear_pointer(&cache->film, geo_snapshot_film_free);
  g_clear_pointer(&cache->location, g_free);
  cache->warnings_given = 0;
}

static void keep(GeoSimulationCache *cache, const GeoTraceSettings *settings) {
  if (g_strcmp0(cache->location, settings->simulation_location) == 0)
    return;
  geo_simulation_cache_clear(cache);
  /* The renderer makes a copy of its own of each snapshot. */
  const guint64 most_bytes = settings->simulation_memory > 0
                                 ? (guint64)settings->simulation_memory << 20
                                 : (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 3;
  cache->location = g_strdup(settings->simulation_location);
  cache->film = geo_snapshot_film_new(cache->location, most_bytes, settings->adiabatic_index);
}

gboolean geo_simulation_cache_choose(GeoSimulationCache *cache, const GeoTraceSettings *settings,
                                     const GeoProgress *progress, GeoScene *scene, GError **error) {
  if (!geo_disk_has(scene->look->disk, GEO_MATTER_SIMULATED)) {
    if (settings->simulation_location)
      WARN_ONCE(cache, progress, IGNORED, "simulation-location has no effect without disk=grmhd");
    return TRUE;
  }
  if (!settings->simulation_location)
    return GEO_FAIL(error, GEO_ERROR_SETTINGS,
                    "disk=grmhd needs simulation-location: a snapshot, or a folder of them");
  keep(cache, settings);
  double earliest, latest;
  geo_scene_gas_times(scene->camera, scene->look, &earliest, &latest);
  if (!geo_snapshot_film_get(cache->film, earliest, latest, &progress->control.interrupted,
                             &scene->simulation, error)) {
    g_prefix_error(error, "simulation-location: ");
    return FALSE;
  }
  const double length = geo_snapshot_film_length(cache->film);
  if (length > 0 && earliest > length)
    WARN_ONCE(cache, progress, ENDED,
              "The last snapshot is at scene time %s M, and the gas stands still after it",
              GEO_NUMBER_TEXT(length));
  if (isnan(geo_snapshot_data(scene->simulation.snapshots[0])->spin))
    WARN_ONCE(cache, progress, ASSUMED,
              "The snapshots record neither the spin nor the adiabatic index, so the camera's spin and "
              "adiabatic-index=%s are taken on trust",
              GEO_NUMBER_TEXT(settings->adiabatic_index));
  return TRUE;
}
