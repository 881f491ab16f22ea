add_library(memlens_harness STATIC
    machine/facts.c
    machine/host.c
    machine/machine.c
    machine/topology.c
    matrix/axis.c
    matrix/cell.c
    matrix/quantity.c
    matrix/selection.c
    memory/kinds.c
    memory/pageable.c
    memory/buffer_cache.c
    timing/measure.c
    timing/shim.cpp
    timing/team.c
    trial/expect.c
    trial/outcome.c
    trial/resources.c
    trial/executor.c
    worker/channel.c
    worker/process.c
    worker/runner.c
    worker/serve.c
    worker/task.c
    worker/locks.c
)
if(MEMLENS_HAVE_CUDA)
    target_sources(memlens_harness PRIVATE
        machine/gpu.c
        machine/nvml.c
        machine/presence.c
        memory/cuda_memory.c
        memory/device.c
        memory/host_pool.c
        memory/managed.c
        memory/managed_pool.c
        memory/peer.c
        memory/pinned.c
        memory/pool.c
        memory/registered.c
        memory/vmm.c
        trial/gpu.c
    )
else()
    target_sources(memlens_harness PRIVATE trial/host_only.c)
endif()
memlens_layer(memlens_harness)
target_link_libraries(memlens_harness PUBLIC memlens_table memlens_internal memlens_kernels Threads::Threads m
                                      PRIVATE benchmark::benchmark hwloc::hwloc)
