/* Questions that several elements ask their neighbours, or answer. */
#pragma once

#include <gst/gst.h>

/* A peer that does not answer is not live. */
gboolean geo_peer_is_live(GstPad *pad);
gboolean geo_peer_is_seekable(GstPad *pad, GstFormat format, gboolean if_no_answer);
/* Whether this is the custom query of that name. */
gboolean geo_query_is(GstQuery *query, const char *name);
