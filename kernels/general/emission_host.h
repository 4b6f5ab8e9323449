/* Plans the gas and the units of INTENSITY, on the host. */
#pragma once

#include "kernels/backend.h"
#include "kernels/geodesic-camera.h"
#include "kernels/look.h"

/* The angle that one M makes at the source's distance, in radians. */
double geo_mass_angle(double solar_masses, double parsecs);

/* Sets frame->gas, once the frame has its lens, spacetime, disk and film. The flow changes the film. */
void geo_plan_gas(const GeoCamera *camera, const GeoLook *look, GeoLayout layout, GeoFrame *frame);

/* Blurs frame->light to the telescope's beam, into `workspace`, and sets frame->glow. */
void geo_beam_run(GeoBackend *backend, GeoBlock *workspace, GeoFrame *frame);
