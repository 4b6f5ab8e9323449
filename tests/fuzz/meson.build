# Compiled with the tests so that they keep up with the readers. The script `run` builds them into fuzzers.
static_library('fuzz_targets', 'fuzz_keyframes.c', 'fuzz_metric.c', 'fuzz_osc.c', 'fuzz_star_catalog.c',
  dependencies: elements_dep)
