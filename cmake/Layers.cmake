# A layer is a top-level folder of source:
#
#     cli -> analysis -> {ops, traces, ascendc -> toolchain} -> sim
#
# Code includes "sim/core/pipe.h", yet the project's root is on no include path. Each layer has a
# folder that holds only a link to itself, so an include against the arrows does not compile.

set(AIVSIM_WARNINGS -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
    -Wformat=2 -Wundef -Wwrite-strings -Wpointer-arith -Wno-missing-field-initializers)
if(AIVSIM_WERROR)
  list(APPEND AIVSIM_WARNINGS -Werror)
endif()

# Lets `target`, and whatever links to it, include the headers of the top-level folder `name`.
function(aivsim_expose target name)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# Makes the static library aivsim_<name> from every C file under the current folder, but for
# those whose paths match a pattern that follows the name.
function(aivsim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  foreach(pattern "/main\\.c$" ${ARGN})
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  add_library(aivsim_${name} STATIC ${sources})
  target_compile_options(aivsim_${name} PRIVATE ${AIVSIM_WARNINGS})
  aivsim_expose(aivsim_${name} ${name})
endfunction()
