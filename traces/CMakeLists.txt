aivsim_layer(traces)
aivsim_embed(aivsim_traces schema_files schema/*.sql)
target_link_libraries(aivsim_traces PUBLIC aivsim_sim PkgConfig::SQLITE)
