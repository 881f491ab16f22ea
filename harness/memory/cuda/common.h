/* What the CUDA memory kinds share. */
#ifndef HARNESS_MEMORY_CUDA_COMMON_H
#define HARNESS_MEMORY_CUDA_COMMON_H

#include <cuda_runtime_api.h>

#include "harness/memory/buffer.h"

/* 0, MEMORY_NO_ROOM, MEMORY_FORBIDDEN or -1. Clears the runtime's last error. */
int memory_status(struct error *error, const char *call, cudaError_t result);

#define RETURN_IF_FAILED(status)                                                                                       \
    do {                                                                                                               \
        int status_ = (status);                                                                                        \
        if (status_)                                                                                                   \
            return status_;                                                                                            \
    } while (0)

/* Returns from the calling operation, whose `error` it fills, if the runtime call fails. */
#define RUNTIME_STEP(name, ...) RETURN_IF_FAILED(memory_status(error, #name, name(__VA_ARGS__)))

/* Makes a pool of its own for the buffer, and allocates from it. */
int pool_allocate(struct buffer *buffer, enum cudaMemAllocationType type, struct cudaMemLocation location,
                  struct error *error);
void pool_release(struct buffer *buffer);

void device_release(struct buffer *buffer);
int managed_settle(const struct buffer *buffer, const struct gpu *gpu, bool for_cpu, struct error *error);

#endif
