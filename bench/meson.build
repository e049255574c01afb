nvcc_command = nvcc_compile + nvcc_own_flags + ['--extended-lambda', '-I' + meson.current_source_dir()]
program_flags = ['-I' + meson.project_source_root() / 'examples']

# Each is an object's name, its source and its own flags.
device_units = [
  ['cache_flush', 'harness/cache_flush.cu', []],
  ['empty_kernel', 'harness/empty_kernel.cu', []],
  ['axis_problems', 'problems/axis.cu', []],
  ['chain_problems', 'problems/chain.cu', []],
  ['computed_problems', 'problems/computed.cu', []],
  ['graph_parent', 'launch/graph_parent.cu', []],
  ['histogram_problems', 'problems/histogram.cu', []],
  ['problem', 'problems/problem.cu', []],
  ['prefix_problems', 'problems/prefix.cu', []],
  ['segments_problems', 'problems/segments.cu', []],
  ['sort_problems', 'problems/sort.cu', []],
  ['top_k_problems', 'problems/top_k.cu', []],
]

# Zero means a default in rill's structs, and GCC 12 warns falsely about joining strings.
bench_args = meson.get_compiler('cpp').get_supported_arguments(
  '-Wno-missing-field-initializers',
  '-Wno-restrict',
)
cccl_flags = {'toolkit_cccl': []}
if get_option('cccl') != ''
  if not import('fs').is_file(get_option('cccl') / 'cub' / 'version.cuh')
    error('cccl is "@0@", expected a folder that holds cub/version.cuh'.format(get_option('cccl')))
  endif
  cccl_flags += {'second_cccl': ['-I' + get_option('cccl')]}
  bench_args += ['-DHAVE_SECOND_CCCL']
endif
# These use dynamic parallelism, so they are linked on the device too.
relocatable_units = []
foreach cccl, flags : cccl_flags
  # NVTX ranges would add to CUB's time on the host.
  flags += ['-DTHRUST_CUB_WRAPPED_NAMESPACE=' + cccl, '-DCCCL_DISABLE_NVTX']
  foreach peers : ['segments', 'prefix', 'sort', 'histogram', 'top_k', 'sweep_sums', 'sweep_runs', 'sweep_order']
    device_units += [[peers + '_' + cccl, 'peers' / peers + '.cu', flags]]
  endforeach
  foreach name : ['splat_binning', 'broad_phase', 'sparse_assembly', 'decode_step', 'group_by', 'breadth_first']
    device_units += [[name + '_' + cccl, 'peers/programs' / name + '.cu', flags + program_flags]]
  endforeach
  relocatable_units += [['launch_' + cccl, 'peers/launch.cu', flags + ['-dc']]]
endforeach

emitted_headers = []
foreach name : ['sum', 'scan', 'select', 'reduce_by_key', 'sort']
  emitted = custom_target(
    input: 'launch' / name + '.rill',
    output: ['emitted_' + name + '.cu', 'emitted_' + name + '.h'],
    command: [rill_tool, 'emit', '--architecture', architecture, '@INPUT@', '@OUTPUT@'],
    env: emit_env,
  )
  emitted_headers += emitted[1]
  relocatable_units += [['emitted_' + name, emitted[0], emitted_flags]]
endforeach
relocatable_units += [
  ['emitted_parents', ['launch/emitted_parents.cu', emitted_headers], ['-dc', '-I' + meson.current_build_dir()]],
]

device_objects = []
relocatable_objects = []
foreach unit : device_units + relocatable_units
  object = custom_target(
    input: unit[1],
    output: unit[0] + '.o',
    depfile: unit[0] + '.d',
    command: (unit[2].contains('-w') ? nvcc_compile : nvcc_command) + unit[2],
  )
  device_objects += object
  if unit[2].contains('-dc')
    relocatable_objects += object
  endif
endforeach
device_objects += custom_target(
  input: relocatable_objects,
  output: 'device_link.o',
  command: nvcc_device_link,
)

# The program carries the script, so that it runs from any folder.
configure_file(
  input: 'peers/arrays_script.h.in',
  output: 'arrays_script.h',
  configuration: {'SCRIPT': import('fs').read('peers/arrays.py')},
)

executable(
  'rill-bench',
  'main.cpp',
  'groups/axis.cpp',
  'groups/comparator.cpp',
  'groups/create.cpp',
  'groups/growth.cpp',
  'groups/histogram.cpp',
  'groups/launch.cpp',
  'groups/live.cpp',
  'groups/merge.cpp',
  'groups/pipeline.cpp',
  'groups/prefix.cpp',
  'groups/segments.cpp',
  'groups/sort.cpp',
  'groups/sort_cases.cpp',
  'groups/sweep.cpp',
  'groups/sweep_menu.cpp',
  'groups/topk.cpp',
  'harness/attempt.cpp',
  'harness/drivers.cpp',
  'harness/floor.cpp',
  'harness/gpu.cpp',
  'harness/operation.cpp',
  'harness/options.cpp',
  'harness/python.cpp',
  'harness/report.cpp',
  'harness/text.cpp',
  'harness/timer.cpp',
  'harness/trial.cpp',
  'launch/chain.cpp',
  'launch/costs.cpp',
  'launch/from_kernel.cpp',
  'peers/programs/run.cpp',
  'programs/prepared.cpp',
  'programs/replays.cpp',
  device_objects,
  cpp_args: bench_args,
  include_directories: include_directories('../examples'),
  link_with: programs,
  dependencies: [rill_static_dep, device_runtime_dep, cudart_dep, dependency('threads')],
  override_options: ['cpp_std=c++20', 'debug=false'],
)
