element_sources = files(
  'gstgeodesiccamparse.c',
  'gstgeodesiccamsrc.c',
  'gstgeodesicexrenc.c',
  'gstgeodesicfitsenc.c',
  'gstgeodesictrace.c',
  'common/errors.c',
  'common/map.c',
  'common/parameters.c',
)
element_deps = gst_deps + [kernels_dep]

subdir('camera')
subdir('files')
subdir('keyframes')
subdir('text')
subdir('trace')

elements = static_library('elements', element_sources, dependencies: element_deps, gnu_symbol_visibility: 'hidden')
elements_dep = declare_dependency(link_with: elements, dependencies: element_deps)
