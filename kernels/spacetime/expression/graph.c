#define GEO_DOUBLE 1
#include "kernels/spacetime/expression/graph.h"

#include "kernels/spacetime/expression/interpreter.h"

/* Larger powers go through a logarithm. */
#define LARGEST_MULTIPLIED_POWER 64
#define CANCELLING_DEPTH 8

static guint hash_node(gconstpointer data) {
  const GeoNode *node = data;
  return ((node->operation * 31u + (guint)node->a) * 65599u + (guint)node->b) ^ g_double_hash(&node->value);
}

static gboolean nodes_are_equal(gconstpointer first, gconstpointer second) {
  const GeoNode *one = first, *other = second;
  return one->operation == other->operation && one->a == other->a && one->b == other->b &&
         one->value == other->value;
}

static GeoTerm intern(GeoGraph *graph, GeoNode node) {
  const GeoNode *known = g_hash_table_lookup(graph->known, &node);
  if (known)
    return known->replacement ? known->replacement : (GeoTerm)(known - graph->nodes);
  if (graph->count == GEO_GRAPH_MAX_NODES) {
    graph->is_full = TRUE;
    return GEO_ONE;
  }
  node.inputs |= graph->nodes[node.a].inputs | graph->nodes[node.b].inputs;
  graph->nodes[graph->count] = node;
  g_hash_table_add(graph->known, &graph->nodes[graph->count]);
  return graph->count++;
}

GeoGraph *geo_graph_new(void) {
  GeoGraph *graph = g_new(GeoGraph, 1);
  *graph =
      (GeoGraph){g_new(GeoNode, GEO_GRAPH_MAX_NODES), 1, FALSE, g_hash_table_new(hash_node, nodes_are_equal)};
  graph->nodes[0] = (GeoNode){GEO_OP_CONSTANT};
  geo_graph_constant(graph, 0);
  geo_graph_constant(graph, 1);
  return graph;
}

void geo_graph_free(GeoGraph *graph) {
  g_hash_table_unref(graph->known);
  g_free(graph->nodes);
  g_free(graph);
}

static int sign_of(GeoTerm term) {
  return term < 0 ? -1 : 1;
}

static gboolean is_constant(const GeoGraph *graph, GeoTerm term) {
  return graph->nodes[ABS(term)].operation == GEO_OP_CONSTANT;
}

static double value_of(const GeoGraph *graph, GeoTerm constant) {
  return sign_of(constant) * graph->nodes[ABS(constant)].value;
}

GeoTerm geo_graph_constant(GeoGraph *graph, double value) {
  return (value < 0 ? -1 : 1) * intern(graph, (GeoNode){GEO_OP_CONSTANT, .value = fabs(value)});
}

GeoTerm geo_graph_input(GeoGraph *graph, int number) {
  return intern(graph,
                (GeoNode){GEO_OP_INPUT, .value = number, .inputs = number < GEO_INPUTS ? 1u << number : 0});
}

GeoTerm geo_graph_unsigned(GeoGraph *graph, GeoTerm term) {
  return term >= 0 ? term : term == -GEO_ZERO ? GEO_ZERO : intern(graph, (GeoNode){GEO_OP_NEGATE, -term});
}

/* Constants are folded by the interpreter itself, so they get the values that they would at run time. */
static GeoTerm make(GeoGraph *graph, GeoOperation operation, GeoTerm a, GeoTerm b) {
  if (!is_constant(graph, a) || !is_constant(graph, b))
    return intern(graph, (GeoNode){operation, geo_graph_unsigned(graph, a), geo_graph_unsigned(graph, b)});
  const GeoInstruction tape[] = {
      {GEO_OP_INPUT, 0, 0, 0}, {GEO_OP_INPUT, 1, 0, 1}, {operation, 2, 0, 1}, {GEO_OP_OUTPUT, 0, 2, 0}};
  double value = 0;
  tape_run(tape, G_N_ELEMENTS(tape), NULL, (double[]){value_of(graph, a), value_of(graph, b)}, &value);
  return geo_graph_constant(graph, value);
}

GeoTerm geo_graph_add(GeoGraph *graph, GeoTerm a, GeoTerm b) {
  const GeoTerm first = ABS(a) < ABS(b) ? a : b, second = ABS(a) < ABS(b) ? b : a;
  if (ABS(first) == GEO_ZERO)
    return second;
  if (first == -second)
    return GEO_ZERO;
  const GeoOperation operation = sign_of(first) == sign_of(second) ? GEO_OP_ADD : GEO_OP_SUBTRACT;
  return sign_of(first) * make(graph, operation, ABS(first), ABS(second));
}

GeoTerm geo_graph_multiply(GeoGraph *graph, GeoTerm a, GeoTerm b) {
  const GeoTerm first = MIN(ABS(a), ABS(b)), second = MAX(ABS(a), ABS(b));
  const GeoNode *later = &graph->nodes[second];
  if (first == GEO_ZERO)
    return GEO_ZERO;
  const GeoTerm size = first == GEO_ONE                                     ? second
                       : first == second && later->operation == GEO_OP_SQRT ? later->a
                       : later->operation == GEO_OP_RECIPROCAL && later->a == first
                           ? GEO_ONE
                           : make(graph, GEO_OP_MULTIPLY, first, second);
  return sign_of(a) * sign_of(b) * size;
}

GeoTerm geo_graph_apply(GeoGraph *graph, GeoOperation operation, GeoTerm a, GeoTerm b) {
  const GeoNode *operand = &graph->nodes[ABS(a)];
  if (operation == GEO_OP_RECIPROCAL && operand->operation == GEO_OP_RECIPROCAL)
    return sign_of(a) * operand->a;
  if (operation == GEO_OP_RECIPROCAL || operation == GEO_OP_SIN || operation == GEO_OP_TANH)
    return sign_of(a) * make(graph, operation, ABS(a), 0);
  return make(graph, operation, operation == GEO_OP_COS || operation == GEO_OP_ABS ? ABS(a) : a, b);
}

GeoTerm geo_graph_divide(GeoGraph *graph, GeoTerm a, GeoTerm b) {
  if (is_constant(graph, a) && is_constant(graph, b))
    return geo_graph_constant(graph, value_of(graph, a) / value_of(graph, b));
  return geo_graph_multiply(graph, a, geo_graph_apply(graph, GEO_OP_RECIPROCAL, b, 0));
}

GeoTerm geo_graph_power(GeoGraph *graph, GeoTerm base, GeoTerm exponent) {
  const double size = fabs(value_of(graph, exponent));
  if (!is_constant(graph, exponent) || !(size <= LARGEST_MULTIPLIED_POWER) || 2 * size != floor(2 * size))
    return make(graph, GEO_OP_POWER, base, exponent);
  GeoTerm product = size == floor(size) ? GEO_ONE : geo_graph_apply(graph, GEO_OP_SQRT, base, 0);
  for (int left = (int)size; left > 0; left /= 2, base = geo_graph_multiply(graph, base, base))
    if (left % 2)
      product = geo_graph_multiply(graph, product, base);
  return exponent < 0 ? geo_graph_divide(graph, GEO_ONE, product) : product;
}

GeoTerm geo_graph_dot(GeoGraph *graph, const GeoTerm a[3], const GeoTerm b[3]) {
  GeoTerm sum = GEO_ZERO;
  for (int i = 0; i < 3; i++)
    sum = geo_graph_add(graph, sum, geo_graph_multiply(graph, a[i], b[i]));
  return sum;
}

/* 0 if the factor is not there. */
// NOLINTNEXTLINE(misc-no-recursion): at most CANCELLING_DEPTH deep
static GeoTerm without_factor(GeoGraph *graph, GeoTerm term, GeoTerm factor, int depth) {
  const GeoNode node = graph->nodes[ABS(term)];
  if (ABS(term) == ABS(factor))
    return sign_of(term) * sign_of(factor) * GEO_ONE;
  if (depth == 0 || node.operation < GEO_OP_ADD || node.operation > GEO_OP_MULTIPLY)
    return 0;
  const GeoTerm a = without_factor(graph, node.a, factor, depth - 1),
                b = without_factor(graph, node.b, factor, depth - 1);
  if (node.operation == GEO_OP_MULTIPLY)
    return a || b ? sign_of(term) * geo_graph_multiply(graph, a ? a : node.a, a ? node.b : b) : 0;
  return a && b ? sign_of(term) * geo_graph_add(graph, a, node.operation == GEO_OP_ADD ? b : -b) : 0;
}

GeoTerm geo_graph_cancel(GeoGraph *graph, GeoTerm a, GeoTerm b) {
  const GeoTerm quotient = without_factor(graph, a, b, CANCELLING_DEPTH);
  return quotient ? quotient : geo_graph_divide(graph, a, b);
}

void geo_graph_replace(GeoGraph *graph, GeoTerm term, GeoTerm replacement) {
  graph->nodes[ABS(term)].replacement = sign_of(term) * replacement;
}

gboolean *geo_graph_needs(const GeoGraph *graph, const GeoTerm *terms, int count) {
  gboolean *needed = g_new0(gboolean, graph->count);
  for (int i = 0; i < count; i++)
    needed[ABS(terms[i])] = TRUE;
  for (int i = graph->count - 1; i > 0; i--)
    if (needed[i])
      needed[graph->nodes[i].a] = needed[graph->nodes[i].b] = TRUE;
  return needed;
}
