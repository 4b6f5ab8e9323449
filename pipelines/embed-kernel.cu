#include "embed-kernel.h"

static __device__ unsigned long long totals[3];

/* A block for each row. */
static __global__ void add_rows(const char *pixels, size_t stride, int width) {
  const uchar4 *row = (const uchar4 *)(pixels + blockIdx.x * stride);
  unsigned long long red = 0, green = 0, blue = 0;
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    red += row[x].x, green += row[x].y, blue += row[x].z;
  atomicAdd(&totals[0], red);
  atomicAdd(&totals[1], green);
  atomicAdd(&totals[2], blue);
}

static const char *text_of(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

/* A program that links with -lcuda can simply call cuCtxGetCurrent. This one also starts without a driver. */
const char *open_primary_context(int device, CUcontext *context) {
  CUresult (*get_current)(CUcontext *) = nullptr;
  cudaError_t error = cudaSetDevice(device);
  if (error == cudaSuccess)
    error = cudaFree(nullptr); /* makes the context */
  if (error == cudaSuccess)
#if CUDART_VERSION >= 12050
    error =
        cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", (void **)&get_current, 12000, cudaEnableDefault);
#else
    error = cudaGetDriverEntryPoint("cuCtxGetCurrent", (void **)&get_current, cudaEnableDefault);
#endif
  if (error == cudaSuccess && (!get_current || get_current(context) != CUDA_SUCCESS || !*context))
    error = cudaErrorDeviceUninitialized;
  return text_of(error);
}

const char *sum_colours(const void *pixels, int stride, int width, int height, unsigned long long sums[3]) {
  const unsigned long long zeros[3] = {};
  cudaMemcpyToSymbol(totals, zeros, sizeof zeros);
  add_rows<<<height, 32>>>((const char *)pixels, stride, width);
  /* This waits for the kernel, which must be done before the frame goes back to its pool. */
  cudaMemcpyFromSymbol(sums, totals, sizeof zeros);
  return text_of(cudaGetLastError());
}
