# Cross-compiles for aarch64 on Debian, with the :arm64 libraries of multiarch. What the build and
# the tests have to run, they run under qemu-user. docs/install.md has the steps.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
