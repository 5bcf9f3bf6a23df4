# The public headers: all that an operator sees, built in or a user's.
add_library(aivsim_api INTERFACE)
target_include_directories(aivsim_api INTERFACE include)

aivsim_layer(sim)
aivsim_embed(aivsim_sim chip_files chip/data/*.ini)
target_link_libraries(aivsim_sim PUBLIC aivsim_api m PRIVATE PkgConfig::INIH)

file(GLOB_RECURSE checked CONFIGURE_DEPENDS *.c *.h *.def)
set(check ${PROJECT_SOURCE_DIR}/cmake/CheckFolders.cmake)
add_custom_command(OUTPUT folders.checked DEPENDS ${checked} folders.txt ${check}
  COMMAND ${CMAKE_COMMAND} -DLAYER=${CMAKE_CURRENT_SOURCE_DIR} -P ${check}
  COMMAND ${CMAKE_COMMAND} -E touch folders.checked
  COMMENT "Checking the includes between sim's folders")
target_sources(aivsim_sim PRIVATE folders.checked)
