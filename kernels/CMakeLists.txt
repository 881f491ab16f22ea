if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
    message(FATAL_ERROR "memlens supports x86_64 and aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()
add_library(memlens_kernels STATIC cpu.c cpu_${CMAKE_SYSTEM_PROCESSOR}.c)
memlens_layer(memlens_kernels)
# For libmemlens, which must not link the CUDA runtime that the launch functions bring.
add_library(memlens_kernel_headers INTERFACE)
memlens_view(kernels_view kernels)
memlens_view(catalogue_view base/catalogue)
target_include_directories(memlens_kernel_headers INTERFACE ${kernels_view} ${catalogue_view})
target_link_libraries(memlens_kernels PUBLIC memlens_kernel_headers)
if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

target_sources(memlens_kernels PRIVATE
    by_side.cu
    chase.cu
    contents.cu
    distance.cu
    gpu_bandwidth.cu
    integrity.cu
    phased_copy.cu
    reuse.cu
    reuse_audit.cu
    staged_bandwidth.cu
    staged_reuse.cu
    staging.cu
    toolkit.cu
)
target_link_libraries(memlens_kernels PUBLIC ${MEMLENS_CUDART})

# libmemlens links no CUDA runtime, so its kernels are a fat binary in a C array.
add_library(memlens_fatbin OBJECT embedded.cu)
memlens_layer(memlens_fatbin)
target_compile_options(memlens_fatbin PRIVATE -fatbin)
add_library(memlens_embedded OBJECT)
memlens_layer(memlens_embedded)
memlens_embed(memlens_embedded embedded_kernels $<TARGET_OBJECTS:memlens_fatbin> memlens_fatbin)

include(checks/Checks.cmake)
