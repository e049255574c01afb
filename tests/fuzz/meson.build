# Each is a target's name and what it adds. Only clang can link them, but any compiler checks them.
no_compiler = [files('no_compiler.c'), ['-Wl,--wrap=rill_nvrtc']]
fuzz_targets = {
  'arguments': [[], []],
  'cache_files': [[], []],
  'description_files': [[no_compiler[0], description_sources], [no_compiler[1], '-Wl,--wrap=exit,--wrap=errx']],
  'descriptions': [[no_compiler[0], description_sources], no_compiler[1]],
  'pipelines': no_compiler,
  'tuning_tables': [workload_sources, []],
}

foreach name, extra : fuzz_targets
  build_target(
    name,
    name + '.c',
    'input.c',
    embedded[1],
    extra[0],
    target_type: get_option('fuzz') ? 'executable' : 'static_library',
    include_directories: private_headers,
    link_args: ['-fsanitize=fuzzer', extra[1]],
    dependencies: rill_static_dep,
  )
endforeach
