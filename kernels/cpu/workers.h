/* Threads that share out numbered jobs. The calling thread is one of them. */
#pragma once

#include <glib.h>

typedef struct GeoWorkers GeoWorkers;

/* 0 is one thread for each core that the process may use. */
GeoWorkers *geo_workers_new(int threads);
void geo_workers_free(GeoWorkers *workers);
int geo_workers_count(const GeoWorkers *workers);

/* Runs jobs 0 to count - 1 and waits for them. */
void geo_workers_run(GeoWorkers *workers, int count, void (*job)(gpointer data, int index), gpointer data);
