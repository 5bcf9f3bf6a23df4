aivsim_layer(ascendc "/ascendc/compiler/")
aivsim_embed(aivsim_ascendc device_headers RECURSE
  include/device/* include/common/* ${PROJECT_SOURCE_DIR}/sim/include/*)
aivsim_embed(aivsim_ascendc host_headers RECURSE include/host/* include/common/*)
target_link_libraries(aivsim_ascendc PUBLIC aivsim_toolchain PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(compiler)
