#include "elements/programme/burn.h"

#include <string.h>

/* The velocity is measured over this share of the burn, each way. */
#define SLOPE_SHARE 1e-4
#define CHECKS 128
/* A camera on the spin axis is moved this many radians off it, to give its sideways speed an azimuth. */
#define OFF_AXIS 1e-9

/* Places on the sphere are rotations, which have no trouble at the poles. This one takes the unturned axes at
 * inclination 90 and azimuth 0 to those at the pose, and then banks them. */
static GeoLorentz axes_at(const GeoPose *pose, double bank) {
  return geo_lorentz_rotation(-pose->phi, pose->theta - M_PI_2, -bank);
}

/* The rotation `to`, on the axes `from`. */
static GeoLorentz relative(GeoLorentz from, GeoLorentz to) {
  return geo_lorentz_compose(geo_lorentz_inverse(from), to);
}

static GeoLorentz view_of(const GeoPose *pose) {
  GeoLorentz view = {{1}};
  memcpy(view.orientation, pose->frame.orientation, sizeof view.orientation);
  return geo_lorentz_compose(axes_at(pose, 0), view);
}

typedef struct {
  double time, r;
  GeoLorentz axes;
  GeoLorentz old_view, turn; /* on those axes, and from there to the new leg's view */
} Blend;

/* The new leg's pace rises as 3 x^2 - 2 x^3 over the share x of the burn, and the old one's falls as much. */
static Blend blend_at(const GeoBurn *burn, double x) {
  const double begun = burn->length * x * x * x * (1 - x / 2);
  const GeoLegPoint old = geo_leg_at(burn->from, burn->from->length + burn->length * (x - 0.5) - begun);
  const GeoLegPoint new = geo_leg_at(burn->to, begun);
  const GeoLorentz old_axes = axes_at(&old.pose, old.bank);
  const GeoLorentz carried = geo_lorentz_compose(
      axes_at(&new.pose, new.bank), geo_lorentz_inverse(axes_at(&burn->start.pose, burn->start.bank)));
  const GeoLorentz new_axes = geo_lorentz_compose(carried, axes_at(&burn->end.pose, burn->end.bank));
  const GeoLorentz old_view = relative(old_axes, view_of(&old.pose));
  return (Blend){old.pose.time + (new.pose.time - burn->start.pose.time),
                 old.pose.r + (new.pose.r - burn->start.pose.r), geo_lorentz_compose(carried, old_axes),
                 old_view, relative(old_view, relative(new_axes, view_of(&new.pose)))};
}

static void find_forward(GeoLorentz axes, double forward[4]) {
  geo_lorentz_apply(axes, (double[]){0, 1, 0, 0}, forward);
}

static GeoPose place_of(const GeoBurn *burn, const Blend *blend) {
  double forward[4];
  find_forward(blend->axes, forward);
  const double theta = atan2(hypot(forward[1], forward[2]), -forward[3]);
  return (GeoPose){burn->start.pose.coordinates,
                   burn->start.pose.reference,
                   blend->time,
                   blend->r,
                   CLAMP(theta, OFF_AXIS, M_PI - OFF_AXIS),
                   atan2(-forward[2], forward[1])};
}

/* Gives the pose its velocity, and returns its proper time for each second. NaN if it outruns light. */
static double measure(const GeoBurn *burn, double x, GeoPose *pose) {
  const Blend before = blend_at(burn, x - SLOPE_SHARE), after = blend_at(burn, x + SLOPE_SHARE);
  double from[4], to[4], local[4];
  find_forward(relative(axes_at(pose, 0), before.axes), from);
  find_forward(relative(axes_at(pose, 0), after.axes), to);
  const double step[4] = {after.time - before.time, after.r - before.r, to[3] - from[3],
                          (from[2] - to[2]) / sin(pose->theta)};
  geo_position_measure((GeoPosition){burn->to->spacetime, pose->r, pose->theta, pose->phi, pose->time},
                       pose->coordinates, step, local);
  const double length = hypot(local[1], hypot(local[2], local[3]));
  const double proper = length < local[0] ? sqrt((local[0] - length) * (local[0] + length)) : NAN;
  pose->frame = geo_lorentz_boost(local[1] / proper, local[2] / proper, local[3] / proper);
  return proper / (2 * SLOPE_SHARE * burn->length);
}

static double proper_rate(gconstpointer burn, double x) {
  const Blend blend = blend_at(burn, x);
  GeoPose pose = place_of(burn, &blend);
  return measure(burn, x, &pose);
}

/* A share of the turn. It goes the same way round throughout the burn, even if it passes half a circle. */
static GeoLorentz part_of_turn(const GeoBurn *burn, const double turn[4], double share) {
  double agreement = 0;
  for (int i = 0; i < 4; i++)
    agreement += turn[i] * burn->turn[i];
  const double sign = copysign(1, agreement), sine = hypot(turn[1], hypot(turn[2], turn[3]));
  const double half_angle = share * atan2(sine, sign * turn[0]);
  GeoLorentz part = {{1}, {cos(half_angle)}};
  for (int i = 1; i < 4 && sine > 0; i++)
    part.orientation[i] = sign * turn[i] / sine * sin(half_angle);
  return part;
}

gboolean geo_burn_plan(GeoBurn *burn, GError **error) {
  burn->end = geo_leg_at(burn->from, burn->from->length);
  burn->start = geo_leg_at(burn->to, 0);
  const Blend halfway = blend_at(burn, 0.5);
  for (int i = 0; i < 4; i++)
    burn->turn[i] = copysign(1, halfway.turn.orientation[0]) * halfway.turn.orientation[i];
  double sum = geo_burn_at(burn, burn->length).proper_time;
  for (int i = 0; i <= CHECKS; i++)
    sum += proper_rate(burn, (double)i / CHECKS);
  return isfinite(sum) ||
         GEO_FAIL(error, GEO_ERROR_SETTINGS,
                  "over a burn of %s s the camera would be faster than light; shorten the burn, or "
                  "hand over further from the hole than %s M",
                  GEO_NUMBER_TEXT(burn->length), GEO_NUMBER_TEXT(burn->start.pose.r));
}

void geo_burn_clear(GeoBurn *burn) {
  geo_integral_clear(&burn->proper_time);
}

GeoLegPoint geo_burn_at(GeoBurn *burn, double seconds) {
  const double x = seconds / burn->length;
  const Blend blend = blend_at(burn, x);
  GeoLegPoint point = {place_of(burn, &blend)};
  measure(burn, x, &point.pose);
  const GeoLorentz view =
      geo_lorentz_compose(blend.old_view, part_of_turn(burn, blend.turn.orientation, x * x * (3 - 2 * x)));
  const GeoLorentz local = relative(axes_at(&point.pose, 0), geo_lorentz_compose(blend.axes, view));
  memcpy(point.pose.frame.orientation, local.orientation, sizeof local.orientation);
  point.proper_time =
      burn->length * geo_integral_at(&burn->proper_time, &(GeoIntegrand){proper_rate, NULL, burn}, x);
  return point;
}
