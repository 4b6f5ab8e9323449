/* Reads an HDF5 file. A name is a dataset's path, or PATH@NAME for an attribute. The first failure is kept,
 * and every later call then does nothing and gives zeros or empty text, so a reader need only check before it
 * relies on a size. */
#pragma once

#include "kernels/api/error.h"

#define GEO_HDF5_MAX_RANK 5

typedef struct GeoHdf5 GeoHdf5;

typedef struct {
  int rank;
  gsize sizes[GEO_HDF5_MAX_RANK];
} GeoHdf5Shape;

/* Not every build of libhdf5 is safe for threads, so this waits until no other file is open. Reading fails
 * with GEO_ERROR_INTERRUPTED once *cancelled is set. Errors give the cause but not the file's name. */
GeoHdf5 *geo_hdf5_open(const char *path, const int *cancelled, GError **error);
/* FALSE if anything failed. */
gboolean geo_hdf5_close(GeoHdf5 *file, GError **error);

/* Where a reader may put a failure of its own; NULL if there is one already. */
GError **geo_hdf5_error(GeoHdf5 *file);
#define GEO_HDF5_REFUSE(file, ...) GEO_SET_ERROR(geo_hdf5_error(file), GEO_ERROR_FORMAT, __VA_ARGS__)
#define geo_hdf5_is_sound(file) (geo_hdf5_error(file) != NULL)
/* Zeroed, or NULL after a failure, which this may be. */
gpointer geo_hdf5_allocate(GeoHdf5 *file, gsize count, gsize size);

gboolean geo_hdf5_has(GeoHdf5 *file, const char *name);
GeoHdf5Shape geo_hdf5_shape(GeoHdf5 *file, const char *name);
/* Fails unless it has that shape. */
void geo_hdf5_expect(GeoHdf5 *file, const char *name, GeoHdf5Shape shape);

/* There must be just `count`, all finite. They may be stored as any kind of number. */
void geo_hdf5_numbers(GeoHdf5 *file, const char *name, double *numbers, gsize count);
double geo_hdf5_number(GeoHdf5 *file, const char *name);
/* Whole numbers from 0 to G_MAXINT. */
void geo_hdf5_counts(GeoHdf5 *file, const char *name, int *counts, gsize count);
int geo_hdf5_count(GeoHdf5 *file, const char *name);
/* At least one. */
GStrv geo_hdf5_texts(GeoHdf5 *file, const char *name);
char *geo_hdf5_text(GeoHdf5 *file, const char *name);

/* What a dataset has at these values of its first `fixed` indices. The caller has checked its shape. */
void geo_hdf5_slice(GeoHdf5 *file, const char *name, const gsize *indices, int fixed, float *numbers);
