# Every fuzz_NAME.c is a libFuzzer target, with its seeds in corpus/NAME. `./dev fuzz` runs them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE aivsim_sim)
endforeach()

# The log parser comes without the rest of its layer, which would double the time of this build.
foreach(name catalog diagnosis explain log numbers unwrap words)
  target_sources(fuzz_log PRIVATE ${PROJECT_SOURCE_DIR}/analysis/explain/${name}.c)
endforeach()
aivsim_expose(fuzz_log analysis)

target_sources(fuzz_launches PRIVATE ${PROJECT_SOURCE_DIR}/ascendc/program/launches.c)
aivsim_expose(fuzz_launches ascendc)

foreach(name rewrites words)
  target_sources(fuzz_constants PRIVATE ${PROJECT_SOURCE_DIR}/toolchain/${name}.c)
endforeach()
aivsim_expose(fuzz_constants toolchain)
