#include "kernels/plan/grid.h"

#include "kernels/api/error.h"

#include <math.h>

/* With this many, a chart's error is about a thousandth of a cell. */
#define LEAST_ANGLES 513
#define ANGLES_PER_ROW 4
#define RADII_PER_RING 2
/* Keeps the chart and the extra rows small beside the cells, whatever the grid's shape. */
#define MOST_CELLS_ON_AN_AXIS 4096
/* In cells. */
#define DIFFERENCE_STEP 1e-4

#define REFUSE(error, ...) GEO_FAIL(error, GEO_ERROR_FORMAT, "its grid " __VA_ARGS__)

/* Linear between the entries of a table, and onwards past its ends. */
static double interpolate(const double *table, int count, double index) {
  const int first = (int)CLAMP(floor(index), 0, count - 2);
  return table[first] + (index - first) * (table[first + 1] - table[first]);
}

double geo_grid_radius(const GeoGrid *grid, double ring) {
  if (grid->kind != GEO_GRID_TABULATED)
    return exp(grid->start[0] + (ring + 0.5) * grid->step[0]);
  const int first = (int)CLAMP(floor(ring), 0, grid->cells[0] - 2);
  return grid->radii[first] * pow(grid->radii[first + 1] / grid->radii[first], ring - first);
}

static double ring_at(const GeoGrid *grid, double radius) {
  int first = 0;
  while (first < grid->cells[0] - 2 && geo_grid_radius(grid, first + 1) < radius)
    first++;
  const double inner = geo_grid_radius(grid, first);
  return first + log(radius / inner) / log(geo_grid_radius(grid, first + 1) / inner);
}

/* Past the outermost rows it goes on to their mirror images in the poles. */
static double tabulated_theta(const GeoGrid *grid, int ring, double row) {
  const int last = grid->cells[1] - 1;
  const double *thetas = grid->thetas + (gsize)ring * grid->cells[1];
  return row < 0      ? thetas[0] * (1 + 2 * row)
         : row > last ? thetas[last] + 2 * (M_PI - thetas[last]) * (row - last)
                      : interpolate(thetas, grid->cells[1], row);
}

/* MKS is that of Gammie et al. (2003), and FMKS that of Wong et al. (2022). */
static double theta_at(const GeoGrid *grid, double ring, double row) {
  if (grid->kind == GEO_GRID_TABULATED) {
    const int first = (int)CLAMP(floor(ring), 0, grid->cells[0] - 2);
    const double thetas[2] = {tabulated_theta(grid, first, row), tabulated_theta(grid, first + 1, row)};
    return interpolate(thetas, 2, CLAMP(ring - first, 0, 1));
  }
  const double x2 = grid->start[1] + (row + 0.5) * grid->step[1], y = 2 * x2 - 1;
  const double modified = M_PI * x2 + (1 - grid->hslope) / 2 * sin(2 * M_PI * x2);
  if (grid->kind == GEO_GRID_MKS)
    return modified;
  const double power = grid->poly_alpha, at_pole = 1 + pow(grid->poly_xt, -power) / (power + 1);
  const double jet = M_PI_2 * (1 + y * (1 + pow(fabs(y) / grid->poly_xt, power) / (power + 1)) / at_pole);
  return modified + exp(-grid->mks_smooth * (ring + 0.5) * grid->step[0]) * (jet - modified);
}

/* A tabulated grid's vectors are along theta, which then serves as its x2. */
static void write_place(const GeoGrid *grid, double ring, double row, double radial, double polar,
                        float place[GEO_PLACE_FLOATS]) {
  const double h = DIFFERENCE_STEP;
  place[GEO_PLACE_RADIAL] = (float)radial, place[GEO_PLACE_POLAR] = (float)polar;
  place[GEO_PLACE_DTHETA_DX1] = 0, place[GEO_PLACE_DTHETA_DX2] = 1;
  if (grid->kind == GEO_GRID_TABULATED)
    return;
  place[GEO_PLACE_DTHETA_DX1] =
      (float)((theta_at(grid, ring + h, row) - theta_at(grid, ring - h, row)) / (2 * h * grid->step[0]));
  place[GEO_PLACE_DTHETA_DX2] =
      (float)((theta_at(grid, ring, row + h) - theta_at(grid, ring, row - h)) / (2 * h * grid->step[1]));
}

GeoSampledGrid geo_grid_plan(const GeoGrid *grid, double outer) {
  const int rings = (int)CLAMP(ceil(ring_at(grid, outer)) + 1, 2, grid->cells[0]);
  const int radii = RADII_PER_RING * rings + 1;
  const double log2_inner = log2(geo_grid_radius(grid, -0.5));
  return (GeoSampledGrid){
      .radii = radii,
      .angles = MAX(LEAST_ANGLES, ANGLES_PER_ROW * grid->cells[1] + 1),
      .log2_inner = (float)log2_inner,
      .radii_per_octave = (float)((radii - 1) / (log2(geo_grid_radius(grid, rings - 0.5)) - log2_inner)),
      .rings = rings,
      .rows = grid->cells[1],
      .columns = grid->cells[2],
      .first_azimuth = (float)remainder(grid->start[2] + grid->step[2] / 2, 2 * M_PI),
      .periods_per_radian = (float)(round(2 * M_PI / (grid->cells[2] * grid->step[2])) / (2 * M_PI)),
  };
}

/* Theta rises with the row, so one sweep in small steps inverts it. */
static void chart_radius(const GeoGrid *grid, double ring, int angles, float *places) {
  const double step = (double)grid->cells[1] / (angles - 1);
  double before = theta_at(grid, ring, -0.5), after = theta_at(grid, ring, step - 0.5);
  for (int angle = 0, steps = 0; angle < angles; angle++) {
    const double theta = M_PI * angle / (angles - 1);
    while (after < theta && steps < angles - 2)
      steps++, before = after, after = theta_at(grid, ring, (steps + 1) * step - 0.5);
    const double row = (steps + CLAMP((theta - before) / (after - before), 0, 1)) * step - 0.5;
    write_place(grid, ring, row, ring, row, places + (gsize)angle * GEO_PLACE_FLOATS);
  }
}

void geo_grid_chart(const GeoGrid *grid, const GeoSampledGrid *plan, float *chart) {
  for (int i = 0; i < plan->radii; i++)
    chart_radius(grid, ring_at(grid, exp2(plan->log2_inner + (double)i / plan->radii_per_octave)),
                 plan->angles, chart + (gsize)i * plan->angles * GEO_PLACE_FLOATS);
}

void geo_grid_centres(const GeoGrid *grid, const GeoSampledGrid *plan, float *centres) {
  for (int ring = 0; ring < plan->rings; ring++)
    for (int row = 0; row < plan->rows; row++, centres += GEO_PLACE_FLOATS)
      write_place(grid, ring, row, geo_grid_radius(grid, ring), theta_at(grid, ring, row), centres);
}

gboolean geo_grid_check_size(const int cells[3], GError **error) {
  if (cells[0] < 2 || cells[1] < 2 || cells[2] < 1)
    return REFUSE(error, "has %dx%dx%d cells, but needs at least 2x2x1", cells[0], cells[1], cells[2]);
  if (MAX(MAX(cells[0], cells[1]), cells[2]) > MOST_CELLS_ON_AN_AXIS ||
      (double)cells[0] * cells[1] * cells[2] > GEO_MAX_CELLS)
    return REFUSE(error, "is too large: %dx%dx%d cells are past the limits of %d on an axis and %d in all",
                  cells[0], cells[1], cells[2], MOST_CELLS_ON_AN_AXIS, GEO_MAX_CELLS);
  return TRUE;
}

static gboolean check_ring(const GeoGrid *grid, int ring, GError **error) {
  const double radius = geo_grid_radius(grid, ring);
  if (!(radius > 1e-3 && radius < 1e12 && radius > (1 + 1e-6) * geo_grid_radius(grid, ring - 1)))
    return REFUSE(error, "has a radius of %s M in cell %d, but radii must be positive and rise",
                  GEO_NUMBER_TEXT(radius), ring);
  double before = 0;
  for (int row = 0; row < grid->cells[1]; row++) {
    const double theta = theta_at(grid, ring, row);
    if (!(theta > before && theta < M_PI))
      return REFUSE(error, "has theta = %s in cell (%d, %d), but theta must rise between 0 and pi",
                    GEO_NUMBER_TEXT(theta), ring, row);
    before = theta;
  }
  return TRUE;
}

gboolean geo_grid_check(const GeoGrid *grid, GError **error) {
  if (!geo_grid_check_size(grid->cells, error))
    return FALSE;
  const double span = grid->cells[2] * grid->step[2], periods = 2 * M_PI / span;
  if (!isfinite(grid->start[2]) || !(periods > 0.5 && periods < 1e6) ||
      (grid->cells[2] > 1 && fabs(periods / round(periods) - 1) > 1e-3))
    return REFUSE(error, "spans %s radians in phi, which is no whole fraction of a circle",
                  GEO_NUMBER_TEXT(span));
  for (int ring = 0; ring < grid->cells[0]; ring++)
    if (!check_ring(grid, ring, error))
      return FALSE;
  return TRUE;
}
