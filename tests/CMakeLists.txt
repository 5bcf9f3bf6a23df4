# Every test_*.c under this folder is one cmocka program, named after its path: sim_flags.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
aivsim_expose(test_support tests)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" AIVSIM_PROGRAM="${PROJECT_BINARY_DIR}/aivsim")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA)
foreach(layer analysis traces ops sim)
  if(TARGET aivsim_${layer})
    target_link_libraries(test_support PUBLIC aivsim_${layer})
  endif()
endforeach()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "/(test_)?" "_" name ${source})
  string(REGEX REPLACE "\\.c$" "" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
