add_library(memlens_suite STATIC
    suite.c
    benchmarks/cpu_bandwidth.c
    benchmarks/gpu_bandwidth_cells.c
    benchmarks/persistence_cells.c
    benchmarks/streams.c
)
memlens_layer(memlens_suite)
target_link_libraries(memlens_suite PUBLIC memlens_harness)
if(MEMLENS_HAVE_CUDA)
    target_sources(memlens_suite PRIVATE
        benchmarks/effects.c
        benchmarks/gpu_bandwidth.c
        benchmarks/gpu_latency.c
        benchmarks/gpu_support.c
        benchmarks/persistence.c
        benchmarks/rig.c
        defects.c
    )
endif()
