# Every C test is one file in unit/ or element/ that starts with test_. Reconfigure after adding one.
test_env = environment({
  'GST_PLUGIN_PATH': meson.project_build_root() / 'plugin',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
})
test_deps = [dependency('gstreamer-app-1.0'), dependency('gstreamer-check-1.0'), dependency('gstreamer-controller-1.0')]
test_sources = run_command('find', 'unit', 'element', '-name', 'test_*.c', check: false).stdout().split()

foreach source : test_sources
  name = import('fs').stem(source)
  test(name, executable(name, source, dependencies: [elements_dep, test_deps]),
    suite: source.split('/')[0], env: test_env, depends: plugin, protocol: 'tap', timeout: 180)
endforeach
