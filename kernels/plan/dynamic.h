/* The host's side of the dynamic tracer, for spacetimes with GEO_TRAIT_GENERAL. */
#pragma once

#include "kernels/plan/hamiltonian.h"
#include "kernels/plan/view.h"

/* With the numbers that the camera buffer has no room for. */
GeoSpacetime geo_scene_spacetime(const GeoScene *scene);

/* Why the scene's metric cannot have the thin disk that its look asks for, or NULL. It is then left out. */
const char *geo_scene_lacks_disk(const GeoScene *scene);
char *geo_warn_of_lacking_disk(const GeoScene *scene, const GeoTarget *target);
char *geo_warn_of_throat(const GeoScene *scene, const GeoTarget *target);

gboolean geo_dynamic_needs_doubles(const GeoScene *scene, const GeoTarget *target);
/* For a frame whose optics, disk and layout are planned. It has no tables yet. */
GeoHamiltonianPlan geo_plan_dynamic(const GeoScene *scene, const GeoView *view, GeoFrame *frame);
