executable('word-count', 'word_count.c', 'text_pipeline.c', dependencies: rill_dep)
executable(
  'caching-allocator',
  'caching_allocator.c',
  dependencies: [rill_dep, cudart_dep, dependency('threads')],
)

if not get_option('device_examples')
  subdir_done()
endif

# Dynamic parallelism takes three rules: emit the source, compile it as a unit of its own, and link
# it on the device with the units that call it. The top meson.build has the nvcc commands.
row_sum = custom_target(
  input: 'row_sum.rill',
  output: ['row_sum.cu', 'row_sum.h'],
  command: [rill_tool, 'emit', '--architecture', architecture, '@INPUT@', '@OUTPUT@'],
  env: emit_env,
)
objects = [
  custom_target(
    input: row_sum[0],
    output: 'row_sum.o',
    depfile: 'row_sum.d',
    command: nvcc_compile + emitted_flags,
  ),
  custom_target(
    input: ['from_kernels.cu', row_sum[1]],
    output: 'from_kernels.o',
    depfile: 'from_kernels.d',
    command: nvcc_compile + nvcc_own_flags + ['-dc', '-I' + meson.current_build_dir()],
  ),
]
executable(
  'from-kernels',
  objects,
  custom_target(input: objects, output: 'device_link.o', command: nvcc_device_link),
  link_language: 'cpp',
  dependencies: [rill_dep, device_runtime_dep, cudart_dep],
)
