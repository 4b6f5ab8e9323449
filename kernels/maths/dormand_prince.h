/* The Butcher tableau of the 5(4) pair of Dormand & Prince (1980), with Shampine's dense output. */
#pragma once

/* The last stage is at the step's end, and is the next step's first. */
#define DORMAND_PRINCE_STAGES 7

/* A row for each stage after the first. The last row is the fifth-order result. */
#define DORMAND_PRINCE_STAGE_WEIGHTS                                                                         \
  {                                                                                                          \
    {1.0 / 5}, {3.0 / 40, 9.0 / 40}, {44.0 / 45, -56.0 / 15, 32.0 / 9},                                      \
        {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},                                     \
        {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},                           \
        {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},                               \
  }

/* The share of the step at which each of those stages lies. */
#define DORMAND_PRINCE_STAGE_TIMES                                                                           \
  { 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1 }

/* The fifth-order result less the fourth-order one. */
#define DORMAND_PRINCE_ERROR_WEIGHTS                                                                         \
  { 71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40 }

/* Of s^2 (1 - s)^2 at the share s of the step, which is added to the Hermite cubic through its ends. */
#define DORMAND_PRINCE_DENSE_WEIGHTS                                                                         \
  {                                                                                                          \
    -12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,               \
        701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423                      \
  }
