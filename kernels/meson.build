kernel_sources = files(
  'api/error.c',
  'assets/galaxy.c',
  'assets/picture.c',
  'assets/simulation.c',
  'assets/sky.c',
  'assets/sky_pyramid.c',
  'assets/snapshot.c',
  'assets/star_lods.c',
  'assets/tables.c',
  'assets/video_sky.c',
  'cpu/backend.c',
  'cpu/cancellable.c',
  'cpu/pixel_list.c',
  'cpu/workers.c',
  'deflate/batch.c',
  'device/backend.c',
  'device/buffer.c',
  'device/kernel_list.c',
  'device/table_cache.c',
  'maths/quaternion.c',
  'plan/backdrop.c',
  'plan/binary_disks.c',
  'plan/colour.c',
  'plan/crossing.c',
  'plan/deflection_table.c',
  'plan/disk.c',
  'plan/dynamic.c',
  'plan/eddies.c',
  'plan/film.c',
  'plan/grid.c',
  'plan/gas.c',
  'plan/hamiltonian.c',
  'plan/haze.c',
  'plan/medium.c',
  'plan/objects.c',
  'plan/page_thorne.c',
  'plan/planes.c',
  'plan/plasma.c',
  'plan/pose.c',
  'plan/sampling.c',
  'plan/scene_check.c',
  'plan/sky.c',
  'plan/survey.c',
  'plan/view.c',
  'plan/viewpoint.c',
  'plan/warnings.c',
  'render/assets.c',
  'render/blur.c',
  'render/chunks.c',
  'render/gas.c',
  'render/glare.c',
  'render/guides.c',
  'render/lens.c',
  'render/objects.c',
  'render/plasma.c',
  'render/renderer.c',
  'render/schedule.c',
  'render/survey.c',
  'spacetime/binary/binary.c',
  'spacetime/class.c',
  'spacetime/expression/gradient.c',
  'spacetime/expression/graph.c',
  'spacetime/expression/parser.c',
  'spacetime/expression/tape.c',
  'spacetime/file/equations.c',
  'spacetime/file/formulas.c',
  'spacetime/file/key_file.c',
  'spacetime/file/spherical.c',
  'spacetime/general.c',
  'spacetime/general_orbits.c',
  'spacetime/kerr_newman.c',
  'spacetime/metrics/johannsen.c',
  'spacetime/metrics/kerr.c',
  'spacetime/orbits.c',
  'spacetime/spacetime.c',
  'spacetime/symmetries.c',
)

# Each unit has one tracer and one precision, as in device/kernel_list.h.
units = {}
foreach unit, tracer : {
  'image': 'NONE',
  'lens': 'NONE',
  'kerr': 'KERR',
  'kerr_f64': 'KERR',
  'plasma': 'NONE',
  'gas': 'KERR',
  'wormhole': 'WORMHOLE',
  'hamiltonian': 'HAMILTONIAN',
  'hamiltonian_f64': 'HAMILTONIAN',
  'formulas': 'FORMULAS',
  'formulas_f64': 'FORMULAS',
  'binary': 'BINARY',
  'binary_f64': 'BINARY',
  'recorded': 'RECORDED',
}
  units += {unit: ['-DGEO_UNIT=' + unit, '-DGEO_IN_UNIT_' + unit, '-DGEO_TRACER=GEO_TRACER_' + tracer,
                   '-DGEO_DOUBLE=@0@'.format(unit.endswith('_f64').to_int())]}
endforeach

embed = [cc.cmd_array(), '-c', files('embed.S'), '-DCONTENTS="@INPUT@"', '-o', '@OUTPUT@']
kernel_deps = [glib_dep, math_dep]
if have_cuda
  subdir('cuda')
endif

instruction_sets = get_option('baseline') ? {'baseline': ['-DGEO_VECTOR_BYTES=16']} : {}
if 'none' in simd
  instruction_sets += {'scalar': ['-DGEO_VECTOR_BYTES=0', '-fno-tree-vectorize']}
endif
if 'avx2' in simd
  instruction_sets += {'avx2': ['-DGEO_VECTOR_BYTES=32', '-mavx2', '-mfma']}
endif
if 'avx512' in simd
  instruction_sets += {'avx512': ['-DGEO_VECTOR_BYTES=64', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma']}
endif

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
  foreach unit, unit_arguments : units
    cpu_kernels += static_library('cpu-@0@-@1@'.format(name, unit),
      'cpu/kernels.c', unit == 'image' ? ['cpu/instruction_set.c'] : [],
      c_args: arguments + kernel_args + unit_arguments + ['-DGEO_INSTRUCTION_SET=' + name],
      include_directories: root_include, dependencies: glib_dep, gnu_symbol_visibility: 'hidden')
  endforeach
endforeach

kernels = static_library('kernels', kernel_sources, link_with: cpu_kernels,
  include_directories: root_include, dependencies: kernel_deps, gnu_symbol_visibility: 'hidden')
kernels_dep = declare_dependency(link_with: kernels, include_directories: root_include, dependencies: kernel_deps)
