aivsim_layer(analysis)
aivsim_embed(aivsim_analysis public_headers ${PROJECT_SOURCE_DIR}/sim/include/aivsim/*)
target_link_libraries(aivsim_analysis PUBLIC aivsim_ops aivsim_sim PRIVATE ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
target_link_libraries(aivsim_analysis PUBLIC aivsim_traces PkgConfig::SQLITE)
