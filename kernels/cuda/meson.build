foreach unit, arguments : units
  fatbin = custom_target(unit + '.fatbin',
    input: 'entry_points.cu',
    output: unit + '.fatbin',
    depfile: unit + '.d',
    command: [nvcc, '--fatbin', '-std=c++17', '--use_fast_math', '--threads', '0', '-Xfatbin=-compress-all',
      '-gencode', cuda_gencode,
      get_option('werror') ? ['--Werror', 'all-warnings'] : [], get_option('debug') ? ['-lineinfo'] : [],
      arguments, '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'])
  kernel_sources += custom_target(unit + '.o', input: fatbin, output: unit + '.o',
    command: embed + ['-DSYMBOL=geo_fatbin_' + unit])
endforeach

kernel_sources += files('backend.c', 'driver.c', 'kernels.c', 'shapes.c', 'slicing.c',
  'streams.c', 'sums.c', 'timing.c')
kernel_deps += [cuda_headers_dep, dependency('gmodule-no-export-2.0')]
subdir('runtime')
