/* One observer's frame as another sees it: a boost without rotation, and then a turn of the boosted axes.
 * Axes and quaternions are those of the camera payload: forward, right, up. */
#pragma once

typedef struct {
  double velocity[4]; /* gamma, then gamma v */
  double orientation[4];
} GeoLorentz;

/* The arguments are gamma v. */
GeoLorentz geo_lorentz_boost(double forward, double right, double up);
/* The boost to a body that moves along this four-vector. NaN if that is not timelike. */
GeoLorentz geo_lorentz_along(const double vector[4]);
GeoLorentz geo_lorentz_rotation(double yaw, double pitch, double roll);
/* `inner` is given on the axes of `outer`. The result includes the Wigner rotation. */
GeoLorentz geo_lorentz_compose(GeoLorentz outer, GeoLorentz inner);
GeoLorentz geo_lorentz_inverse(GeoLorentz frame);
/* From a four-vector's components on the frame's axes to those on the axes that the frame is given on. */
void geo_lorentz_apply(GeoLorentz frame, const double vector[4], double result[4]);
/* The same velocity with its axes unturned. */
GeoLorentz geo_lorentz_boost_part(GeoLorentz frame);
