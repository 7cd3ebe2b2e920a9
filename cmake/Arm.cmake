# The toolchain of the preset "arm": Clang, against the Debian packages that ./dev unpacks.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
set(tools ${checkout}/build/arm-env/bin)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT ${checkout}/build/arm-sysroot)
set(CMAKE_CXX_COMPILER ${tools}/clang++-22)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "--no-default-config --gcc-toolchain=${CMAKE_SYSROOT}/usr")  # not conda's own sysroot
set(CMAKE_LINKER_TYPE LLD)
set(CMAKE_CROSSCOMPILING_EMULATOR ${tools}/qemu-execve-aarch64 -L ${CMAKE_SYSROOT})

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(PKG_CONFIG_ARGN --dont-define-prefix)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
