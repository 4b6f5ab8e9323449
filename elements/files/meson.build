element_sources += files(
  'bright_stars.c',
  'csv_writer.c',
  'exr_writer.c',
  'fits_writer.c',
  'map_encoder.c',
  'map_frame.c',
  'photometry.c',
  'primaries.c',
  'sky_exr.c',
  'sky_image.c',
  'sky_jpeg.c',
  'sky_png.c',
  'sky_radiance.c',
)
element_sources += import('gnome').compile_resources('stars_resource', 'stars/stars.gresource.xml',
  source_dir: 'stars', c_name: 'geo_stars')
install_data('stars/NOTICE', install_dir: get_option('datadir') / 'doc' / meson.project_name(),
  rename: 'NOTICE.stars')

element_deps += [
  dependency('cfitsio'),
  dependency('gio-2.0'),
  dependency('libjpeg'),
  dependency('libpng'),
  dependency('OpenEXR', version: '>= 3.1', include_type: 'system'),
  dependency('stb', include_type: 'system').partial_dependency(compile_args: true),
]
