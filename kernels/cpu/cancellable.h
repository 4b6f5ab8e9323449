/* Runs a frame's own work, which reports its progress and may be called off. */
#pragma once

#include "kernels/cpu/workers.h"
#include "kernels/device/backend.h"

/* FALSE if some jobs may not have run. */
gboolean geo_run_cancellable(GeoBackend *backend, GeoWorkers *workers, int count,
                             void (*job)(gpointer data, int index), gpointer data);
