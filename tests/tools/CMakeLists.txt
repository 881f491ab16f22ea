# Programs that calibrate or benchmark memlens itself. They are built with the tests, and not installed.
add_executable(targets targets.c)
target_link_libraries(targets PRIVATE memlens_verdicts)
add_executable(neighbour neighbour.c)
target_compile_definitions(neighbour PRIVATE _GNU_SOURCE)
target_link_libraries(neighbour PRIVATE Threads::Threads)
if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

add_executable(occupy occupy.c)
target_link_libraries(occupy PRIVATE memlens_kernels)

add_executable(cub_speed EXCLUDE_FROM_ALL cub_speed.cu)
target_link_libraries(cub_speed PRIVATE memlens_kernels)

# The shared library comes first, so that it is the one in use.
add_library(hot_set_fixture INTERFACE)
target_include_directories(hot_set_fixture INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(hot_set_fixture INTERFACE memlens::memlens memlens_kernels memlens_internal)
add_executable(exhaustive exhaustive.c)
target_link_libraries(exhaustive PRIVATE hot_set_fixture)
