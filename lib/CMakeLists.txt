# The library's code, private parts included, for the layers above.
add_library(memlens_internal STATIC calibration.c candidates.c statistics.c)
memlens_layer(memlens_internal)
target_link_libraries(memlens_internal PUBLIC memlens_kernel_headers m)
target_include_directories(memlens_internal PUBLIC ${PROJECT_SOURCE_DIR}/include)
if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

target_sources(memlens_internal PRIVATE
    $<TARGET_OBJECTS:memlens_embedded>
    apply.c
    arguments.c
    classify.c
    driver.c
    l2.c
    probe.c
    residency.c
    timer.c
    tune.c
    gpu_tools.c
)
target_include_directories(memlens_internal SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(memlens_internal PUBLIC memlens_embedded Threads::Threads ${CMAKE_DL_LIBS})
