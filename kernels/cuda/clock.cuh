#pragma once

#include <stdint.h>

/* In nanoseconds. It wraps every four seconds. */
static __device__ __forceinline__ uint32_t device_time() {
  uint32_t time;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(time));
  return time;
}

/* The whole warp calls it together, and gets one answer. UINT32_MAX is never spent. */
static __device__ __forceinline__ bool warp_has_spent(uint32_t start, uint32_t nanoseconds) {
  return __any_sync(0xffffffffu, device_time() - start > nanoseconds);
}
