#pragma once

#include "kernels/renderer.h"

GeoFilm geo_plan_film(const GeoLook *look, const GeoEncoding *encoding);
