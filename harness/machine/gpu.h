/* Learns about the GPU. These initialise CUDA, so only a worker calls them. Trouble goes to gpu->state and reason. */
#ifndef HARNESS_MACHINE_GPU_H
#define HARNESS_MACHINE_GPU_H

#include "harness/machine/machine.h"

struct gpu_choice {
    int ordinal;
    bool wrap; /* the ordinal is a task's local rank, to be taken modulo the visible devices */
};

/* Finds the device and reads its attributes, without creating a context that could disturb another run. */
void gpu_identify(struct gpu_choice choice, struct gpu *gpu);

/* Adds what needs a context, and proves that this build's kernels load. */
void gpu_describe(struct gpu *gpu);

/*
 * Takes the readings and the census, without CUDA. NVML then stays open until the process exits: without persistence
 * mode the driver would unload between two workers, and its counts would start again.
 */
void gpu_watch(struct gpu *gpu);

/* Gives the real path of the libcuda in this process, or "" if its file is gone. False if it has loaded none. */
bool gpu_find_loaded_library(char path[PATH_MAX]);

/* How many of the files /dev/nvidiaN this process may open. */
int gpu_count_device_files(void);

/*
 * For when CUDA offers no GPU: it is unusable if the machine has an NVIDIA card or driver, and otherwise absent.
 * gpu->driver is set if a real driver was loaded. `root` is "", or a folder that stands for the file system.
 */
void gpu_mark_missing(struct gpu *gpu, const char *root, const char *symptom);

#endif
