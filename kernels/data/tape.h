/* A straight-line program that evaluates a metric's formulas. */
#pragma once

#include <stdint.h>

#define GEO_TAPE_MAX_LENGTH 20000
#define GEO_TAPE_MAX_SLOTS 1024
#define GEO_TAPE_MAX_CONSTANTS 2048

// clang-format off
/* X(NAME, operands, its value in C). The functions are those of spacetime/expression/operations.h. */
#define GEO_OPERATIONS(X) \
  X(ADD, 2, a + b) \
  X(SUBTRACT, 2, a - b) \
  X(MULTIPLY, 2, a * b) \
  X(MULTIPLY_ADD, 3, a * b + c) \
  X(MULTIPLY_SUBTRACT, 3, a * b - c) \
  X(SUBTRACT_PRODUCT, 3, c - a * b) \
  X(NEGATE, 1, -a) \
  X(RECIPROCAL, 1, 1.0f / a) \
  X(SQRT, 1, formula_sqrt(a)) \
  X(EXP, 1, formula_exp(a)) \
  X(LOG, 1, formula_log(a)) \
  X(POWER, 2, formula_power(a, b)) \
  X(ABS, 1, formula_abs(a)) \
  X(SIGN, 1, formula_sign(a)) \
  X(MIN, 2, formula_min(a, b)) \
  X(MAX, 2, formula_max(a, b)) \
  X(SIN, 1, formula_sin(a)) \
  X(COS, 1, formula_cos(a)) \
  X(TANH, 1, formula_tanh(a)) \
  X(ATAN2, 2, vatan2(a, b))

#define GEO_OPERATION_ENUMERATOR(name, ...) GEO_OP_##name,
/* The first three have the number of a constant, an input or an output in `b`. An output's value is in `a`. */
typedef enum { GEO_OP_CONSTANT, GEO_OP_INPUT, GEO_OP_OUTPUT, GEO_OPERATIONS(GEO_OPERATION_ENUMERATOR) } GeoOperation;
// clang-format on

/* The result and the operands are numbers of slots. */
typedef struct {
  uint16_t operation, result, a, b, c;
} GeoInstruction;

/* An event, and a covariant momentum there. On the host the metric's parameters follow. */
enum {
  GEO_IN_T,
  GEO_IN_X,
  GEO_IN_Y,
  GEO_IN_Z,
  GEO_IN_PX,
  GEO_IN_PY,
  GEO_IN_PZ,
  GEO_IN_MASS_SQUARED,
  GEO_INPUTS
};

/* Hamilton's equations with t as their parameter, as in doc/metric-files.md. */
enum {
  GEO_FLOW_VELOCITY,                      /* dx/dt: x, y, z */
  GEO_FLOW_FORCE = GEO_FLOW_VELOCITY + 3, /* dp/dt: x, y, z */
  GEO_FLOW_ENERGY = GEO_FLOW_FORCE + 3,   /* -p_t */
  GEO_FLOW_LOCAL_ENERGY,                  /* as the normal observer measures it */
  GEO_FLOW_MARGIN,                        /* positive where g is Lorentzian and the slice is spacelike */
  GEO_FLOW_APPROACH, /* 1 over the time, backwards, to the nearest sharp feature of the formulas */
  GEO_FLOW_OUTPUTS,
};
