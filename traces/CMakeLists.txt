aivsim_layer(traces)
aivsim_embed(aivsim_traces schema_files schema/*.sql)
aivsim_embed(aivsim_traces export_files export/*.sql)
target_link_libraries(aivsim_traces PUBLIC aivsim_sim PkgConfig::SQLITE)
