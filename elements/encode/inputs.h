/* Raw video in either memory, and which of it an encoder takes. */
#pragma once

#include "elements/encode/codecs.h"

GstCaps *geo_encode_any_video(void);
GstCaps *geo_encode_raw_caps(const char *format, gboolean on_device);
GstCaps *geo_encode_on_host(const GstCaps *video);

/* The part of the encoder's input that has this format, in this memory. */
GstCaps *geo_encoder_input(GstElementFactory *factory, const char *format, gboolean on_device);
gboolean geo_encoder_takes(GstElementFactory *factory, const char *format, gboolean on_device);
/* `given` if the encoder takes it, or else the best of that depth, or else NULL. */
const char *geo_encoder_format(GstElementFactory *factory, const GeoCodec *codec, GeoDepth depth,
                               const char *given);
