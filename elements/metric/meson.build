element_sources += files('load.c', 'meta.c')
element_sources += import('gnome').compile_resources('metrics_resource', 'shipped/metrics.gresource.xml',
  source_dir: 'shipped', c_name: 'geo_metrics')
# The plugin holds its own copies. These are for users to read, and to start their own from.
if not is_wheel
  install_subdir('shipped', install_dir: get_option('datadir') / meson.project_name() / 'metrics',
    strip_directory: true, exclude_files: 'metrics.gresource.xml')
endif
