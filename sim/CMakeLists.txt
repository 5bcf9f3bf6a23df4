# The public headers: all that an operator sees, built in or a user's.
add_library(aivsim_api INTERFACE)
target_include_directories(aivsim_api INTERFACE include)

aivsim_layer(sim)
aivsim_embed(aivsim_sim chip_files chip/data/*.ini)
target_link_libraries(aivsim_sim PUBLIC aivsim_api m PRIVATE PkgConfig::INIH)
