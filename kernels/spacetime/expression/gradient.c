/* Automatic differentiation in reverse mode (Griewank & Walther 2008, chapter 3). One sweep gives all four
 * derivatives of a weighted sum, for about twice the cost of its value. */
#include "kernels/spacetime/expression/notation.h"

#define COORDINATES (1u << GEO_IN_T | 1u << GEO_IN_X | 1u << GEO_IN_Y | 1u << GEO_IN_Z)
/* Keeps the slope of a distance finite where it vanishes, as at the centre of a bubble. */
#define LEAST_ROOT 1e-15

/* Of the node `self`, by its first operand or by its second. */
static GeoTerm slope_of(GeoGraph *graph, GeoTerm self, gboolean by_first) {
  const GeoNode node = graph->nodes[self];
  const GeoTerm a = node.a, b = node.b;
  switch (node.operation) {
  case GEO_OP_SUBTRACT:
    return by_first ? GEO_ONE : -GEO_ONE;
  case GEO_OP_MULTIPLY:
    return by_first ? b : a;
  case GEO_OP_NEGATE:
    return -GEO_ONE;
  case GEO_OP_RECIPROCAL:
    return -TIMES(self, self);
  case GEO_OP_SQRT:
    return OVER(CONSTANT(0.5), APPLY(MAX, self, CONSTANT(LEAST_ROOT)));
  case GEO_OP_EXP:
    return self;
  case GEO_OP_LOG:
    return OVER(GEO_ONE, a);
  case GEO_OP_POWER:
    return by_first ? TIMES(b, geo_graph_power(graph, a, ADD(b, -GEO_ONE))) : TIMES(self, APPLY(LOG, a, 0));
  case GEO_OP_ABS:
    return APPLY(SIGN, a, 0);
  case GEO_OP_SIGN:
    return GEO_ZERO;
  case GEO_OP_MIN:
  case GEO_OP_MAX: {
    const GeoTerm lead = TIMES(CONSTANT(0.5), APPLY(SIGN, ADD(a, -b), 0));
    return ADD(CONSTANT(0.5), by_first == (node.operation == GEO_OP_MAX) ? lead : -lead);
  }
  case GEO_OP_SIN:
    return APPLY(COS, a, 0);
  case GEO_OP_COS:
    return -APPLY(SIN, a, 0);
  case GEO_OP_TANH:
    return ADD(GEO_ONE, -TIMES(self, self));
  case GEO_OP_ATAN2:
    return OVER(by_first ? b : -a, ADD(TIMES(a, a), TIMES(b, b)));
  default:
    return GEO_ONE;
  }
}

static GeoTerm plus(GeoGraph *graph, GeoTerm sum_or_none, GeoTerm term) {
  return sum_or_none ? ADD(sum_or_none, term) : term;
}

void geo_graph_gradient(GeoGraph *graph, const GeoTerm *terms, const GeoTerm *weights, int count,
                        GeoTerm gradient[4]) {
  int last = 0;
  for (int i = 0; i < count; i++)
    last = MAX(last, ABS(terms[i]));
  g_autofree GeoTerm *adjoints = g_new0(GeoTerm, last + 1);
  for (int i = 0; i < count; i++)
    adjoints[ABS(terms[i])] = plus(graph, adjoints[ABS(terms[i])], terms[i] < 0 ? -weights[i] : weights[i]);
  for (int i = 0; i < 4; i++)
    gradient[i] = GEO_ZERO;

  for (GeoTerm self = last; self > 0 && !graph->is_full; self--) {
    const GeoNode node = graph->nodes[self];
    if (ABS(adjoints[self]) <= GEO_ZERO || !(node.inputs & COORDINATES))
      continue;
    if (node.operation == GEO_OP_INPUT)
      gradient[(int)node.value] = adjoints[self];
    if (graph->nodes[node.a].inputs & COORDINATES)
      adjoints[node.a] = plus(graph, adjoints[node.a], TIMES(adjoints[self], slope_of(graph, self, TRUE)));
    if (graph->nodes[node.b].inputs & COORDINATES)
      adjoints[node.b] = plus(graph, adjoints[node.b], TIMES(adjoints[self], slope_of(graph, self, FALSE)));
  }
}
