aivsim_layer(ops)
target_link_libraries(aivsim_ops PUBLIC aivsim_api INTERFACE aivsim_sim)
