# The kernels of metric=file are compiled again at run time, with the metric's own code. So the plugin holds their
# source, with its headers already included.
foreach unit : ['formulas', 'formulas_f64']
  source = custom_target(unit + '.ii', input: '../entry_points.cu', output: unit + '.ii', depfile: unit + '.d',
    command: [cc.cmd_array(), '-E', '-P', '-x', 'c', '-undef', '-nostdinc', '-D__CUDACC__', '-DGEO_GENERATED', units[unit],
      '-I', meson.current_source_dir() / 'include', '-I', meson.project_source_root(),
      '-MD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@', '-o', '@OUTPUT@', '@INPUT@'])
  kernel_sources += custom_target(unit + '-source.o', input: source, output: unit + '-source.o',
    command: embed + ['-DSYMBOL=geo_source_' + unit])
endforeach
kernel_sources += files('compiled.c', 'cubin.c', 'nvrtc.c')
