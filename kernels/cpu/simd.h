#pragma once

/* The instruction sets that the CPU kernels are built for. BASELINE is SSE2 or NEON. */
typedef enum { GEO_SIMD_AUTO, GEO_SIMD_NONE, GEO_SIMD_BASELINE, GEO_SIMD_AVX2, GEO_SIMD_AVX512 } GeoSimd;
