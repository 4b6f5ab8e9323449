/* The application's own CUDA code, which uses the runtime API and so the primary context. */
#pragma once

#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These return NULL, or what went wrong. */
const char *open_primary_context(int device, CUcontext *context);
/* Adds up the red, green and blue of RGBA pixels in device memory. */
const char *sum_colours(const void *pixels, int stride, int width, int height, unsigned long long sums[3]);

#ifdef __cplusplus
}
#endif
