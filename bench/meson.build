add_languages('cpp', native: false)

nvcc = find_program(cuda_root / 'bin' / 'nvcc', 'nvcc')
nvcc_command = [
  nvcc, '-std=c++20', '-O3', '-arch=sm_90', '--extended-lambda',
  '-I' + meson.current_source_dir(), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
if get_option('werror')
  nvcc_command += ['-Werror=all-warnings']
endif

# Each is an object's name, its source and its own flags. None includes rill's headers.
device_units = [
  ['empty_kernel', 'harness/empty_kernel.cu', []],
  ['problem', 'problems/problem.cu', []],
  ['prefix_problems', 'problems/prefix.cu', []],
  ['sort_problems', 'problems/sort.cu', []],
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
foreach cccl, flags : cccl_flags
  # NVTX ranges would add to CUB's time on the host.
  flags += ['-DTHRUST_CUB_WRAPPED_NAMESPACE=' + cccl, '-DCCCL_DISABLE_NVTX']
  foreach peers : ['prefix', 'sort']
    device_units += [[peers + '_' + cccl, 'peers' / peers + '.cu', flags]]
  endforeach
endforeach

device_objects = []
foreach unit : device_units
  device_objects += custom_target(
    input: unit[1],
    output: unit[0] + '.o',
    depfile: unit[0] + '.d',
    command: nvcc_command + unit[2],
  )
endforeach

executable(
  'rill-bench',
  'main.cpp',
  'groups/comparator.cpp',
  'groups/create.cpp',
  'groups/live.cpp',
  'groups/merge.cpp',
  'groups/prefix.cpp',
  'groups/sort.cpp',
  'groups/sort_cases.cpp',
  'harness/attempt.cpp',
  'harness/drivers.cpp',
  'harness/floor.cpp',
  'harness/gpu.cpp',
  'harness/operation.cpp',
  'harness/options.cpp',
  'harness/report.cpp',
  'harness/text.cpp',
  'harness/timer.cpp',
  'harness/trial.cpp',
  device_objects,
  cpp_args: bench_args,
  dependencies: [rill_static_dep, cudart_dep, dependency('threads')],
  override_options: ['cpp_std=c++20', 'debug=false'],
)
