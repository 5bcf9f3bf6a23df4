# `./dev bench` builds and runs this. It needs no cmocka.
add_executable(bench EXCLUDE_FROM_ALL bench.c baselines.c measure.c)
target_compile_options(bench PRIVATE -O3 ${AIVSIM_WARNINGS})
target_link_libraries(bench PRIVATE PkgConfig::SQLITE)
