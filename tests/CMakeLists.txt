# Every test_*.c under this folder is one cmocka program, named after its path: sim_flags.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Cross-compiled, the program is started by a script, and users' code needs the cross compiler.
set(program ${PROJECT_BINARY_DIR}/aivsim)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated/aivsim)
  file(WRITE ${program} "#!/bin/sh\n"
    "exec ${CMAKE_CROSSCOMPILING_EMULATOR} '${PROJECT_BINARY_DIR}/aivsim' \"$@\"\n")
  execute_process(COMMAND chmod +x ${program})
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
aivsim_expose(test_support tests)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" AIVSIM_PROGRAM="${program}"
  EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}"
  SANITIZER_FLAG="$<$<BOOL:${AIVSIM_SANITIZE}>:-fsanitize=address$<COMMA>undefined>")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA)
foreach(layer analysis traces ops sim)
  if(TARGET aivsim_${layer})
    target_link_libraries(test_support PUBLIC aivsim_${layer})
  endif()
endforeach()

set(environment CC=${CMAKE_C_COMPILER} AIVSIM_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
if(NOT TARGET aivsim-compile)
  message(WARNING "Without LLVM, the tests of Ascend C are left out")
  list(FILTER tests EXCLUDE REGEX "^ascendc/")
endif()
foreach(source IN LISTS tests)
  string(REGEX REPLACE "/(test_)?" "_" name ${source})
  string(REGEX REPLACE "\\.c$" "" name ${name})
  add_executable(${name} ${source})
  # A kernel that a test loads calls back into it.
  if(name MATCHES "^ascendc_|^analysis_accuracy$")
    target_link_libraries(${name} PRIVATE
      -Wl,--whole-archive aivsim_sim aivsim_ascendc -Wl,--no-whole-archive)
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(${name} aivsim)
  endif()
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${environment})
endforeach()

# The Python module, and its example. Debian's python3-pytest and python3-numpy are for this one.
set(AIVSIM_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest and NumPy")
add_test(NAME python COMMAND ${AIVSIM_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/python ${PROJECT_SOURCE_DIR}/examples/test_add.py)
set_property(TEST python PROPERTY ENVIRONMENT ${environment} AIVSIM=${program}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/python)
