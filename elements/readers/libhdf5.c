#include "elements/readers/libhdf5.h"

#include "elements/readers/hdf5_soname.h"
#include "kernels/api/error.h"

#include <dlfcn.h>

static GeoLibHdf5 symbols;

/* Returns why it could not, or NULL. */
static gpointer open_library(G_GNUC_UNUSED gpointer data) {
  void *library = dlopen(HDF5_SONAME, RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return g_strdup(dlerror());
#define FIND(name)                                                                                           \
  if (!(*(void **)&symbols.name = dlsym(library, #name)))                                                    \
    return g_strdup(dlerror());
  GEO_HDF5_SYMBOLS(FIND)
  return symbols.H5open() < 0 ? g_strdup("it did not start") : NULL;
}

const GeoLibHdf5 *geo_libhdf5_open(GError **error) {
  static GOnce once = G_ONCE_INIT;
  const char *failure = g_once(&once, open_library, NULL);
  if (!failure)
    return &symbols;
  GEO_SET_ERROR(error, GEO_ERROR_FILE, "snapshots need the HDF5 library that the plugin was built with (%s)",
                failure);
  return NULL;
}
