#include "kernels/plan/sky.h"

#include "kernels/maths/quaternion.h"
#include "kernels/plan/view.h"

#include <math.h>

#define DEGREE (M_PI / 180)
/* Pixel sums of a narrower Gaussian change by over half a percent as it moves. */
#define SHARPEST_STAR_VARIANCE 0.33
/* A lens's own distortion stays under this, so it keeps its round stars however small the ring. */
#define WIDEST_AXIS_RATIO 0.1
/* Within this many deviations of an Einstein ring, a star is drawn out along it. */
#define RING_REACH 1.7

/* The Milky Way has no sharp edges to keep where the lens draws it out. */
#define PICTURE_TAPS 16
#define GLOW_TAPS 3

/* The built-in sky is in galactic coordinates, with phi = longitude + 180 degrees and theta = 90 degrees -
 * latitude. Before the user's own turn it gets this yaw, pitch and roll, which put a dusty stretch of the
 * Milky Way behind the hole in the default view, and its centre well to one side. The far galaxy is only
 * tilted. */
static const double galaxy_angles[3] = {15.6 * DEGREE, 12.85 * DEGREE, -30 * DEGREE};
static const double far_galaxy_angles[3] = {0, 0, -24 * DEGREE};

/* The sky turns as a camera at azimuth 0 would: its centre is that camera's forward, -x. */
static void set_rotation(const GeoSky *sky, const double angles[3], const GeoLook *look,
                         float rotation[3][3]) {
  double turn[4], own[4];
  geo_quaternion_from_angles(-fmod(look->sky_yaw, 360) * DEGREE, fmod(look->sky_pitch, 360) * DEGREE,
                             fmod(look->sky_roll, 360) * DEGREE, turn);
  if (sky && sky->galactic) {
    geo_quaternion_from_angles(angles[0], angles[1], angles[2], own);
    geo_quaternion_multiply(turn, own, turn);
  }
  for (int row = 0; row < 3; row++) {
    double axis[3];
    geo_quaternion_rotate(turn, (double[3]){-(row == 0), row == 1, row == 2}, axis);
    for (int column = 0; column < 3; column++)
      rotation[row][column] = (float)(column == 0 ? -axis[column] : axis[column]);
  }
}

GeoSkyView geo_plan_sky(GeoSkyKind kind, const GeoSky *sky, const GeoLook *look, int width) {
  const double deviation = look->star_size / 1000 * width / (2 * sqrt(2 * M_LN2));
  GeoSkyView view = {
      .kind = kind,
      .has_edges = kind == GEO_SKY_GRID || (kind == GEO_SKY_DATA && sky->mips > 0 && !sky->galactic),
      .brightness = (float)look->sky_brightness,
      .star_variance = (float)fmax(deviation * deviation + 1.0 / 12, SHARPEST_STAR_VARIANCE),
  };
  set_rotation(sky, galaxy_angles, look, view.rotation);
  if (kind != GEO_SKY_DATA)
    return view;
  const GeoTexture *finest = sky->index.mips;
  view.data = sky->data;
  view.picture_brightness = sky->galactic ? (float)look->milky_way : 1;
  view.mips = view.picture_brightness > 0 ? sky->mips : 0;
  view.max_taps = sky->galactic ? GLOW_TAPS : PICTURE_TAPS;
  view.lods = sky->lods;
  view.high_dynamic_range = sky->high_dynamic_range;
  view.texel_angle = sky->mips ? (float)fmin(M_PI / finest->height, 2 * M_PI / finest->width) : 0;
  view.star_density = (float)((double)sky->stars / (4 * M_PI));
  return view;
}

GeoSkyView geo_plan_far_sky(const GeoSkyView *near_view, const GeoSky *near, const GeoSky *own,
                            const GeoLook *look, int width) {
  static const double default_far_angles[3] = {25, 0, 75};
  static const float default_far_tint[3] = {1.7f, 1.05f, 0.55f};
  GeoLook turned = *look;
  turned.sky_yaw = look->far_sky_yaw + (own ? 0 : default_far_angles[0]);
  turned.sky_pitch = look->far_sky_pitch + (own ? 0 : default_far_angles[1]);
  turned.sky_roll = look->far_sky_roll + (own ? 0 : default_far_angles[2]);
  GeoSkyView view = own ? geo_plan_sky(GEO_SKY_DATA, own, &turned, width) : *near_view;
  view.least_axis_ratio2 = near_view->least_axis_ratio2;
  set_rotation(own ? own : near, own ? far_galaxy_angles : galaxy_angles, &turned, view.rotation);
  for (int i = 0; i < 3; i++) {
    /* On the far side e_l points inwards, so the same theta and phi are a mirror image. */
    view.rotation[i][0] = -view.rotation[i][0];
    view.tint[i] = own ? 1 : default_far_tint[i];
  }
  return view;
}

/* Beside a ring of radius R, the ratio grows by 1/R with each pixel. R need only be roughly right. */
float geo_plan_star_axis_ratio2(const GeoCamera *camera, const GeoSkyView *view, int width) {
  const double r = fabs(camera->instants[GEO_CAMERA_MIDDLE].position[0]);
  const gboolean has_mass = !geo_metric_has(camera->metric, GEO_TRAIT_TWO_SIDED);
  /* An angle, to second order (Keeton & Petters 2005); on the screen at infinity, where rays wind. */
  const double ring = geo_projection_is_screen(camera->projection)
                          ? (has_mass ? sqrt(27) : 1)
                          : fmin(has_mass ? 2 / sqrt(r) + 15 * M_PI / (32 * r) : 1 / cbrt(r * r), 1);
  const double ratio =
      fmin(RING_REACH * sqrtf(view->star_variance) * geo_pixel_size(camera, width) / ring, WIDEST_AXIS_RATIO);
  return (float)(ratio * ratio);
}
