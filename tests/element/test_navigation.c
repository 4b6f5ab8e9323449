/* Navigation events, sent upstream as a video sink would. */
#include "tests/support/cameras.h"

#include <gst/video/navigation.h>
#include <math.h>

#define DEGREES(angle) ((angle)*180 / M_PI)
#define ASSERT_NEAR(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 1e-9)
#define PLAIN GST_NAVIGATION_MODIFIER_NONE

static void send_input(GstElement *pipeline, GstEvent *event) {
  gst_structure_set(gst_event_writable_structure(event), "geodesic-frame-width", G_TYPE_INT, 180, NULL);
  g_autoptr(GstPad) pad = gst_element_get_static_pad(test_pipeline_child(pipeline, "sink"), "sink");
  gst_pad_push_event(pad, event);
}

/* At this frame width a pixel is a degree. */
static void drag(GstElement *pipeline, int button, double right, double down) {
  send_input(pipeline, gst_navigation_event_new_mouse_button_press(button, 50, 50, PLAIN));
  send_input(pipeline, gst_navigation_event_new_mouse_move(50 + right / 2, 50 + down / 2, PLAIN));
  send_input(pipeline, gst_navigation_event_new_mouse_button_release(button, 50 + right, 50 + down, PLAIN));
}

static void scroll(GstElement *pipeline, int notches) {
  for (int i = 0; i < abs(notches); i++)
    send_input(pipeline, gst_navigation_event_new_mouse_scroll(0, 0, 0, notches < 0 ? -1 : 1, PLAIN));
}

static GstElement *start(const char *properties) {
  GstElement *pipeline = test_camera_pipeline(properties, "10/1");
  test_pull_camera(pipeline);
  return pipeline;
}

static GeoCameraInstant after(GstElement *pipeline, int seconds) {
  return test_skip_cameras(pipeline, 10 * seconds).instants[GEO_CAMERA_MIDDLE];
}

static void test_drag_orbits_and_scroll_approaches(void) {
  g_autoptr(TestPipeline) pipeline = start("motion=none");
  drag(pipeline, 1, 30, 20);
  send_input(pipeline, gst_navigation_event_new_mouse_move(170, 170, PLAIN));
  scroll(pipeline, 3);
  drag(pipeline, 4, 0, 0);
  drag(pipeline, 3, -40, 0);
  const GeoCameraInstant instant = after(pipeline, 3);
  ASSERT_NEAR(instant.position[0], 40 * exp(-0.4));
  ASSERT_NEAR(DEGREES(instant.position[1]), 63);
  ASSERT_NEAR(DEGREES(instant.position[2]), -30);
  ASSERT_NEAR(DEGREES(2 * asin(instant.orientation[3])), 20);
}

static void test_a_key_flies_while_it_is_down(void) {
  g_autoptr(TestPipeline) pipeline = start("motion=none distance=100");
  send_input(pipeline, gst_navigation_event_new_key_press("w", PLAIN));
  const double first = after(pipeline, 2).position[0];
  g_assert_cmpfloat_with_epsilon(after(pipeline, 1).position[0] / first, exp(-0.7), 1e-6);
  send_input(pipeline, gst_navigation_event_new_key_release("W", GST_NAVIGATION_MODIFIER_SHIFT_MASK));
  const double stopped = after(pipeline, 2).position[0];
  g_assert_cmpfloat(stopped, >, 5);
  g_assert_cmpfloat(after(pipeline, 1).position[0], ==, stopped);
  gst_element_send_event(test_pipeline_child(pipeline, "camera"),
                         gst_navigation_event_new_key_press("Home", PLAIN));
  g_assert_cmpfloat(after(pipeline, 8).position[0], ==, 100);
}

static void test_the_programme_returns_after_the_idle_time(void) {
  g_autoptr(TestPipeline) visited = start("idle-time=5");
  g_autoptr(TestPipeline) alone = start("navigation=false");
  for (int i = 0; i < 2; i++) {
    drag(i ? visited : alone, 1, 300, 40);
    send_input(i ? visited : alone, gst_navigation_event_new_key_press("s", PLAIN)); /* and never released */
  }
  ASSERT_NEAR(DEGREES(after(visited, 4).position[1]), 43);
  ASSERT_NEAR(DEGREES(after(alone, 4).position[1]), 83);
  const GeoCameraInstant returned = after(visited, 12), programmed = after(alone, 12);
  g_assert_cmpmem(&returned, sizeof returned, &programmed, sizeof programmed);
}

static void test_a_flight_stays_on_its_rails(void) {
  g_autoptr(TestPipeline) visited = start("motion=orbit");
  g_autoptr(TestPipeline) alone = start("motion=orbit");
  drag(visited, 1, -30, 0);
  scroll(visited, 5);
  const GeoCameraInstant steered = after(visited, 3), programmed = after(alone, 3);
  g_assert_cmpmem(steered.position, sizeof steered.position, programmed.position, sizeof programmed.position);
  ASSERT_NEAR(DEGREES(2 * asin(steered.orientation[3])), 30);
  ASSERT_NEAR(DEGREES(steered.field), 60 * exp(-0.5));
}

static void test_only_a_free_faller_is_let_through_the_horizon(void) {
  g_autoptr(TestPipeline) hovering = start("spin=0");
  g_autoptr(TestPipeline) falling = start("spin=0.6 observer=freefall coordinates=ingoing");
  scroll(hovering, 100);
  scroll(falling, 100);
  ASSERT_NEAR(after(hovering, 3).position[0], 2.1);
  ASSERT_NEAR(after(falling, 3).position[0], 0.21);
  /* Pushing at the limit leaves nothing to unwind. */
  scroll(hovering, -1);
  ASSERT_NEAR(after(hovering, 3).position[0], 2.1 * exp(0.1));
}

static void test_a_visitor_goes_through_a_wormhole(void) {
  g_autoptr(TestPipeline) pipeline = start("metric=ellis distance=2");
  scroll(pipeline, 30);
  ASSERT_NEAR(after(pipeline, 3).position[0], sinh(asinh(2) - 3));
  scroll(pipeline, 200);
  g_assert_cmpfloat_with_epsilon(after(pipeline, 4).position[0], -1000, 1e-6);
}

static double wild_number(GRand *random) {
  static const double odd[] = {NAN, INFINITY, -INFINITY, 1e300, 0};
  return g_rand_int_range(random, 0, 8) ? g_rand_double_range(random, -300, 300)
                                        : odd[g_rand_int_range(random, 0, 5)];
}

static void test_no_visitor_can_stop_the_show(gconstpointer properties) {
  static const char *const keys[] = {"w", "s", "a", "d", "e", "q", "Up", "Left", "z", "x", "F1", ""};
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(TestPipeline) pipeline = start(properties);
  for (int i = 0; i < 400; i++) {
    drag(pipeline, g_rand_int_range(random, -1, 8), wild_number(random), wild_number(random));
    scroll(pipeline, g_rand_int_range(random, -20, 20) + (i % 100 < 50 ? 10 : -10));
    send_input(pipeline, gst_navigation_event_new_mouse_scroll(0, 0, 0, wild_number(random), PLAIN));
    send_input(pipeline, gst_navigation_event_new_key_press(keys[g_rand_int_range(random, 0, 12)], PLAIN));
    send_input(pipeline, gst_navigation_event_new_key_release(keys[g_rand_int_range(random, 0, 12)], PLAIN));
    const GeoCameraInstant instant = test_pull_camera(pipeline).instants[GEO_CAMERA_MIDDLE];
    g_assert_true(
        isfinite(instant.position[0] + instant.position[2] + instant.orientation[0] + instant.field));
    g_assert_cmpfloat(instant.velocity[0], <, 100);
  }
}

int main(int argc, char **argv) {
  static const char *const shows[] = {"spin=1",
                                      "observer=static spin=0.9 distance=1.6 inclination=10",
                                      "observer=freefall distance=1",
                                      "observer=freefall coordinates=ingoing projection=fisheye",
                                      "observer=path turn-rate=20",
                                      "projection=plane distance=0",
                                      "projection=plane distance=-5",
                                      "metric=johannsen alpha22=3 alpha13=1 observer=static",
                                      "metric=wormhole distance=0",
                                      "motion=plunge end=loop fov=170"};
  test_init(&argc, &argv);
  g_test_add_func("/navigation/mouse", test_drag_orbits_and_scroll_approaches);
  g_test_add_func("/navigation/keys", test_a_key_flies_while_it_is_down);
  g_test_add_func("/navigation/idle", test_the_programme_returns_after_the_idle_time);
  g_test_add_func("/navigation/rails", test_a_flight_stays_on_its_rails);
  g_test_add_func("/navigation/horizon", test_only_a_free_faller_is_let_through_the_horizon);
  g_test_add_func("/navigation/wormhole", test_a_visitor_goes_through_a_wormhole);
  for (guint i = 0; i < G_N_ELEMENTS(shows); i++) {
    g_autofree char *path = g_strdup_printf("/navigation/visitors/%u", i);
    g_test_add_data_func(path, shows[i], test_no_visitor_can_stop_the_show);
  }
  return g_test_run();
}
