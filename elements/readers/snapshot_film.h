/* A snapshot, or a folder of them. A thread of its own reads those that a frame needs, and then those that
 * the next frame is likely to. No others are kept. */
#pragma once

#include "kernels/api/snapshot.h"

typedef struct GeoSnapshotFilm GeoSnapshotFilm;

/* It holds no more than `most_bytes`. `adiabatic_index` is for files that record none. */
GeoSnapshotFilm *geo_snapshot_film_new(const char *location, guint64 most_bytes, double adiabatic_index);
void geo_snapshot_film_free(GeoSnapshotFilm *film);

/* Waits for the snapshots round these scene times, where 0 is the time of the first. They last until the next
 * call. It gives up with GEO_ERROR_INTERRUPTED soon after *interrupted is set. */
gboolean geo_snapshot_film_get(GeoSnapshotFilm *film, double earliest, double latest, const int *interrupted,
                               GeoSimulation *simulation, GError **error);
/* The scene time of the last snapshot, once some have been got. */
double geo_snapshot_film_length(const GeoSnapshotFilm *film);
