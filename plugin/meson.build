plugin = shared_module('gstgeodesic', 'plugin.c',
  dependencies: elements_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_lundef=' + (get_option('b_sanitize') == 'none').to_string()],
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
