element_sources = files(
  'gstgeodesiccamparse.c',
  'gstgeodesiccamsrc.c',
  'gstgeodesiccsvenc.c',
  'gstgeodesicenc.c',
  'gstgeodesicexrenc.c',
  'gstgeodesicfitsenc.c',
  'gstgeodesicskymux.c',
  'gstgeodesictrace.c',
  'common/carry.c',
  'common/cuda_context.c',
  'common/custom_meta.c',
  'common/errors.c',
  'common/map.c',
  'common/parameters.c',
  'common/queries.c',
  'common/sky_frame.c',
)
element_deps = gst_deps + [kernels_dep]
if have_cuda
  element_deps += gst_cuda_dep
endif

subdir('camera')
subdir('encode')
subdir('files')
subdir('keyframes')
subdir('skymux')
subdir('text')
subdir('trace')

elements = static_library('elements', element_sources, dependencies: element_deps, gnu_symbol_visibility: 'hidden')
elements_dep = declare_dependency(link_with: elements, dependencies: element_deps)
