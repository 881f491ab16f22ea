add_executable(simulate simulate.c)
target_link_libraries(simulate PRIVATE memlens_harness)
