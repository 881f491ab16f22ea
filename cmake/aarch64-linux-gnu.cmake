# Cross-builds for aarch64 with Debian's cross compilers, against the sysroot that scripts/aarch64-sysroot makes.
# Tests run under qemu. A native build on an Arm machine needs none of this.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(sysroot "$ENV{MEMLENS_SYSROOT}")
if(NOT sysroot)
    get_filename_component(sysroot ${CMAKE_CURRENT_LIST_DIR}/../build-sysroot ABSOLUTE)
endif()
set(MEMLENS_SYSROOT ${sysroot} CACHE PATH "What scripts/aarch64-sysroot made")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MEMLENS_SYSROOT)
if(NOT EXISTS ${MEMLENS_SYSROOT}/usr/include/hwloc.h)
    message(FATAL_ERROR "There is no aarch64 sysroot in ${MEMLENS_SYSROOT}; run scripts/aarch64-sysroot first.")
endif()

# The C and C++ libraries are the cross compiler's own, so the sysroot is only somewhere to search.
set(sysroot_libraries ${MEMLENS_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH ${MEMLENS_SYSROOT} /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
foreach(language C CXX)
    set(CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES ${MEMLENS_SYSROOT}/usr/include/aarch64-linux-gnu)
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--disable-new-dtags")

# An x86_64 toolkit's headers serve both architectures. Only its libraries must be replaced.
set(CMAKE_CUDA_HOST_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CUDA_FLAGS_INIT "--target-directory x86_64-linux -L\"${sysroot_libraries}\"")
set(CUDA_cudart_static_LIBRARY ${sysroot_libraries}/libcudart_static.a CACHE FILEPATH "")
set(CUDA_CUDART ${sysroot_libraries}/libcudart_static.a CACHE FILEPATH "")

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu -E GCONV_PATH=${sysroot_libraries}/gconv)
