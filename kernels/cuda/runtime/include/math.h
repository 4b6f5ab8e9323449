/* NVRTC has no C library. These headers hold what the kernels need of one, and it knows the functions. */
#pragma once

#define NAN __int_as_float(0x7fffffff)
#define INFINITY __int_as_float(0x7f800000)
#define M_PI 3.14159265358979323846
