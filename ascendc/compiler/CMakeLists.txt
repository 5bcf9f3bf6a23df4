# aivsim-compile-N, for LLVM 19 or else the newest that is here. Without one, all else still builds.
set(names llvm-config)
foreach(version RANGE 17 40)
  list(PREPEND names llvm-config-${version})
endforeach()
find_program(AIVSIM_LLVM_CONFIG NAMES llvm-config-19 ${names}
  DOC "The llvm-config of LLVM 17 or later")

macro(ask_llvm answer)
  execute_process(COMMAND ${AIVSIM_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE ${answer}
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endmacro()

ask_llvm(llvm_version --version)
ask_llvm(llvm_headers --includedir)
if(CMAKE_CROSSCOMPILING OR NOT llvm_version VERSION_GREATER_EQUAL 17
   OR NOT EXISTS ${llvm_headers}/llvm-c/Core.h)
  message(STATUS "No LLVM 17 or later with its headers: Ascend C source will not run")
  unset(AIVSIM_LLVM_CONFIG CACHE)
  return()
endif()
ask_llvm(llvm_library --link-shared --libfiles)
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(aivsim-compile ${sources})
target_compile_options(aivsim-compile PRIVATE ${AIVSIM_WARNINGS})
target_include_directories(aivsim-compile SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(aivsim-compile PRIVATE aivsim_ascendc ${llvm_library} stdc++)
set_target_properties(aivsim-compile PROPERTIES OUTPUT_NAME aivsim-compile-${llvm_major}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON
  LLVM_MAJOR ${llvm_major})
