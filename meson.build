project(
  'rill',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)
add_project_arguments('-D_GNU_SOURCE', language: 'c')

# CUDA's own headers do not pass the project's warnings.
cudart_dep = dependency('cuda', version: '>=13.0', modules: ['cudart'], include_type: 'system')
nvrtc_dep = dependency('cuda', modules: ['nvrtc', 'cudart'], include_type: 'system')
cuda_root = run_command(
  'sh', '-c', 'echo "${CUDA_PATH:-${CUDA_HOME:-${CUDA_ROOT:-/usr/local/cuda}}}"',
  check: true,
).stdout().strip()

embedded = custom_target(
  input: [
    'env/cpu/abi.h',
    'kernels/access.h',
    'kernels/board.h',
    'kernels/combine.h',
    'kernels/compact.h',
    'kernels/counts.h',
    'kernels/header.h',
    'kernels/language.h',
    'kernels/launch.h',
    'kernels/lead.h',
    'kernels/levels.h',
    'kernels/list.h',
    'kernels/lookback.h',
    'kernels/merge_inputs.h',
    'kernels/merge_path.h',
    'kernels/merge_ranks.h',
    'kernels/numbers.h',
    'kernels/order.h',
    'kernels/partial.h',
    'kernels/platform_cpu.h',
    'kernels/platform_cuda.h',
    'kernels/prefix.h',
    'kernels/reduce.h',
    'kernels/reduction.h',
    'kernels/scan.h',
    'kernels/search.h',
    'kernels/sort_passes.h',
    'kernels/sort_ranks.h',
    'kernels/sort_tiles.h',
    'kernels/span.h',
    'kernels/stage.h',
    'kernels/summarise.h',
    'kernels/sweep.h',
    'kernels/tile.h',
    'kernels/transform.h',
    'kernels/vector.h',
    'kernels/warp.h',
  ],
  output: ['embedded.c', 'embedded.h'],
  command: [find_program('scripts/embed.py'), '@CURRENT_SOURCE_DIR@', '@OUTPUT@', '@INPUT@'],
)

public_headers = include_directories('include')
rill_libraries = both_libraries(
  'rill',
  embedded,
  'env/arena.c',
  'env/cpu/code.c',
  'env/cpu/fiber.c',
  'env/cpu/machine.c',
  'env/cpu/runtime.c',
  'env/cuda/capture.c',
  'env/cuda/compile.c',
  'env/cuda/device.c',
  'env/cuda/runtime.c',
  'env/env.c',
  'env/fail.c',
  'env/file.c',
  'env/hold.c',
  'env/meter.c',
  'env/stream.c',
  'src/compile/build.c',
  'src/compile/disk.c',
  'src/compile/module.c',
  'src/describe/built_in.c',
  'src/describe/order.c',
  'src/describe/shape.c',
  'src/describe/spec.c',
  'src/describe/type.c',
  'src/describe/view.c',
  'src/generate/prelude.c',
  'src/generate/source.c',
  'src/generate/text.c',
  'src/generate/view.c',
  'src/plan/levels.c',
  'src/plan/merge.c',
  'src/plan/plan.c',
  'src/plan/policy.c',
  'src/plan/prefix.c',
  'src/plan/reduce.c',
  'src/plan/search.c',
  'src/plan/sort.c',
  'src/plan/transform.c',
  'src/primitives/merge.c',
  'src/primitives/reduce.c',
  'src/primitives/runs.c',
  'src/primitives/scan.c',
  'src/primitives/search.c',
  'src/primitives/select.c',
  'src/primitives/sort.c',
  'src/primitives/transform.c',
  'src/run/args.c',
  'src/run/launch.c',
  'src/run/op.c',
  'src/run/overflow.c',
  'src/run/overlap.c',
  include_directories: public_headers,
  dependencies: [nvrtc_dep, dependency('libxxhash'), dependency('threads'), dependency('dl')],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
)
rill_dep = declare_dependency(
  include_directories: public_headers,
  link_with: rill_libraries.get_shared_lib(),
)
rill_static_dep = declare_dependency(
  include_directories: public_headers,
  link_with: rill_libraries.get_static_lib(),
)

foreach part : ['examples', 'tests', 'bench']
  if get_option(part)
    subdir(part)
  endif
endforeach
