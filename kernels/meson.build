kernels = static_library('kernels', 'physics/kerr_newman.c', 'physics/rotation.c',
  include_directories: root_include, dependencies: [glib_dep, math_dep], gnu_symbol_visibility: 'hidden')
kernels_dep = declare_dependency(link_with: kernels, include_directories: root_include,
  dependencies: [glib_dep, math_dep])
