/* NVIDIA's run-time compiler, loaded when it is first needed so that the plugin works without it. */
#pragma once

#include <glib.h>

/* Machine code for a compute capability such as 90. NULL, with the reason, if the library is missing or
 * fails.
 */
GBytes *geo_nvrtc_compile(const char *source, int architecture, GError **error);
