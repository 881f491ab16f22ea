/* A description of the machine. Plain data: it travels to workers, and tests write their own. */
#ifndef HARNESS_MACHINE_MACHINE_H
#define HARNESS_MACHINE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/catalogue/ids.h"
#include "base/catalogue/needs.h"

enum gpu_state { GPU_ABSENT, GPU_UNUSABLE, GPU_READY };

/* NAN where the GPU does not tell. */
struct fault_counts {
    double of[COUNTER_COUNT];
};

/* An empty string, or 0 for a quantity, means unknown. */
struct gpu {
    enum gpu_state state;
    char reason[512]; /* why it is not ready */

    int ordinal, count;
    int peer; /* a device whose memory this one can reach, or -1 */
    char name[128], uuid[48], pci_address[32];
    char driver[32], kernel_driver[32];
    int driver_cuda; /* 1000 * major + 10 * minor */

    int major, minor, multiprocessors, threads_per_multiprocessor;
    int sm_kilohertz, memory_kilohertz, bus_bits;
    size_t memory_bytes, free_bytes;
    size_t l2_bytes, set_aside_max, set_aside_default, set_aside_step, window_max;
    size_t l1_bytes;     /* of one multiprocessor, at the least */
    size_t shared_bytes; /* per block, without opting in to more */
    int host_numa_id;    /* the driver's idea of the nearest node, or -1 */

    bool ecc, mig, mps, integrated, unified_addressing;
    bool managed, concurrent_managed, pageable_access, host_page_tables, host_native_atomics;
    bool host_reaches_managed; /* on the device, without moving it */
    bool host_register, pools, vmm, host_vmm, host_pools, managed_pools;
    bool compression, batches, exclusive, ipc, pool_ipc, vmm_ipc;

    char pci_link[48], pci_link_max[48]; /* as negotiated under load, and the most that card and slot allow */
    char throttle_reasons[128], vbios[48], row_remap[16];
    struct fault_counts faults;
    double power_limit_watts;
};

struct host {
    char name[256], arch[32], cpu[128], os[128], os_kernel[128];
    int cores; /* those this process may use */
    int numa_nodes;
    int near_node, far_node; /* operating-system indexes; far_node is -1 where all nodes are near */
    size_t page_bytes, cache_bytes;
    bool huge_pages; /* transparent ones may be had for the asking */
    bool emulated;
};

struct machine {
    struct host host;
    struct gpu gpu;
};

bool needs_gpu(unsigned needs);

/* The reason for the first unmet need, or NULL. */
const char *machine_lacks(const struct machine *machine, unsigned needs);

/* In GB/s, from the memory clock and bus width; 0 if either is unknown or does not describe the memory. */
double gpu_peak_bandwidth(const struct gpu *gpu);

#endif
