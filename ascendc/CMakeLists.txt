aivsim_layer(ascendc "/ascendc/compiler/" "/ascendc/include/")
aivsim_embed(aivsim_ascendc device_headers RECURSE
  include/device/* include/common/* include/runtime/* ${PROJECT_SOURCE_DIR}/sim/include/*)
aivsim_embed(aivsim_ascendc host_headers RECURSE include/host/* include/common/*
  ${PROJECT_SOURCE_DIR}/sim/include/aivsim/routine_space.h
  ${PROJECT_SOURCE_DIR}/sim/include/aivsim/types.h)
target_link_libraries(aivsim_ascendc PUBLIC aivsim_toolchain PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(compiler)

# The runtime of programs is compiled with each of them, and here only to be checked.
file(GLOB runtime CONFIGURE_DEPENDS include/runtime/library/*.c)
add_library(aivsim_runtime OBJECT ${runtime})
target_compile_options(aivsim_runtime PRIVATE ${AIVSIM_WARNINGS})
target_include_directories(aivsim_runtime PRIVATE ${PROJECT_SOURCE_DIR}/sim/include)
