/* Short names for building expressions, in a function that has a `graph`. */
#pragma once

#include "kernels/spacetime/expression/graph.h"

#define ADD(a, b) geo_graph_add(graph, a, b)
#define TIMES(a, b) geo_graph_multiply(graph, a, b)
#define OVER(a, b) geo_graph_divide(graph, a, b)
#define APPLY(operation, a, b) geo_graph_apply(graph, GEO_OP_##operation, a, b)
#define CONSTANT(value) geo_graph_constant(graph, value)
#define DOT(a, b) geo_graph_dot(graph, a, b)
