#include "harness/machine/machine.h"

#include <math.h>

#include "base/support/common.h"

bool needs_gpu(unsigned needs)
{
    return (needs & ~(unsigned)NEEDS_FRESH_PROCESS) != 0;
}

const char *machine_lacks(const struct machine *machine, unsigned needs)
{
    const struct gpu *gpu = &machine->gpu;
    const struct {
        unsigned needs;
        bool met;
        const char *reason;
    } offers[] = {
        {~(unsigned)NEEDS_FRESH_PROCESS, gpu->state == GPU_READY, gpu->reason},
        {NEEDS_CACHE_HINTS | NEEDS_WINDOW | NEEDS_SET_ASIDE, gpu->major >= 8, "L2 hints need compute capability 8.0"},
        {NEEDS_WINDOW, gpu->window_max > 0, "this GPU has no access-policy window"},
        {NEEDS_SET_ASIDE, !gpu->mig, "MIG disables the L2 set-aside"},
        {NEEDS_SET_ASIDE, !gpu->mps, "under MPS the server fixes the L2 set-aside"},
        {NEEDS_SET_ASIDE, gpu->set_aside_max > 0, "this GPU has no L2 set-aside"},
        {NEEDS_BULK, gpu->major >= 9, "bulk copies (TMA) need compute capability 9.0"},
        {NEEDS_WHOLE_HOPPER, gpu->major == 9 && !gpu->mig && !gpu->mps && gpu_peak_bandwidth(gpu) > 0,
         "phased-copy is timed for a whole GPU of compute capability 9.0"},
        {NEEDS_CLUSTERS, gpu->major >= 9, "clusters need compute capability 9.0"},
        {NEEDS_MANAGED | NEEDS_CONCURRENT_MANAGED, gpu->managed, "this GPU has no managed memory"},
        {NEEDS_CONCURRENT_MANAGED, gpu->concurrent_managed, "this GPU has no concurrent managed access"},
        {NEEDS_PAGEABLE_ACCESS, gpu->pageable_access, "this GPU cannot reach pageable memory (no ATS or HMM)"},
        {NEEDS_HOST_REGISTER, gpu->host_register, "this GPU cannot register host memory"},
        {NEEDS_POOLS | NEEDS_HOST_POOLS | NEEDS_MANAGED_POOLS, gpu->pools, "this GPU has no memory pools"},
        {NEEDS_VMM | NEEDS_HOST_VMM, gpu->vmm, "this GPU has no virtual memory management"},
        {NEEDS_HOST_VMM, gpu->host_vmm, "the driver announces no virtual memory management for host memory"},
        {NEEDS_HOST_POOLS, gpu->host_pools, "the driver announces no host memory pools"},
        {NEEDS_MANAGED_POOLS, gpu->managed_pools, "managed pools need CUDA 13 and concurrent managed access"},
        {NEEDS_COMPRESSION, gpu->compression, "this GPU has no compressible memory"},
        {NEEDS_HUGE_PAGES, machine->host.huge_pages, "transparent huge pages are turned off"},
        {NEEDS_IPC, gpu->ipc, "this GPU shares no memory between processes"},
        {NEEDS_IPC, !gpu->exclusive, "this GPU's compute mode admits no second process"},
        {NEEDS_POOL_IPC, gpu->pool_ipc, "this GPU shares no pool between processes"},
        {NEEDS_VMM_IPC, gpu->vmm_ipc, "this GPU shares no mapping between processes"},
        {NEEDS_BATCHES, gpu->batches, "batched copies need a toolkit and a driver for CUDA 12.8"},
        {NEEDS_SECOND_GPU | NEEDS_PEER, gpu->count > 1, "only one GPU is visible"},
        {NEEDS_PEER, gpu->peer >= 0, "no other GPU offers peer access"},
    };

    for (size_t i = 0; i < COUNT_OF(offers); i++)
        if ((needs & offers[i].needs) && !offers[i].met)
            return offers[i].reason;
    return NULL;
}

/*
 * A container or a job sees all of the bus, but may open only its own GPUs' files. Where MIG is on, CUDA counts slices
 * and hides whole cards.
 */
double machine_missing_gpus(const struct machine *machine)
{
    const struct gpu *gpu = &machine->gpu;
    const struct gpu_census *census = &gpu->census;
    double due = fmax(fmin(machine->host.gpus_on_bus, census->device_files), census->listed);
    double by_nvml = census->nvml_counted ? (double)census->answering : NAN;
    double by_cuda = census->cuda_counted && !census->has_mig && !gpu->mig && !gpu->mps ? (double)gpu->count : NAN;
    double found = fmin(by_nvml, by_cuda);

    return found > due ? 0 : due - found;
}

/* An integrated GPU reports clocks that are not those of the system memory it uses. */
double gpu_peak_bandwidth(const struct gpu *gpu)
{
    return gpu->integrated ? 0 : 2.0 * gpu->memory_kilohertz * 1e3 * gpu->bus_bits / 8 / 1e9;
}

const char *gpu_addressing_mode(const struct gpu *gpu)
{
    if (!gpu->pageable_access)
        return "no pageable access";
    return gpu->host_page_tables ? "ATS" : "HMM";
}
