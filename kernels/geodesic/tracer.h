/* Chooses the tracer that the build names in GEO_TRACER, and says what each provides. A tracer knows where
 * light goes, and nothing that shines.
 *
 * A Ray goes from one hit on the equatorial disk to the next, and is shaded on the way (Kerr, wormhole,
 * recorded): ray_start, ray_advance, ray_pass_disk                     move it; a recorded ray starts with
 * ray_recall ray_disk_hit, ray_comes_from_above                        describe a hit ray_sky_direction,
 * ray_sky_redshift, ray_edge_offset      describe its end
 *
 * A Segment is the dense output of one step, with a cursor that moves forwards through it (Kerr,
 * Hamiltonian). Lengths are in the tracer's own parameter: segment_length, segment_remaining,
 * segment_heading, segment_move segment_node(segment, frame, offset, span, share, patterned) The SegmentNode,
 * with its u and z, that is `offset` past the cursor. It stands for `span` of the path, and lies `share` of
 * the way through that. Ask for nodes in order, and let their spans cover the path. segment_point(segment,
 * frame, node, patterned, active) All of the PathPoint there. Its azimuth and time are found only if
 * `patterned`.
 *
 * Kerr's path is walked on request: path_start, path_may_enter, path_open_segment, path_close_segment. The
 * Hamiltonian integrator offers each step as it takes it, and leaves records for the recorded tracer. */
#pragma once

#include "kernels/api/tracer.h"

#if GEO_TRACER == GEO_TRACER_KERR
#include "kernels/geodesic/kerr/segment.h"
#define SKY_SIDES 1
#elif GEO_TRACER == GEO_TRACER_HAMILTONIAN
#include "kernels/geodesic/hamiltonian/segment.h"
#include "kernels/geodesic/hamiltonian/step.h"
#elif GEO_TRACER_IS_DYNAMIC(GEO_TRACER)
#include "kernels/geodesic/dynamic/step.h"
#elif GEO_TRACER == GEO_TRACER_WORMHOLE
#include "kernels/geodesic/wormhole/ray.h"
#define SKY_SIDES 2
#elif GEO_TRACER == GEO_TRACER_RECORDED
#include "kernels/geodesic/recorded/ray.h"
#define SKY_SIDES 2
#else
#error "The build must set GEO_TRACER to one of the tracers"
#endif
