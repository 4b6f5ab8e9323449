/* The metric is split into a lapse, a shift and the slice's metric gamma (Arnowitt, Deser & Misner 1962).
 * Everything is symbolic, so a component that is 0 costs nothing. */
#include "kernels/spacetime/file/equations.h"

#include "kernels/spacetime/expression/notation.h"

/* A step may take the argument of a sharp function this far past 0. */
#define FEATURE_WIDTH 2.0

static void from_axes(GeoGraph *graph, const GeoTerm axes[3][3], const GeoTerm on_axes[3],
                      GeoTerm vector[3]) {
  for (int i = 0; i < 3; i++)
    vector[i] = DOT(on_axes, ((GeoTerm[]){axes[0][i], axes[1][i], axes[2][i]}));
}

void geo_cartesian_components(GeoGraph *graph, const GeoFramedMetric *metric,
                              GeoTerm components[GEO_METRIC_COMPONENTS]) {
  GeoTerm rows[4][3], row[3];
  for (int i = 0; i < 4; i++)
    from_axes(graph, metric->axes, metric->g[i] + 1, rows[i]);
  *components++ = metric->g[0][0];
  for (int i = 0; i < 3; i++)
    *components++ = rows[0][i];
  for (int i = 0; i < 3; i++) {
    from_axes(graph, metric->axes, (GeoTerm[]){rows[1][i], rows[2][i], rows[3][i]}, row);
    for (int j = i; j < 3; j++)
      *components++ = row[j];
  }
}

/* gamma = L D L^T. It is positive definite where every pivot is positive. */
typedef struct {
  GeoTerm lower[3][3], pivots[3];
} Factors;

static Factors factorise(GeoGraph *graph, const GeoTerm g[4][4]) {
  Factors factors;
  GeoTerm scaled[3][3];
  for (int i = 0; i < 3; i++)
    for (int j = 0; j <= i; j++) {
      scaled[i][j] = g[i + 1][j + 1];
      for (int k = 0; k < j; k++)
        scaled[i][j] = ADD(scaled[i][j], -TIMES(scaled[i][k], factors.lower[j][k]));
      factors.lower[i][j] = OVER(scaled[i][j], scaled[j][j]);
      factors.pivots[i] = scaled[i][j];
    }
  return factors;
}

/* L^-1 v, and that over D. The product of one vector's first and another's second is gamma^ij v_i w_j. */
static void reduce(GeoGraph *graph, const Factors *factors, const GeoTerm vector[3], GeoTerm reduced[3],
                   GeoTerm scaled[3]) {
  for (int i = 0; i < 3; i++) {
    reduced[i] = vector[i];
    for (int k = 0; k < i; k++)
      reduced[i] = ADD(reduced[i], -TIMES(factors->lower[i][k], reduced[k]));
    scaled[i] = OVER(reduced[i], factors->pivots[i]);
  }
}

/* The steps of an integrator are blind to a wall that lies between their stages, such as a warp bubble's. So
 * each function that can make a wall bounds the step by how soon its argument could reach 0. */
static GeoTerm approach_rate(GeoGraph *graph, const GeoFramedMetric *metric, const GeoTerm velocity[3]) {
  const int count = graph->count;
  g_autofree gboolean *needed = geo_graph_needs(graph, (const GeoTerm *)metric->g, 16);
  GeoTerm fastest = GEO_ZERO;
  for (GeoTerm i = 1; i < count && !graph->is_full; i++) {
    const GeoNode node = graph->nodes[i];
    const gboolean compares = node.operation == GEO_OP_MIN || node.operation == GEO_OP_MAX;
    if (!needed[i] || !node.inputs ||
        !(compares || node.operation == GEO_OP_EXP || node.operation == GEO_OP_TANH ||
          node.operation == GEO_OP_ABS))
      continue;
    const GeoTerm argument = compares ? ADD(node.a, -node.b) : node.a, side = APPLY(SIGN, argument, 0);
    GeoTerm slopes[4];
    geo_graph_gradient(graph, &argument, (GeoTerm[]){GEO_ONE}, 1, slopes);
    const GeoTerm rate = TIMES(side, ADD(slopes[0], DOT(slopes + 1, velocity)));
    fastest = APPLY(MAX, OVER(rate, ADD(APPLY(ABS, argument, 0), CONSTANT(FEATURE_WIDTH))), fastest);
  }
  return fastest;
}

/* dp/dlambda = (1/2) u^a u^b grad g_ab, less u . grad p for the axes' turning. That leaves the size of p
 * alone, so any multiple of p may be taken from u there. This one cancels the poles' share of it. */
static void find_force(GeoGraph *graph, const GeoFramedMetric *metric, const GeoTerm p[3], const GeoTerm u[4],
                       GeoTerm force[4]) {
  GeoTerm terms[GEO_METRIC_COMPONENTS + 3], weights[GEO_METRIC_COMPONENTS + 3];
  int count = 0;
  for (int i = 0; i < 4; i++)
    for (int j = i; j < 4; j++, count++) {
      terms[count] = metric->g[i][j];
      weights[count] = TIMES(i == j ? TIMES(CONSTANT(0.5), u[i]) : u[i], u[j]);
    }
  for (int i = 0; i < 3; i++, count++)
    terms[count] = p[i], weights[count] = ADD(OVER(p[i], metric->g[2][2]), -u[i + 1]);
  geo_graph_gradient(graph, terms, weights, count, force);
}

void geo_hamilton_equations(GeoGraph *graph, const GeoFramedMetric *metric, gboolean massive,
                            GeoTerm flow[GEO_FLOW_OUTPUTS]) {
  const GeoTerm momentum[3] = {geo_graph_input(graph, GEO_IN_PX), geo_graph_input(graph, GEO_IN_PY),
                               geo_graph_input(graph, GEO_IN_PZ)};
  const Factors factors = factorise(graph, metric->g);
  GeoTerm p[3], p_reduced[3], p_scaled[3], shift_reduced[3], shift_scaled[3];
  for (int i = 0; i < 3; i++)
    p[i] = DOT(metric->axes[i], momentum);
  reduce(graph, &factors, p, p_reduced, p_scaled);
  reduce(graph, &factors, metric->g[0] + 1, shift_reduced, shift_scaled);

  const GeoTerm lapse2 = ADD(DOT(shift_reduced, shift_scaled), -metric->g[0][0]),
                lapse = APPLY(SQRT, lapse2, 0);
  const GeoTerm mass2 = massive ? geo_graph_input(graph, GEO_IN_MASS_SQUARED) : GEO_ZERO;
  const GeoTerm local_energy = APPLY(SQRT, ADD(DOT(p_reduced, p_scaled), mass2), 0);
  GeoTerm u[4] = {OVER(local_energy, lapse)}, force[4];
  for (int i = 2; i >= 0; i--) {
    u[i + 1] = ADD(p_scaled[i], -TIMES(shift_scaled[i], u[0]));
    for (int k = i + 1; k < 3; k++)
      u[i + 1] = ADD(u[i + 1], -TIMES(factors.lower[k][i], u[k + 1]));
  }
  find_force(graph, metric, p, u, force);

  from_axes(graph, metric->axes, u + 1, flow + GEO_FLOW_VELOCITY);
  flow[GEO_FLOW_MARGIN] = lapse2;
  for (int i = 0; i < 3; i++) {
    flow[GEO_FLOW_VELOCITY + i] = OVER(flow[GEO_FLOW_VELOCITY + i], u[0]);
    flow[GEO_FLOW_FORCE + i] = OVER(force[i + 1], u[0]);
    flow[GEO_FLOW_MARGIN] = APPLY(MIN, flow[GEO_FLOW_MARGIN], factors.pivots[i]);
  }
  flow[GEO_FLOW_ENERGY] = ADD(TIMES(lapse, local_energy), -DOT(shift_scaled, p_reduced));
  flow[GEO_FLOW_LOCAL_ENERGY] = local_energy;
  flow[GEO_FLOW_APPROACH] = approach_rate(graph, metric, flow + GEO_FLOW_VELOCITY);
}
