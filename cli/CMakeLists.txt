aivsim_layer(cli)
aivsim_embed(aivsim_cli sweep_wording sql/*.sql)
target_link_libraries(aivsim_cli PUBLIC aivsim_analysis PRIVATE ${CSV_LIBRARY})

# A user's operator is loaded at run time and calls back into the program, so the whole of the
# public API is linked in and exported, whether or not a built-in operator uses it.
add_executable(aivsim main.c)
target_compile_options(aivsim PRIVATE ${AIVSIM_WARNINGS})
target_link_libraries(aivsim PRIVATE
  -Wl,--whole-archive aivsim_sim aivsim_ascendc -Wl,--no-whole-archive aivsim_cli)
# The build id tells a sweep whether its stored points are of this program.
target_link_options(aivsim PRIVATE LINKER:--build-id)
# Or each worker would look up the C library's functions for itself.
target_link_options(aivsim PRIVATE LINKER:-z,now)
set_target_properties(aivsim PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The program writes its own man page, from the tables that drive its parser.
add_custom_command(TARGET aivsim POST_BUILD COMMAND aivsim --manual > ${PROJECT_BINARY_DIR}/aivsim.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/aivsim.1)

# For maintainers, and not installed.
add_executable(aivsim-fit fit/main.c)
target_compile_options(aivsim-fit PRIVATE ${AIVSIM_WARNINGS})
target_link_libraries(aivsim-fit PRIVATE
  -Wl,--whole-archive aivsim_sim aivsim_ascendc -Wl,--no-whole-archive aivsim_analysis)
set_target_properties(aivsim-fit PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET aivsim-compile)
  add_dependencies(aivsim aivsim-compile)
  add_dependencies(aivsim-fit aivsim-compile)
endif()
