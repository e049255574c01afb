# A program of its own, since it replaces the allocator and the library's calls to its targets.
faulty_cuda = static_library(
  'faulty-cuda',
  cuda_sources,
  c_args: ['-include', meson.current_source_dir() / 'cuda_calls.h'],
  include_directories: private_headers,
  dependencies: test_deps,
)

fault_tests = executable(
  'rill-fault-tests',
  'cpu_calls.c',
  'cuda_calls.c',
  'host_memory.c',
  'injector.c',
  'machines.c',
  'operations.c',
  'pipelines.c',
  'pretence.c',
  'resources.c',
  'sweep.c',
  'tables.c',
  test_objects,
  c_args: test_args,
  include_directories: private_headers,
  link_args: ['-Wl,--wrap=rill_cpu_runtime', '-Wl,--wrap=rill_cpu_graphs'],
  link_whole: [faulty_cuda, support],
  link_language: 'cpp',
  dependencies: [device_runtime_dep, test_deps],
)

test('faults', fault_tests, env: emit_env, timeout: 900)
