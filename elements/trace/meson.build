element_sources += files('caps.c', 'colorimetry.c', 'engine.c', 'host_pool.c', 'output.c', 'pacer.c', 'presets.c', 'progress.c',
  'settings.c', 'shot.c', 'skies.c', 'sky_input.c', 'statistics.c')
element_sources += custom_target('presets', input: meson.project_source_root() / 'plugin/GstGeodesicTrace.prs',
  output: 'presets.o', command: embed + ['-DSYMBOL=geo_presets'])
