/* The points that a tracer gives a medium, against the textbook Kerr-Newman metric: the momentum is null, the
 * camera sees unit energy, and the momentum is the path's own tangent. It is built for each tracer that has
 * segments. */
#include "kernels/api/geodesic-pose.h"
#include "kernels/plan/hamiltonian.h"
#include "kernels/plan/view.h"

#include "kernels/geodesic/tracer.h"

#define SPIN 0.7
#define CHARGE 0.4
#define SIDE 5
#define POINTS_IN_A_SEGMENT 64
/* Points are taken between these radii. */
#define INNER 2.6
#define OUTER 14.0

#define assert_near(actual, expected, tolerance) g_assert_cmpfloat(fabs((actual) - (expected)), <=, tolerance)

/* k^a, by the inverse metric of Boyer and Lindquist. */
static void raise_index(const PathPoint *point, double k_con[COORDINATES]) {
  const double r = point->radius, a = SPIN, sin2 = square(point->sin_theta), *k = point->k_cov;
  const double sigma = r * r + square(a * point->cos_theta), delta = r * r - 2 * r + a * a + CHARGE * CHARGE;
  const double radial = -((r * r + a * a) * k[COORDINATE_T] + a * k[COORDINATE_PHI]) / delta;
  const double polar = k[COORDINATE_PHI] / sin2 + a * k[COORDINATE_T];
  k_con[COORDINATE_T] = ((r * r + a * a) * radial + a * sin2 * polar) / sigma;
  k_con[COORDINATE_R] = delta * k[COORDINATE_R] / sigma;
  k_con[COORDINATE_THETA] = k[COORDINATE_THETA] / sigma;
  k_con[COORDINATE_PHI] = (a * radial + polar) / sigma;
}

/* The point's own metric must lower that index again. */
static void check_point(const PathPoint *point) {
  const LocalMetric *g = &point->metric;
  const double *k = point->k_cov;
  double k_con[COORDINATES], norm = 0;
  raise_index(point, k_con);
  for (int i = 0; i < COORDINATES; i++)
    norm += k_con[i] * k[i];
  assert_near(norm, 0, 1e-6);
  const double k_phi = g->g_phiphi * (k_con[COORDINATE_PHI] - g->omega_zamo * k_con[COORDINATE_T]);
  assert_near(k[COORDINATE_T], -g->lapse_squared * k_con[COORDINATE_T] - g->omega_zamo * k_phi, 1e-9);
  assert_near(k[COORDINATE_R], g->g_rr * k_con[COORDINATE_R], 1e-9);
  assert_near(k[COORDINATE_THETA], g->g_thetatheta * k_con[COORDINATE_THETA], 1e-9);
  assert_near(k[COORDINATE_PHI], k_phi, 1e-9);
}

/* By the trapezium rule. `later` is nearer the camera. */
static void check_tangent(const PathPoint *later, const PathPoint *earlier) {
  const double length = (later->affine_length + earlier->affine_length) / 2;
  const double moved[COORDINATES] = {later->time - earlier->time, later->radius - earlier->radius,
                                     acos(later->cos_theta) - acos(earlier->cos_theta),
                                     remainder(later->azimuth - earlier->azimuth, 2 * M_PI)};
  double first[COORDINATES], second[COORDINATES];
  raise_index(later, first), raise_index(earlier, second);
  for (int i = 0; i < COORDINATES; i++)
    assert_near(moved[i] / length, (first[i] + second[i]) / 2,
                2e-3 * (i == COORDINATE_T || i == COORDINATE_R ? 1 : 1 / later->radius));
}

static int check_segment(Segment *segment, const GeoFrame *frame) {
  const double substep = segment_remaining(segment) / POINTS_IN_A_SEGMENT;
  PathPoint later = {0};
  int checked = 0;
  for (int i = 0; i < POINTS_IN_A_SEGMENT; i++, segment_move(segment, substep)) {
    const SegmentNode node = segment_node(segment, frame, substep / 2, substep, 0.5, true);
    if (node.u < 1 / OUTER || node.u > 1 / INNER || fabs(node.z) > 0.95) {
      later.radius = 0;
      continue;
    }
    const PathPoint point = segment_point(segment, frame, &node, true, true);
    check_point(&point);
    if (later.radius > 0)
      check_tangent(&later, &point), checked++;
    later = point;
  }
  return checked;
}

/* The camera is a ZAMO. */
static void check_start(Segment segment, const GeoFrame *frame) {
  const SegmentNode node = segment_node(&segment, frame, 0, 0, 0, false);
  const PathPoint point = segment_point(&segment, frame, &node, false, true);
  assert_near(-(point.k_cov[COORDINATE_T] + point.metric.omega_zamo * point.k_cov[COORDINATE_PHI]) /
                  sqrt(point.metric.lapse_squared),
              1, 1e-12);
}

#if GEO_TRACER == GEO_TRACER_KERR
static int check_ray(G_GNUC_UNUSED const GeoScene *scene, const GeoFrame *frame, Photon photon) {
  Ray ray;
  Segment segment;
  int checked = 0;
  ray_start(&ray, frame, frame->ingoing_chart, photon);
  g_assert_true(path_start(&segment, frame, frame->ingoing_chart, &ray, 0));
  for (int i = 0; path_may_enter(&segment, 1 / INNER, 1 / OUTER); i++) {
    path_open_segment(&segment, frame, true);
    if (i == 0)
      check_start(segment, frame);
    checked += check_segment(&segment, frame);
    path_close_segment(&segment, frame);
  }
  return checked;
}
#else
static int check_ray(const GeoScene *scene, const GeoFrame *frame, Photon photon) {
  static double orbits[GEO_ORBIT_NUMBERS];
  const GeoSpacetime spacetime = geo_camera_spacetime(scene->camera);
  GeoHamiltonianPlan plan = geo_plan_hamiltonian(scene->camera, scene->look, frame);
  const GeoOrbitTableShape shape = geo_orbit_table_shape(&spacetime, &plan);
  geo_tabulate_orbits(&shape, orbits);
  plan.orbit_table = orbits;

  HamiltonianRay ray;
  int checked = 0;
  hamiltonian_start(&ray, &plan, photon);
  while (ray.status == RAY_FLYING) {
    Step step;
    DenseOutput dense;
    real last_z;
    step_try(&step, &ray, &plan);
    step_dense_output(&step, &ray, &dense, &last_z);
    Segment segment = {&plan, &ray.conserved, &dense, 0};
    if (step.moves && ray.mino_time == 0)
      check_start(segment, frame);
    checked += step.moves ? check_segment(&segment, frame) : 0;
    step_shorten(&step, &dense, false);
    step_commit(&step, &ray, &plan, false, GEO_HIT_DISK);
  }
  return checked;
}
#endif

static void test_points(gconstpointer distance) {
  GeoCamera camera = geo_camera_new(SPIN);
  camera.charge = CHARGE;
  geo_camera_set_pose(
      &camera,
      &(GeoCameraPose){.distance = GPOINTER_TO_INT(distance), .inclination = 65, .roll = 20, .fov = 150});
  const GeoLook look = {.precision = GEO_PRECISION_DOUBLE,
                        .tolerance = 1e-10,
                        .disk_inner = INNER,
                        .disk_outer = OUTER,
                        .crossing = GEO_OPAQUE_DISK};
  const GeoScene scene = {&camera, &look};
  const GeoTarget target = {SIDE, SIDE, 1, .pixels.layout = GEO_LAYOUT_RAY_MAP};
  GeoFrame frame = {.pixels = target.pixels, .crossing.number = GEO_OPAQUE_DISK};
  GeoView view;
  g_autoptr(GByteArray) viewpoints = g_byte_array_new();
  g_assert_true(geo_plan_view(&scene, &target, &view, &frame, NULL));
  geo_plan_eye(&scene, &view, 0, &frame, viewpoints);
  g_assert_cmpint(frame.ingoing_chart, ==, GPOINTER_TO_INT(distance) < 5);

  int checked = 0;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      checked += check_ray(
          &scene, &frame,
          photon_at(&frame, GEO_ALL_FEATURES, &frame.optics_f64.viewpoint, column + 0.4, row + 0.4));
  g_assert_cmpint(checked, >, 1000);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/path/boyer-lindquist-chart", GINT_TO_POINTER(9), test_points);
  g_test_add_data_func("/path/ingoing-chart", GINT_TO_POINTER(4), test_points);
  return g_test_run();
}
