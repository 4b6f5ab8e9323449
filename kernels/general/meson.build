kernel_sources += files('geometry.c', 'geometry_check.c')
