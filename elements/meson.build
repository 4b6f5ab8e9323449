element_sources = files(
  'gstgeodesiccamparse.c',
  'gstgeodesiccamsrc.c',
  'gstgeodesicexrenc.c',
  'gstgeodesicfitsenc.c',
  'gstgeodesictrace.c',
  'common/cuda_context.c',
  'common/errors.c',
  'common/map.c',
  'common/parameters.c',
)
element_deps = gst_deps + [kernels_dep]
if have_cuda
  element_deps += gst_cuda_dep
endif

subdir('camera')
subdir('files')
subdir('keyframes')
subdir('text')
subdir('trace')

elements = static_library('elements', element_sources, dependencies: element_deps, gnu_symbol_visibility: 'hidden')
elements_dep = declare_dependency(link_with: elements, dependencies: element_deps)
