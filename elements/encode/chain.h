/* The elements that carry out a plan, between a bin's two ghost pads. */
#pragma once

#include "elements/encode/plan.h"

typedef struct {
  GstBin *bin;
  GstPad *sink, *source;
  GQueue elements; /* upstream first; the bin owns them */
} GeoEncodeChain;

/* Builds the chain and offers it the video. If that fails, nothing is left in the bin, and the error
 * continues a sentence that starts with the encoder's name. */
gboolean geo_encode_chain_open(GeoEncodeChain *chain, const GeoEncodePlan *plan,
                               const GeoEncodeSettings *settings, GstCaps *video, GError **error);
/* Sends on the frames that the encoder holds. Only closing may follow. */
void geo_encode_chain_drain(GeoEncodeChain *chain);
/* From any thread: sends the event on from where the last element would. */
gboolean geo_encode_chain_bypass(GeoEncodeChain *chain, GstEvent *event);
void geo_encode_chain_close(GeoEncodeChain *chain);
