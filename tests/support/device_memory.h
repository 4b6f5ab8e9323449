/* The first GPU's memory, by cuMemGetInfo from a context of our own. It counts every process on the card. */
#pragma once

#include <glib.h>

gint64 device_memory_in_use(void);
/* What one more context takes before anything is loaded into it. */
gint64 device_memory_of_context(void);
