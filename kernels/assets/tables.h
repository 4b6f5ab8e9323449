/* The tables that kernels read. Each is kept in the back end's memory until a scene needs another. */
#pragma once

#include "kernels/device/table_cache.h"
#include "kernels/plan/disk.h"
#include "kernels/plan/hamiltonian.h"

typedef struct {
  GeoTableCache blackbody, eddies, disk, orbits, tape, constants, deflections;
} GeoTables;

const float *geo_tables_blackbody(GeoTables *tables, GeoBackend *backend);
const uint32_t *geo_tables_eddies(GeoTables *tables, GeoBackend *backend);
const GeoDiskTables *geo_tables_disk(GeoTables *tables, GeoBackend *backend, const GeoDiskShape *shape);
/* NULL if the plan has no disk. */
const void *geo_tables_orbits(GeoTables *tables, GeoBackend *backend, const GeoSpacetime *spacetime,
                              const GeoHamiltonianPlan *plan, gboolean double_precision);
/* Gives the dynamic tracer's plan the tables of a file's metric, if the spacetime is one. */
void geo_tables_formulas(GeoTables *tables, GeoBackend *backend, const GeoSpacetime *spacetime,
                         gboolean double_precision, GeoHamiltonianPlan *plan);
GeoWormhole geo_tables_wormhole(GeoTables *tables, GeoBackend *backend, const GeoSpacetime *spacetime);
void geo_tables_clear(GeoTables *tables, GeoBackend *backend);
