/* Evenly spaced colours, in linear light with BT.709 primaries. */
#pragma once

#define GEO_MAX_RAMP_COLOURS 8

typedef struct {
  int count; /* 0 for no ramp */
  float colours[GEO_MAX_RAMP_COLOURS][3];
} GeoRamp;
