#include "elements/elements.h"

static gboolean register_nothing(G_GNUC_UNUSED GstPlugin *plugin) {
  return TRUE;
}

GST_ELEMENT_REGISTER_DEFINE_CUSTOM(geodesicskymux, register_nothing)
