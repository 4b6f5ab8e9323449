/* The part of libhdf5 that snapshots use. It needs dozens of other libraries, which would slow the start of
 * every pipeline, so it is not linked: the first snapshot opens it. */
#pragma once

#include <glib.h>
#include <hdf5.h>

// clang-format off
#define GEO_HDF5_SYMBOLS(X) \
  X(H5open) X(H5Eset_auto2) X(H5Ewalk2) X(H5Idec_ref) X(H5Pcreate) X(H5Pset_file_locking) X(H5Fopen) X(H5Oopen) \
  X(H5Aopen_by_name) X(H5Aget_space) X(H5Aget_type) X(H5Aread) X(H5Dopen2) X(H5Dget_space) X(H5Dget_type) \
  X(H5Dread) X(H5Screate_simple) X(H5Sget_simple_extent_ndims) X(H5Sget_simple_extent_dims) \
  X(H5Sget_simple_extent_npoints) X(H5Sselect_hyperslab) X(H5Tget_class) X(H5Tget_size) X(H5Tis_variable_str) \
  X(H5free_memory) X(H5P_CLS_FILE_ACCESS_ID_g) X(H5T_NATIVE_FLOAT_g) X(H5T_NATIVE_DOUBLE_g)
// clang-format on

/* Pointers to its functions and variables. */
typedef struct {
#define GEO_HDF5_MEMBER(name) __typeof__(name) *(name);
  GEO_HDF5_SYMBOLS(GEO_HDF5_MEMBER)
} GeoLibHdf5;

/* It stays open for the life of the process. */
const GeoLibHdf5 *geo_libhdf5_open(GError **error);
