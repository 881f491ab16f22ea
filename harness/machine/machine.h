/* A description of the machine. Plain data: it travels to workers, and tests write their own. */
#ifndef HARNESS_MACHINE_MACHINE_H
#define HARNESS_MACHINE_MACHINE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/catalogue/ids.h"
#include "base/catalogue/needs.h"

enum gpu_state { GPU_ABSENT, GPU_UNUSABLE, GPU_READY };

/* What changes during a run. NAN where the GPU does not tell. */
struct gpu_readings {
    double counts[COUNTER_COUNT];
    double celsius, memory_celsius;
};

/* The node's GPUs, as far as this process is allowed to see them. */
struct gpu_census {
    int device_files;      /* the /dev/nvidiaN that it may open */
    int listed, answering; /* by NVML, if nvml_counted */
    bool nvml_counted, has_mig;
    bool cuda_counted; /* CUDA has started, and CUDA_VISIBLE_DEVICES hides nothing from it */
};

/* Up and down are both 0 where NVML tells of none. */
struct nvlinks {
    int up, down;
    bool switched;
    double next_rate; /* in GB/s each way, of those that carry copies to the next device */
};

/* An empty string, or 0 for a quantity, means unknown. */
struct gpu {
    enum gpu_state state;
    char reason[512]; /* why it is not ready */
    bool hung, lost;  /* it gave no answer in time; the driver says that it has fallen off the bus */
    struct gpu_census census;

    int ordinal, count;
    int peer; /* a device whose memory this one can reach, or -1 */
    char name[128], uuid[48], pci_address[32], serial[40];
    char next_pci_address[32]; /* of the device with the next ordinal, or of the first after the last */
    char driver[32], kernel_driver[32];
    char library[PATH_MAX]; /* the real path of the libcuda that was loaded */
    int driver_cuda;        /* 1000 * major + 10 * minor */

    int major, minor, multiprocessors, threads_per_multiprocessor;
    int sm_kilohertz, memory_kilohertz, bus_bits;
    size_t memory_bytes, free_bytes;
    size_t context_bytes; /* what an empty context takes */
    char module_loading[8];
    size_t l2_bytes, set_aside_max, set_aside_default, set_aside_step, window_max;
    int l2_sides;
    size_t l1_bytes;     /* of one multiprocessor, at the least */
    size_t shared_bytes; /* per block, without opting in to more */
    int host_numa_id;    /* the driver's idea of the nearest node, or -1 */

    bool ecc, mig, mps, integrated, unified_addressing;
    bool managed, concurrent_managed, pageable_access, host_page_tables, host_native_atomics;
    bool host_reaches_managed; /* on the device, without moving it */
    bool host_register, pools, vmm, host_vmm, host_pools, managed_pools;
    bool compression, batches, exclusive, ipc, pool_ipc, vmm_ipc;

    char pci_link[48], pci_link_max[48]; /* as negotiated under load, and the most that card and slot allow */
    struct nvlinks nvlinks;
    double coherent_link_rate; /* to the host, in GB/s each way */
    double power_limit_watts, default_power_limit_watts, loaded_sm_megahertz;
    char throttle_reasons[128], vbios[48], row_remap[16], page_retirement[16], recovery_action[32];
    char other_processes[256];
    struct gpu_readings readings;
};

struct host {
    char name[256], arch[32], cpu[128], os[128], os_kernel[128];
    int cores; /* those this process may use */
    int numa_nodes;
    int near_node, far_node; /* operating-system indexes; far_node is -1 where all nodes are near */
    size_t page_bytes, cache_bytes;
    bool huge_pages; /* transparent ones may be had for the asking */
    bool emulated;
    int gpus_on_bus;
    double pci_path_rate; /* in GB/s, of the slowest link between the GPU's own and the CPU; 0 if none is known */
};

struct machine {
    struct host host;
    struct gpu gpu;
};

/* The GPU before a run and after it. */
struct run_ending {
    const struct gpu *before;
    struct gpu after;
    double seconds;
};

bool needs_gpu(unsigned needs);

/* The reason for the first unmet need, or NULL. */
const char *machine_lacks(const struct machine *machine, unsigned needs);

/* How many GPUs this process should find, and NVML or CUDA does not. NAN if neither has counted. */
double machine_missing_gpus(const struct machine *machine);

/* In GB/s, from the memory clock and bus width; 0 if either is unknown or does not describe the memory. */
double gpu_peak_bandwidth(const struct gpu *gpu);

/* How its kernels reach ordinary host pages: "ATS", "HMM" or "no pageable access". */
const char *gpu_addressing_mode(const struct gpu *gpu);

#endif
