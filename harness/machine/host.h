/* Learns about the CPU, the operating system and host memory. Never touches CUDA. */
#ifndef HARNESS_MACHINE_HOST_H
#define HARNESS_MACHINE_HOST_H

#include "base/support/error.h"
#include "harness/machine/machine.h"

/* Fills in machine->host. Describe the GPU first: it decides which NUMA node is near. */
int host_describe(struct machine *machine, struct error *error);

size_t host_huge_page_bytes(void);

/* Containers often forbid that. */
bool host_tells_memory_policy(void);

/* What this process has in memory. */
size_t host_resident_bytes(void);

/* What can be allocated now without swapping or passing the control group's limit. `root` is "", or a test's folder. */
size_t host_available_bytes(const char *root);

#endif
