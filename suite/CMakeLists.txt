add_library(memlens_suite STATIC
    suite.c
    benchmarks/cpu_bandwidth.c
    benchmarks/streams.c
)
memlens_layer(memlens_suite)
target_link_libraries(memlens_suite PUBLIC memlens_harness)
if(MEMLENS_HAVE_CUDA)
    target_sources(memlens_suite PRIVATE
        defects.c
    )
endif()
