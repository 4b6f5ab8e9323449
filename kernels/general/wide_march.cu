#define GEO_DOUBLE
#include "kernels/general/march.cu"
