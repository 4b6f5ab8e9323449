/* Recursive descent. From the loosest to the tightest: sums, products, signs, and powers, which group from
 * the right. So -x^2 is -(x^2), and 2^-x is allowed. */
#include "kernels/spacetime/expression/parser.h"

#include "kernels/api/error.h"
#include "kernels/spacetime/expression/notation.h"

#include <math.h>
#include <string.h>

#define LONGEST_NAME_SHOWN 40

typedef struct {
  GeoGraph *graph;
  GHashTable *names;
  const char *at;
  int depth;
  GError **error;
} Parser;

#define FAIL(parser, ...) (GEO_SET_ERROR((parser)->error, GEO_ERROR_FORMAT, __VA_ARGS__), 0)

static GeoTerm tangent(GeoGraph *graph, GeoTerm x) {
  return OVER(APPLY(SIN, x, 0), APPLY(COS, x, 0));
}

static GeoTerm other_side(GeoGraph *graph, GeoTerm x) {
  return APPLY(SQRT, TIMES(ADD(GEO_ONE, -x), ADD(GEO_ONE, x)), 0);
}

static GeoTerm arc_sine(GeoGraph *graph, GeoTerm x) {
  return APPLY(ATAN2, x, other_side(graph, x));
}

static GeoTerm arc_cosine(GeoGraph *graph, GeoTerm x) {
  return APPLY(ATAN2, other_side(graph, x), x);
}

static GeoTerm arc_tangent(GeoGraph *graph, GeoTerm x) {
  return APPLY(ATAN2, x, GEO_ONE);
}

static GeoTerm hyperbolic_cosine(GeoGraph *graph, GeoTerm x) {
  return TIMES(CONSTANT(0.5), ADD(APPLY(EXP, x, 0), APPLY(EXP, -x, 0)));
}

/* A difference of exponentials would cancel near 0. */
static GeoTerm hyperbolic_sine(GeoGraph *graph, GeoTerm x) {
  return TIMES(APPLY(TANH, x, 0), hyperbolic_cosine(graph, x));
}

typedef struct {
  const char *name;
  int arguments;
  GeoOperation operation;
  GeoTerm (*compose)(GeoGraph *graph, GeoTerm x); /* for a function that is no operation */
} Function;

static const Function functions[] = {
    {"sqrt", 1, GEO_OP_SQRT},
    {"exp", 1, GEO_OP_EXP},
    {"log", 1, GEO_OP_LOG},
    {"abs", 1, GEO_OP_ABS},
    {"min", 2, GEO_OP_MIN},
    {"max", 2, GEO_OP_MAX},
    {"sin", 1, GEO_OP_SIN},
    {"cos", 1, GEO_OP_COS},
    {"tan", 1, .compose = tangent},
    {"asin", 1, .compose = arc_sine},
    {"acos", 1, .compose = arc_cosine},
    {"atan", 1, .compose = arc_tangent},
    {"atan2", 2, GEO_OP_ATAN2},
    {"sinh", 1, .compose = hyperbolic_sine},
    {"cosh", 1, .compose = hyperbolic_cosine},
    {"tanh", 1, GEO_OP_TANH},
};

static const Function *find_function(const char *name) {
  for (guint i = 0; i < G_N_ELEMENTS(functions); i++)
    if (strcmp(functions[i].name, name) == 0)
      return &functions[i];
  return NULL;
}

gboolean geo_formula_has_function(const char *name) {
  return find_function(name) != NULL;
}

gsize geo_formula_name_length(const char *text) {
  const char *end = text;
  while (*end == '_' || (end == text ? g_unichar_isalpha : g_unichar_isalnum)(g_utf8_get_char(end)))
    end = g_utf8_next_char(end);
  return end - text;
}

static void skip_spaces(Parser *parser) {
  while (g_unichar_isspace(g_utf8_get_char(parser->at)))
    parser->at = g_utf8_next_char(parser->at);
}

static gboolean accept(Parser *parser, const char *symbol) {
  skip_spaces(parser);
  if (!g_str_has_prefix(parser->at, symbol))
    return FALSE;
  parser->at += strlen(symbol);
  return TRUE;
}

/* Formulas that are pasted from a paper have the typeset signs. */
static gboolean accept_minus(Parser *parser) {
  return accept(parser, "-") || accept(parser, "\u2212") || accept(parser, "\u2013");
}

static gboolean accept_times(Parser *parser) {
  return accept(parser, "*") || accept(parser, "\u00b7") || accept(parser, "\u00d7");
}

static GeoTerm fail_expecting(Parser *parser, const char *expected) {
  const char *at = parser->at;
  if (!*at)
    return FAIL(parser, "expected %s, but the formula ends", expected);
  if (!g_unichar_isprint(g_utf8_get_char(at)))
    return FAIL(parser, "expected %s, but found the character U+%04X", expected, g_utf8_get_char(at));
  return FAIL(parser, "expected %s, but found \"%.*s\"", expected, (int)(g_utf8_next_char(at) - at), at);
}

/* After a whole expression. */
static GeoTerm fail_unexpected(Parser *parser, const char *expected) {
  const char *at = parser->at;
  if (at[0] == ',' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))
    return FAIL(parser, "a number takes a decimal point, not a comma");
  if (*at == '(' || g_unichar_isalnum(g_utf8_get_char(at)))
    return fail_expecting(parser, "an operator (a product needs its *)");
  return fail_expecting(parser, expected);
}

static GeoTerm parse_number(Parser *parser) {
  g_autofree char *digits = g_strndup(parser->at, strspn(parser->at, G_CSET_DIGITS ".eE+-"));
  char *end;
  const double value = g_ascii_strtod(digits, &end);
  if (end == digits)
    return fail_expecting(parser, "a number, a name or \"(\"");
  if (!isfinite(value))
    return FAIL(parser, "the number is too large");
  parser->at += end - digits;
  return geo_graph_constant(parser->graph, value);
}

// NOLINTBEGIN(misc-no-recursion): at most GEO_FORMULA_MAX_DEPTH deep
static GeoTerm parse_sum(Parser *parser);

static GeoTerm parse_call(Parser *parser, const Function *function) {
  GeoTerm arguments[2] = {0};
  if (!accept(parser, "("))
    return FAIL(parser, "%s is a function, so its argument goes in parentheses", function->name);
  for (int i = 0; i < function->arguments; i++) {
    const gboolean is_last = i == function->arguments - 1;
    if (!(arguments[i] = parse_sum(parser)))
      return 0;
    if (accept(parser, is_last ? ")" : ","))
      continue;
    if (*parser->at == (is_last ? ',' : ')'))
      return FAIL(parser, "%s takes %s", function->name,
                  function->arguments == 1 ? "one argument" : "two arguments");
    return fail_unexpected(parser, is_last ? "\")\"" : "\",\"");
  }
  return function->compose ? function->compose(parser->graph, arguments[0])
                           : geo_graph_apply(parser->graph, function->operation, arguments[0], arguments[1]);
}

static GeoTerm fail_unknown(Parser *parser, const char *name) {
  g_autofree char *shown = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_NAME_SHOWN));
  g_autofree char *lower = g_ascii_strdown(name, -1);
  if (find_function(lower) || g_hash_table_contains(parser->names, lower))
    return FAIL(parser, "unknown name \"%s\"; names are case-sensitive, so did you mean \"%s\"?", shown,
                lower);
  if (parser->at[strlen(name)] != '(')
    return FAIL(parser, "unknown name \"%s\"; it is no coordinate, parameter or earlier definition", shown);
  g_autoptr(GString) known = g_string_new(NULL);
  for (guint i = 0; i < G_N_ELEMENTS(functions); i++)
    g_string_append_printf(known, " %s", functions[i].name);
  return FAIL(parser, "unknown name \"%s\"; the functions are%s", shown, known->str);
}

static GeoTerm parse_atom(Parser *parser) {
  if (accept(parser, "(")) {
    const GeoTerm inner = parse_sum(parser);
    return !inner || accept(parser, ")") ? inner : fail_unexpected(parser, "\")\"");
  }
  g_autofree char *name = g_strndup(parser->at, geo_formula_name_length(parser->at));
  if (!*name)
    return parse_number(parser);
  const Function *function = find_function(name);
  const GeoTerm named = GPOINTER_TO_INT(g_hash_table_lookup(parser->names, name));
  if (!function && !named)
    return fail_unknown(parser, name);
  parser->at += strlen(name);
  return function ? parse_call(parser, function) : named;
}

static GeoTerm parse_signed(Parser *parser) {
  int sign = 1;
  for (gboolean minus; (minus = accept_minus(parser)) || accept(parser, "+");)
    sign = minus ? -sign : sign;
  if (parser->depth++ > GEO_FORMULA_MAX_DEPTH)
    return FAIL(parser, "the formula is nested past the limit of %d levels", GEO_FORMULA_MAX_DEPTH);
  GeoTerm term = parse_atom(parser);
  if (term && (accept(parser, "^") || accept(parser, "**"))) {
    const GeoTerm exponent = parse_signed(parser);
    term = exponent ? geo_graph_power(parser->graph, term, exponent) : 0;
  }
  parser->depth--;
  return sign * term;
}

static GeoTerm parse_product(Parser *parser) {
  GeoTerm product = parse_signed(parser);
  for (gboolean divides; product && ((divides = accept(parser, "/")) || accept_times(parser));) {
    const GeoTerm factor = parse_signed(parser);
    product = factor ? (divides ? geo_graph_divide : geo_graph_multiply)(parser->graph, product, factor) : 0;
  }
  return product;
}

static GeoTerm parse_sum(Parser *parser) {
  GeoTerm sum = parse_product(parser);
  for (gboolean minus; sum && ((minus = accept_minus(parser)) || accept(parser, "+"));) {
    const GeoTerm term = parse_product(parser);
    sum = term ? geo_graph_add(parser->graph, sum, minus ? -term : term) : 0;
  }
  return sum;
}
// NOLINTEND(misc-no-recursion)

GeoTerm geo_formula_parse(GeoGraph *graph, GHashTable *names, const char *text, const char **fault,
                          GError **error) {
  Parser parser = {graph, names, text, .error = error};
  GeoTerm term = parse_sum(&parser);
  const GeoNode *node = &graph->nodes[ABS(term)];
  if (term && *parser.at) {
    term = *parser.at == ')' ? FAIL(&parser, "this \")\" closes nothing")
                             : fail_unexpected(&parser, "an operator");
  } else if (node->operation == GEO_OP_CONSTANT && !isfinite(node->value)) {
    parser.at = text;
    term = FAIL(&parser, "the value is not a finite number");
  }
  *fault = parser.at;
  return term;
}
