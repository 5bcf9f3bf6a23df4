cmake_minimum_required(VERSION 3.18)
project(aivsim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Cycle-approximate simulator of Ascend vector cores")

option(AIVSIM_WERROR "Treat compiler warnings as errors" OFF)
option(AIVSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(AIVSIM_TESTS "Build the tests, which need cmocka" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without contraction, floating point gives the same bits on every host.
add_compile_options(-ffp-contract=off -fno-math-errno -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(_GNU_SOURCE AIVSIM_VERSION="${PROJECT_VERSION}")
if(AIVSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.38)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
find_library(CSV_LIBRARY csv REQUIRED)

include(cmake/Layers.cmake)
include(cmake/Embed.cmake)

add_subdirectory(sim)
add_subdirectory(ops)
add_subdirectory(traces)
add_subdirectory(analysis)
add_subdirectory(cli)

if(AIVSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
