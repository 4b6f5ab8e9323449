/* A frame's description makes that frame again. */
#include "elements/elements.h"
#include "elements/pose/describe.h"
#include "elements/pose/pose.h"
#include "tests/support/cameras.h"

static GeoCamera camera_of(const char *properties) {
  g_autoptr(TestPipeline) pipeline = test_camera_pipeline(properties, "30/1");
  return test_pull_camera(pipeline);
}

static void test_round_trip(gconstpointer properties) {
  const GeoCamera camera = camera_of(properties);
  g_autoptr(GstStructure) description = geo_camera_describe(&camera, NULL);
  g_autoptr(GString) line = g_string_new("motion=none");
  for (int i = 0; i < gst_structure_n_fields(description); i++) {
    const char *name = gst_structure_nth_field_name(description, i);
    g_autofree char *text = gst_value_serialize(gst_structure_get_value(description, name));
    g_string_append_printf(line, " %s=%s", name, text);
  }
  const GeoCamera again = camera_of(line->str);
  g_assert_cmpmem(&camera, offsetof(GeoCamera, instants), &again, offsetof(GeoCamera, instants));

  const GeoCameraInstant *one = &camera.instants[GEO_CAMERA_MIDDLE],
                         *other = &again.instants[GEO_CAMERA_MIDDLE];
  g_assert_cmpfloat(one->time, ==, other->time);
  g_assert_cmpfloat_with_epsilon(one->field / other->field, 1, 1e-14);
  for (int i = 0; i < 3; i++)
    g_assert_cmpfloat_with_epsilon(one->position[i], other->position[i], 1e-14);
  const double sign = copysign(1, one->orientation[0] * other->orientation[0]);
  for (int i = 0; i < 4; i++) {
    g_assert_cmpfloat_with_epsilon(one->velocity[i], other->velocity[i], 1e-11);
    g_assert_cmpfloat_with_epsilon(one->orientation[i], sign * other->orientation[i], 1e-13);
  }
}

static void test_numbers_come_back_as_typed(void) {
  const GeoCamera camera =
      camera_of("inclination=80 azimuth=-33.3 yaw=0.001 pitch=29 roll=-170 fov=1e-9 observer=static");
  g_autoptr(GstStructure) description = geo_camera_describe(&camera, NULL);
  g_autoptr(GstStructure) typed = gst_structure_from_string(
      "geodesiccamsrc, inclination=80.0, azimuth=-33.3, yaw=0.001, pitch=29.0, roll=-170.0, "
      "fov=(double)1e-9, observer=static, velocity-right=0.0",
      NULL);
  for (int i = 0; i < gst_structure_n_fields(typed); i++) {
    const char *name = gst_structure_nth_field_name(typed, i);
    g_assert_cmpint(
        gst_value_compare(gst_structure_get_value(typed, name), gst_structure_get_value(description, name)),
        ==, GST_VALUE_EQUAL);
  }
}

static void test_a_velocity_is_named_whatever_it_is_measured_from(void) {
  GeoCameraSettings settings;
  geo_settings_init(&geo_camera_parameters, &settings);
  static const char *const names[] = {[GEO_OBSERVER_ZAMO] = "zamo", "static", "freefall"};
  for (settings.observer = GEO_OBSERVER_ZAMO; settings.observer <= GEO_OBSERVER_FREEFALL; settings.observer++)
    for (GeoReference reference = GEO_REFERENCE_ZAMO; reference <= GEO_REFERENCE_FREEFALL; reference++) {
      GeoPose pose;
      g_assert_true(geo_pose_from_settings(&settings, 0, NULL, &pose, NULL));
      geo_pose_set_reference(&pose, settings.spacetime.hole, reference);
      GeoCamera camera;
      geo_camera_assemble(&settings, (GeoPose[]){pose, pose, pose, pose, pose}, &camera);
      g_autoptr(GstStructure) description = geo_camera_describe(&camera, NULL);
      g_assert_cmpstr(gst_structure_get_string(description, "observer"), ==, names[settings.observer]);
      double roll;
      g_assert_true(gst_structure_get_double(description, "roll", &roll));
      g_assert_cmpfloat(roll, ==, 0);
    }
}

int main(int argc, char **argv) {
  static const char *const cameras[] = {
      "first-frame=77 yaw=10 pitch=90 roll=30 stereo=top-bottom eye-separation=2",
      "observer=static velocity-up=0.3 velocity-forward=0.5 distance=3 projection=fisheye tilt=40",
      "projection=plane plane-width=17 roll=12 inclination=0",
      "motion=orbit distance=9 eccentricity=0.2 heading=40 facing=gyroscope first-frame=1000 charge=0.3",
      "motion=plunge angular-momentum=2 facing=path duration=10 slowdown=1.5 first-frame=200",
      "motion=plunge angular-momentum=2 duration=10 slowdown=1.5 first-frame=290 projection=equirectangular"};
  test_init(&argc, &argv);
  /* The plugin has its own copy of the code under test, whose types would clash. */
  GST_ELEMENT_REGISTER(geodesiccamsrc, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(cameras); i++) {
    g_autofree char *path = g_strdup_printf("/describe/round-trip/%u", i);
    g_test_add_data_func(path, cameras[i], test_round_trip);
  }
  g_test_add_func("/describe/numbers", test_numbers_come_back_as_typed);
  g_test_add_func("/describe/observers", test_a_velocity_is_named_whatever_it_is_measured_from);
  return g_test_run();
}
