/* Runs a tape on a set of lanes. */
#pragma once

#include "kernels/data/tape.h"
#include "kernels/spacetime/expression/operations.h"

#define OPERANDS_1 const real a = slots[step->a]
#define OPERANDS_2 OPERANDS_1, b = slots[step->b]
#define OPERANDS_3 OPERANDS_2, c = slots[step->c]
#define RUN_OPERATION(name, operands, value)                                                                 \
  case GEO_OP_##name: {                                                                                      \
    OPERANDS_##operands;                                                                                     \
    slots[step->result] = value;                                                                             \
    break;                                                                                                   \
  }

GEO_OUTLINED_FN void tape_run(const GeoInstruction *tape, int length, const scalar *constants,
                              const real *inputs, real *outputs) {
  real slots[GEO_TAPE_MAX_SLOTS];
  // NOLINTBEGIN(clang-analyzer-core.*): a tape writes each slot before it reads it
  for (const GeoInstruction *step = tape; step < tape + length; step++)
    switch ((GeoOperation)step->operation) {
      GEO_OPERATIONS(RUN_OPERATION)
    case GEO_OP_CONSTANT:
      slots[step->result] = splat(constants[step->b]);
      break;
    case GEO_OP_INPUT:
      slots[step->result] = inputs[step->b];
      break;
    case GEO_OP_OUTPUT:
      outputs[step->b] = slots[step->a];
      break;
    }
  // NOLINTEND(clang-analyzer-core.*)
}
