#define GEO_DOUBLE
#include "kernels/general/march_cpu.c" // NOLINT(bugprone-suspicious-include): the same code, in doubles
