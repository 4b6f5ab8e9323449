kernel_sources = files(
  'assets.c',
  'backend.c',
  'renderer.c',
  'schedule.c',
  'cpu/backend.c',
  'cpu/workers.c',
  'general/emission_host.c',
  'host/bloom.c',
  'host/colour.c',
  'host/disk.c',
  'host/film.c',
  'host/galaxy.c',
  'host/pose.c',
  'host/sampling.c',
  'host/scene_check.c',
  'host/sky.c',
  'host/sky_pyramid.c',
  'host/star_tiers.c',
  'host/video_sky.c',
  'host/view.c',
  'host/viewpoint.c',
  'physics/kerr_newman.c',
  'physics/rotation.c',
  'wormhole/sweeps.c',
)
embed = [cc.cmd_array(), '-c', files('embed.S'), '-DCONTENTS="@INPUT@"', '-o', '@OUTPUT@']
kernel_deps = [glib_dep, math_dep]
if have_cuda
  subdir('cuda')
endif

instruction_sets = {'baseline': ['-DGEO_VECTOR_BYTES=16']}
if 'none' in simd
  instruction_sets += {'scalar': ['-DGEO_VECTOR_BYTES=0', '-fno-tree-vectorize']}
endif
if 'avx2' in simd
  instruction_sets += {'avx2': ['-DGEO_VECTOR_BYTES=32', '-mavx2', '-mfma']}
endif
if 'avx512' in simd
  instruction_sets += {'avx512': ['-DGEO_VECTOR_BYTES=64', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma']}
endif
subdir('general')

kernel_args = ['-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math']
if get_option('b_sanitize') != 'none'
  # These checks keep every variable in memory, which makes the kernels many times slower to build and to run.
  # AddressSanitizer still checks each access.
  kernel_args += ['-fno-sanitize-address-use-after-scope',
    '-fno-sanitize=null,alignment,object-size,pointer-overflow,nonnull-attribute']
  # A lane whose result is not wanted may hold any number.
  kernel_args += '-fno-sanitize=float-cast-overflow'
endif

cpu_kernels = []
foreach name, arguments : instruction_sets
  cpu_kernels += static_library('cpu-' + name, 'cpu/kernels.c', 'cpu/wide_kernels.c', 'cpu/wormhole_kernels.c',
    general_cpu_sources,
    c_args: arguments + kernel_args + ['-DGEO_INSTRUCTION_SET=' + name],
    include_directories: root_include, dependencies: glib_dep, gnu_symbol_visibility: 'hidden')
endforeach

kernels = static_library('kernels', kernel_sources, link_with: cpu_kernels,
  include_directories: root_include, dependencies: kernel_deps, gnu_symbol_visibility: 'hidden')
kernels_dep = declare_dependency(link_with: kernels, include_directories: root_include, dependencies: kernel_deps)
