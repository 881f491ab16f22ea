/* What the CUDA memory kinds share. */
#ifndef HARNESS_MEMORY_CUDA_COMMON_H
#define HARNESS_MEMORY_CUDA_COMMON_H

#include <cuda_runtime_api.h>

#include "harness/memory/buffer.h"
#include "harness/memory/stopwatch.h"
#include "libmemlens/src/driver.h"

/* CUDA 13 gave the plain names to the calls that take a location. */
#if CUDART_VERSION < 13000
#define cudaMemAdvise cudaMemAdvise_v2
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#endif

/* Whether an error of the runtime or the driver, which number them alike, is the call's own and not the machine's. */
bool call_was_refused(int result);

/* 0, MEMORY_NO_ROOM, MEMORY_FORBIDDEN, MEMORY_REFUSED or -1. Clears the runtime's last error. */
int memory_status(struct error *error, const char *call, cudaError_t result);

#define RETURN_IF_FAILED(status)                                                                                       \
    do {                                                                                                               \
        int status_ = (status);                                                                                        \
        if (status_)                                                                                                   \
            return status_;                                                                                            \
    } while (0)

int memory_driver_status(struct error *error, const char *call, CUresult result);

/* For the status of allocating on a NUMA node, which the driver refuses where it may not read the memory policy. */
int memory_status_on_node(int status, struct error *error);

/* Makes a call under the stopwatch. */
#define STEP(name, statement)                                                                                          \
    do {                                                                                                               \
        stopwatch_start(#name);                                                                                        \
        statement;                                                                                                     \
        stopwatch_stop();                                                                                              \
    } while (0)

/* These return from the calling operation, whose `error` they fill, if the call fails. */
#define RUNTIME_STEP(name, ...)                                                                                        \
    do {                                                                                                               \
        cudaError_t result_;                                                                                           \
        STEP(name, result_ = name(__VA_ARGS__));                                                                       \
        RETURN_IF_FAILED(memory_status(error, #name, result_));                                                        \
    } while (0)
#define DRIVER_STEP(name, ...)                                                                                         \
    do {                                                                                                               \
        CUresult result_;                                                                                              \
        STEP(name, result_ = driver_open()->name(__VA_ARGS__));                                                        \
        RETURN_IF_FAILED(memory_driver_status(error, #name, result_));                                                 \
    } while (0)

/* Makes a pool of its own for the buffer, and allocates from it. */
int pool_allocate(struct buffer *buffer, enum cudaMemAllocationType type, struct cudaMemLocation location,
                  struct error *error);
void pool_release(struct buffer *buffer);
int pool_open_to(const struct buffer *buffer, int ordinal, struct error *error);

/* Maps the handle at a new address, and releases it whatever happens. Once `address` is set, vmm_unmap is due. */
int vmm_map(CUmemGenericAllocationHandle handle, size_t bytes, size_t granule, void **address, struct error *error);
int vmm_grant(void *address, size_t bytes, int ordinal, struct error *error);
void vmm_unmap(void *address, size_t bytes);

/* Registers the pages at buffer->host, and undoes that. */
int pages_register(struct buffer *buffer, struct error *error);
void pages_unregister(const struct buffer *buffer);
bool registered_may_leave_host(const struct gpu *gpu);

void device_release(struct buffer *buffer);
int device_open_to(const struct buffer *buffer, int ordinal, struct error *error);

/* The buffer's NUMA node, or its GPU. */
struct cudaMemLocation managed_location(const struct buffer *buffer, bool host);
int managed_settle(const struct buffer *buffer, const struct gpu *gpu, bool for_cpu, struct error *error);

#endif
