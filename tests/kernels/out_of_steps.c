/* A ray that runs out of steps in gas is counted. Rounding throws a Kerr ray off the photon orbit long before
 * the real limit, so this program has a lower one, which is still enough for the same ray in vacuum. */
#define MAX_STEPS 12

#include "kernels/api/geodesic-pose.h"
#include "kernels/plan/medium.h"
#include "kernels/plan/view.h"

#include "kernels/stages/sample.h"

#define SIDE 16
#define FLOW 2 /* the value of disk=flow */

static uint32_t unresolved_rays(int disk) {
  GeoCamera camera = geo_camera_new(0);
  geo_camera_set_pose(&camera, &(GeoCameraPose){.distance = 10, .inclination = 65, .fov = 70});
  const GeoLook look = {.disk = disk,
                        .crossing = -1,
                        .tolerance = 1e-6,
                        .disk_outer = 20,
                        .mass = 1e9,
                        .source_distance = 1e7,
                        .frequency = 2e11,
                        .flow_size = 10,
                        .flow_emissivity = 1e-18,
                        .flow_white = 1e10};
  const GeoScene scene = {&camera, &look};
  const GeoTarget target = {SIDE, SIDE, 1, .pixels.layout = GEO_LAYOUT_LIGHT_MAP};
  uint32_t count = 0;
  GeoFrame frame = {.pixels = target.pixels, .unresolved = &count, .sky.kind = GEO_SKY_BLACK};
  GeoView view;
  g_autoptr(GByteArray) viewpoints = g_byte_array_new();
  g_assert_true(geo_plan_view(&scene, &target, &view, &frame, NULL));
  geo_plan_eye(&scene, &view, 0, &frame, viewpoints);
  geo_plan_medium(&camera, &look, &frame);

  Sample samples[QUAD_PARTS];
  for (int top = 0; top < SIDE; top += 2)
    for (int left = 0; left < SIDE; left += 2)
      sample_pixel_centres(&frame, GEO_ALL_FEATURES, left, top, 0, true, false, samples);
  return count;
}

static void test_gas_rays_are_counted(void) {
  g_assert_cmpuint(unresolved_rays(GEO_DISK_NONE), ==, 0);
  g_assert_cmpuint(unresolved_rays(FLOW), >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/steps/gas-rays-are-counted", test_gas_rays_are_counted);
  return g_test_run();
}
