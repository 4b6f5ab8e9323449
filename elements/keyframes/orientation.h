/* Orientations through time, as four curves that hold a quaternion's parts. Quaternions have no gimbal lock.
 */
#pragma once

#include "elements/keyframes/curve.h"

typedef struct {
  GArray *parts[4]; /* NULL while there are no keys */
} GeoOrientations;

void geo_orientations_clear(GeoOrientations *orientations);
/* The camera turns to it by the shorter way. */
void geo_orientations_add(GeoOrientations *orientations, double time, const double quaternion[4]);
void geo_orientations_value(const GeoOrientations *orientations, GeoInterpolation interpolation, double time,
                            double quaternion[4]);

/* Curves of yaw, pitch and roll, in degrees, are best interpolated as they are: the horizon stays level and
 * whole turns count. But near the zenith and nadir, yaw and roll turn about the same axis, and the camera
 * would swing about. Only if that happens does this fill `orientations`, which is empty, with the same keys.
 */
void geo_orientations_unlock(GeoOrientations *orientations, GArray *const angles[3],
                             GeoInterpolation interpolation);

/* From a GeoKey's attitude to the payload's orientation for a camera at (theta, phi). */
void geo_attitude_to_orientation(const double attitude[4], double theta, double phi, double orientation[4]);
