/* Expressions as a graph, in which equal expressions are one node and constants are folded. */
#pragma once

#include "kernels/data/tape.h"

#include <glib.h>

#define GEO_GRAPH_MAX_NODES 60000

/* A node's number, from 1. With a minus sign it is that node's negative, so signs cost no nodes. */
typedef int GeoTerm;

enum { GEO_ZERO = 1, GEO_ONE };

typedef struct {
  GeoOperation operation;
  GeoTerm a, b;        /* positive, and earlier than this node; 0 if it has no such operand */
  double value;        /* of a constant, or an input's number */
  guint inputs;        /* a bit for each of the GEO_INPUTS that it depends on. Parameters have none. */
  GeoTerm replacement; /* or 0 */
} GeoNode;

typedef struct {
  GeoNode *nodes;
  int count;
  gboolean is_full; /* then further results are meaningless */
  GHashTable *known;
} GeoGraph;

GeoGraph *geo_graph_new(void);
void geo_graph_free(GeoGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GeoGraph, geo_graph_free)

GeoTerm geo_graph_constant(GeoGraph *graph, double value);
GeoTerm geo_graph_input(GeoGraph *graph, int number);
GeoTerm geo_graph_add(GeoGraph *graph, GeoTerm a, GeoTerm b);
GeoTerm geo_graph_multiply(GeoGraph *graph, GeoTerm a, GeoTerm b);
GeoTerm geo_graph_divide(GeoGraph *graph, GeoTerm a, GeoTerm b);
GeoTerm geo_graph_power(GeoGraph *graph, GeoTerm base, GeoTerm exponent);
/* Any operation from GEO_OP_RECIPROCAL on. `b` is 0 for those of one operand. */
GeoTerm geo_graph_apply(GeoGraph *graph, GeoOperation operation, GeoTerm a, GeoTerm b);
GeoTerm geo_graph_dot(GeoGraph *graph, const GeoTerm a[3], const GeoTerm b[3]);
/* A quotient that costs nothing and rounds nothing where `a` is written with the factor `b`. */
GeoTerm geo_graph_cancel(GeoGraph *graph, GeoTerm a, GeoTerm b);

/* From now on, whoever makes the first gets the second. */
void geo_graph_replace(GeoGraph *graph, GeoTerm term, GeoTerm replacement);
/* The same value as a node of its own, without a sign. */
GeoTerm geo_graph_unsigned(GeoGraph *graph, GeoTerm term);
/* A new array that says, for each node, whether any of the terms needs it. */
gboolean *geo_graph_needs(const GeoGraph *graph, const GeoTerm *terms, int count);

/* The sum of weights[i] times the derivative of terms[i], by t, x, y and z. */
void geo_graph_gradient(GeoGraph *graph, const GeoTerm *terms, const GeoTerm *weights, int count,
                        GeoTerm gradient[4]);
