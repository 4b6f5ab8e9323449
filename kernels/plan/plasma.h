/* The units, steps and times of disk=riaf and disk=grmhd. */
#pragma once

#include "kernels/api/scene.h"
#include "kernels/data/frame.h"

gboolean geo_plasma_check(const GeoCamera *camera, const GeoLook *look, GError **error);
/* The specific intensity of the kernels' unit of light, in cgs. */
double geo_plasma_unit(const GeoLook *look);
/* The scene time that GeoPlasma's time stands for. */
double geo_plasma_time(const GeoCamera *camera, const GeoLook *look, double epoch);
/* For a frame whose film and photometry are planned. It leaves out a simulation's grid and time. */
void geo_plan_plasma(const GeoCamera *camera, const GeoLook *look, double epoch, GeoFrame *frame);
