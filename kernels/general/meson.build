kernel_sources += files('chunks.c', 'geometry.c', 'geometry_check.c', 'march_plan.c')
general_cpu_sources = files('march_cpu.c', 'shade_cpu.c', 'wide_march_cpu.c')
