aivsim_layer(ascendc "/ascendc/compiler/")
aivsim_embed(aivsim_ascendc ascendc_headers RECURSE include/* ${PROJECT_SOURCE_DIR}/sim/include/*)
target_link_libraries(aivsim_ascendc PUBLIC aivsim_toolchain PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(compiler)
