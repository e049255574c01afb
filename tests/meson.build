test_sources = files(
  'axis_reduce.c',
  'cache.c',
  'cache_folder.c',
  'canonical_order.c',
  'capture.c',
  'comparators.c',
  'conversions.c',
  'coordination.c',
  'counts.c',
  'create_errors.c',
  'dependent_launch.c',
  'determinism.c',
  'device_graphs.c',
  'diagnostics.c',
  'emitted.c',
  'environment.c',
  'expand.c',
  'histogram.c',
  'huge.c',
  'launch_errors.c',
  'memory.c',
  'merge.c',
  'operators.c',
  'pipeline_control.c',
  'pipeline_described.c',
  'pipeline_errors.c',
  'pipeline_graphs.c',
  'pipeline_memory.c',
  'pipeline_order.c',
  'pipeline_steps.c',
  'policies.c',
  'recording.c',
  'reduce.c',
  'runs.c',
  'scan.c',
  'search.c',
  'segmented_reduce.c',
  'segmented_rows.c',
  'segmented_scan.c',
  'segmented_sort.c',
  'select.c',
  'shape_errors.c',
  'soak.c',
  'sort.c',
  'sort_buckets.c',
  'streams.c',
  'structs.c',
  'threads.c',
  'top_k.c',
  'transform.c',
  'tuning.c',
  'tuning_workloads.c',
  'views.c',
)

support_sources = files(
  'support/arguments.c',
  'support/axes.c',
  'support/bins.c',
  'support/canonical.c',
  'support/column.c',
  'support/device.c',
  'support/files.c',
  'support/fixture.c',
  'support/forms.c',
  'support/harness.c',
  'support/job.c',
  'support/keys.c',
  'support/layout.c',
  'support/lengths.c',
  'support/number.c',
  'support/order.c',
  'support/paths.c',
  'support/problem.c',
  'support/program.c',
  'support/reference.c',
  'support/refusal.c',
  'support/scope.c',
  'support/segments.c',
  'support/spy.c',
  'support/stage.c',
  'support/suite.c',
  'support/threads.c',
  'support/trial.c',
)

# The references must round as the kernels do.
test_args = ['-ffp-contract=off', '-DARCHITECTURE=' + architecture]
test_args += '-DTABLES_FOLDER="@0@"'.format(meson.current_source_dir() / 'tables')
if get_option('b_sanitize').contains('address')
  test_args += '-DRILL_TESTS_ASAN'
endif

test_deps = [
  rill_static_dep,
  cudart_dep,
  nvrtc_dep,
  dependency('criterion'),
  dependency('threads'),
  meson.get_compiler('c').find_library('m'),
]
support = static_library(
  'support',
  support_sources,
  embedded[1],
  c_args: test_args,
  include_directories: private_headers,
  dependencies: test_deps,
)

emit_jobs = executable(
  'emit-jobs',
  'device/emit_jobs.c',
  c_args: test_args + ['-DEMITS=@0@'.format(get_option('emitted_tests').to_int())],
  link_with: support,
  dependencies: test_deps,
)
emitted_jobs = custom_target(
  output: ['emitted_jobs.cu', 'emitted_jobs.h'],
  command: [emit_jobs, '@OUTPUT@'],
  env: emit_env,
)

# Each is an object's name, its sources and its own flags.
test_objects = []
foreach unit : [
  ['kernels', 'device/kernels.cu', nvcc_own_flags],
  ['emitted', ['device/emitted.cu', emitted_jobs[1]], nvcc_own_flags + ['-dc', '-I' + meson.current_build_dir()]],
  ['emitted_jobs', emitted_jobs[0], emitted_flags],
]
  test_objects += custom_target(
    input: unit[1],
    output: unit[0] + '.o',
    depfile: unit[0] + '.d',
    command: nvcc_compile + unit[2],
  )
endforeach
test_objects += custom_target(
  input: [test_objects[1], test_objects[2]],
  output: 'device_link.o',
  command: nvcc_device_link,
)

rill_tests = executable(
  'rill-tests',
  test_sources,
  workload_sources,
  test_objects,
  embedded[1],
  c_args: test_args,
  include_directories: private_headers,
  link_whole: support,
  link_language: 'cpp',
  dependencies: [device_runtime_dep, test_deps],
)

test(
  'rill',
  rill_tests,
  env: {'RILL_CACHE_DIR': meson.project_build_root() / 'cache'},
  timeout: 900,
)

# Here only for the compiler's and the linter's checks.
executable('installed-program', 'installed/program.c', dependencies: rill_dep)

subdir('faults')
