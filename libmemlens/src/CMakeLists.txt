# The library's code, private parts included, for the layers above.
add_library(memlens_internal STATIC advice.c calibration.c candidates.c hot_set.c shape.c statistics.c)
memlens_layer(memlens_internal)
target_link_libraries(memlens_internal PUBLIC memlens_kernel_headers m)
target_include_directories(memlens_internal PUBLIC ${PROJECT_SOURCE_DIR}/libmemlens/include)
if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

target_sources(memlens_internal PRIVATE
    $<TARGET_OBJECTS:memlens_embedded>
    applier.c
    apply.c
    arguments.c
    atomics.c
    census.c
    classify.c
    confirm.c
    driver.c
    gpu_tools.c
    guard.c
    l2.c
    node_windows.c
    plan.c
    probe.c
    residency.c
    side_rule.c
    sides.c
    steps.c
    timer.c
    tune.c
    tuner.c
    worth.c
)
target_include_directories(memlens_internal SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(memlens_internal PUBLIC memlens_embedded Threads::Threads ${CMAKE_DL_LIBS})
