#pragma once

#include "kernels/renderer.h"

/* Sets how a video's codes, stored `shift` bits up, become light. */
void geo_plan_decoding(const GeoEncoding *encoding, int shift, GeoVideoPixels *video);

GeoFilm geo_plan_film(const GeoLook *look, const GeoEncoding *encoding);
