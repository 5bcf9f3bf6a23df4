# What is installed, and the .deb that holds it. Nothing installed names its own prefix, so the
# whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# libaivsim.so holds every layer but the command line, and exports only the public headers' names.
add_library(aivsim_shared SHARED $<TARGET_OBJECTS:aivsim_sim> $<TARGET_OBJECTS:aivsim_ascendc>
  $<TARGET_OBJECTS:aivsim_analysis>)
target_link_libraries(aivsim_shared PRIVATE aivsim_analysis)
target_link_options(aivsim_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(aivsim_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/analysis/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Before 1.0, each minor version may change the binary interface.
set_target_properties(aivsim_shared PROPERTIES OUTPUT_NAME aivsim EXPORT_NAME aivsim
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(aivsim aivsim_shared) # so that whatever builds the program can be installed

add_executable(use_library EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/use_library.c)
target_link_libraries(use_library PRIVATE aivsim_shared)

file(RELATIVE_PATH prefix_from_pkgconfig /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
configure_file(aivsim.pc.in aivsim.pc @ONLY)
write_basic_package_version_file(aivsim-config-version.cmake COMPATIBILITY SameMinorVersion)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aivsim)
install(TARGETS aivsim)
if(TARGET aivsim-compile)
  install(TARGETS aivsim-compile DESTINATION libexec/aivsim)
endif()
install(TARGETS aivsim_shared EXPORT aivsim)
install(EXPORT aivsim NAMESPACE aivsim:: FILE aivsim-config.cmake DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/aivsim-config-version.cmake DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/aivsim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY ../sim/include/ ../analysis/include/ TYPE INCLUDE)
install(DIRECTORY ../examples DESTINATION ${CMAKE_INSTALL_DATADIR}/aivsim)
install(DIRECTORY ../python/aivsim DESTINATION lib/python3/dist-packages
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs TYPE DOC)
# What the manual links to.
install(DIRECTORY ../analysis/queries DESTINATION ${CMAKE_INSTALL_DOCDIR}/analysis)
install(DIRECTORY ../analysis/validate/data DESTINATION ${CMAKE_INSTALL_DOCDIR}/analysis/validate)
install(DIRECTORY ../traces/schema DESTINATION ${CMAKE_INSTALL_DOCDIR}/traces)
file(RELATIVE_PATH examples /${CMAKE_INSTALL_DOCDIR} /${CMAKE_INSTALL_DATADIR}/aivsim/examples)
file(CREATE_LINK ${examples} ${CMAKE_CURRENT_BINARY_DIR}/examples SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/examples TYPE DOC)
install(FILES ../README.md ../README.zh.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/aivsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME aivsim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The aivsim maintainers")
set(CPACK_PACKAGE_DESCRIPTION "aivsim runs Ascend vector-core kernels with no card and no CANN.
One run gives the kernel's values, its time and its faults, and stores them
in SQLite.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# The compiler is for `aivsim run my_op.c`. SQL needs a newer SQLite than the symbols show.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev, libsqlite3-0 (>= 3.38)")
if(TARGET aivsim-compile)
  get_target_property(llvm aivsim-compile LLVM_MAJOR)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${llvm}, libllvm${llvm}, python3-numpy")
  # Only the compiler links to LLVM, so the package does not depend on it.
  set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_BINARY_DIR}/without-llvm.cmake)
  file(WRITE ${CPACK_PROJECT_CONFIG_FILE}
    "set(SHLIBDEPS_EXECUTABLE /usr/bin/dpkg-shlibdeps -xlibllvm${llvm})\n")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, bash-completion")
include(CPack)
