# A new kind of memory is a file in one of these folders, and a row in base/catalogue/kinds.def.
file(GLOB host_kinds CONFIGURE_DEPENDS memory/host/*.c)
file(GLOB cuda_kinds CONFIGURE_DEPENDS memory/cuda/*.c)

add_library(memlens_harness STATIC
    ${host_kinds}
    machine/facts.c
    machine/fast_core.c
    machine/host.c
    machine/machine.c
    machine/presence.c
    machine/release.c
    machine/topology.c
    matrix/axis.c
    matrix/cell.c
    matrix/product.c
    matrix/quantity.c
    matrix/selection.c
    memory/buffer.c
    memory/buffer_cache.c
    memory/pages.c
    memory/stopwatch.c
    rounds/schedule.c
    rounds/tally.c
    rounds/timings.c
    timing/measure.c
    timing/sampler.c
    timing/shim.cpp
    timing/team.c
    trial/expect.c
    trial/outcome.c
    trial/resources.c
    trial/executor.c
    worker/channel.c
    worker/driver_folder.c
    worker/partner.c
    worker/process.c
    worker/runner.c
    worker/serve.c
    worker/task.c
    worker/locks.c
)
if(MEMLENS_HAVE_CUDA)
    target_sources(memlens_harness PRIVATE
        ${cuda_kinds}
        machine/gpu.c
        machine/nvml.c
        machine/nvml_card.c
        machine/nvml_disturbance.c
        machine/nvml_links.c
        trial/gpu.c
        trial/whereabouts.c
    )
else()
    target_sources(memlens_harness PRIVATE trial/host_only.c)
endif()
memlens_layer(memlens_harness)
target_link_libraries(memlens_harness PUBLIC memlens_table memlens_internal memlens_kernels Threads::Threads m
                                      PRIVATE benchmark::benchmark hwloc::hwloc)
