/* The CUDA driver, loaded at run time so that the plugin also loads where there is none. */
#pragma once

#include <cuda.h>
#include <glib.h>

// clang-format off
#define GEO_CUDA_FUNCTIONS(X)                                                                                \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString)                                                        \
  X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetAttribute)                                             \
  X(cuCtxGetDevice) X(cuCtxPushCurrent) X(cuCtxPopCurrent)                                                   \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuLaunchKernel)                             \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                             \
  X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost)                                              \
  X(cuMemsetD8Async) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoH)                               \
  X(cuStreamCreate) X(cuStreamCreateWithPriority) X(cuStreamDestroy)                                         \
  X(cuStreamSynchronize) X(cuStreamWaitEvent)                                                                \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime)
// clang-format on

#define GEO_CUDA_POINTER(function) __typeof__(function) *function; // NOLINT(bugprone-macro-parentheses)

typedef struct {
  GEO_CUDA_FUNCTIONS(GEO_CUDA_POINTER)
  int devices;
} GeoCudaDriver;

/* Starts the driver, once for the process. NULL, with the reason, if it is missing, fails or has no GPU. */
const GeoCudaDriver *geo_cuda_driver(GError **error);
