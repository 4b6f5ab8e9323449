plugin = shared_module('gstgeodesic', 'plugin.c',
  dependencies: elements_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_lundef=' + (get_option('b_sanitize') == 'none').to_string()],
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')

# The plugin carries its presets too; this copy is for people to start their own from.
install_data('GstGeodesicTrace.prs', install_dir: get_option('datadir') / 'gstreamer-1.0/presets')
