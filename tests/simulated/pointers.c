/* The pointer queries. */
#include <string.h>

#include "blocks.h"
#include "clock.h"
#include "driver.h"

struct subject {
    CUdeviceptr address;
    struct block *block, *range; /* the range of a mapping is its reservation */
};

static struct subject ask_about(CUdeviceptr address)
{
    struct block *block = block_at((void *)address);

    spend(PACE_CPU, 0, described[current_gpu()].query_us * 1e-6);
    return (struct subject){address, block, block && !block->handle ? block : reservation_at((void *)address)};
}

static bool is_about_range(CUpointer_attribute attribute)
{
    return attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR || attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE;
}

#define IS(name) case CU_POINTER_ATTRIBUTE_##name

static uint64_t value_of(struct subject subject, CUpointer_attribute attribute)
{
    const struct block *block = subject.block;

    if (is_about_range(attribute))
        return attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE ? subject.range->bytes : (uintptr_t)subject.range->address;
    if (!block)
        return attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL ? (uint64_t)CU_DEVICE_INVALID : 0;

    /* clang-format off */
    switch (attribute) {
    IS(CONTEXT): return block->pool || block->handle ? 0 : (uintptr_t)&contexts[block->gpu];
    IS(MEMORY_TYPE): return block->type == BLOCK_PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    IS(DEVICE_POINTER): return current_context() && block_is_open_to(block, current_gpu()) ? subject.address : 0;
    IS(HOST_POINTER): return block->type != BLOCK_DEVICE && (!block->handle || block->open_to[HOST]) ? subject.address : 0;
    IS(SYNC_MEMOPS): return block->sync_memops;
    IS(BUFFER_ID): return block->id;
    IS(IS_MANAGED): return block->type == BLOCK_MANAGED;
    IS(DEVICE_ORDINAL): return (uint64_t)block->gpu;
    IS(MAPPED): return true;
    IS(MEMPOOL_HANDLE): return (uintptr_t)block->pool;
    default: return 0;
    }
    /* clang-format on */
}

static void store(void *slot, CUpointer_attribute attribute, uint64_t value)
{
    bool narrow = attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE || attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS ||
                  attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED || attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL ||
                  attribute == CU_POINTER_ATTRIBUTE_MAPPED;

    if (narrow)
        *(uint32_t *)slot = (uint32_t)value;
    else
        memcpy(slot, &value, sizeof value);
}

/* Like the real one, it leaves the range's slots alone for a foreign address. */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **slots, CUdeviceptr address)
{
    if (!driver_is_started())
        return CUDA_ERROR_NOT_INITIALIZED;

    struct subject subject = ask_about(address);
    for (unsigned i = 0; i < count; i++)
        if (subject.range || !is_about_range(attributes[i]))
            store(slots[i], attributes[i], value_of(subject, attributes[i]));
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *slot, CUpointer_attribute attribute, CUdeviceptr address)
{
    if (!driver_is_started())
        return CUDA_ERROR_NOT_INITIALIZED;

    struct subject subject = ask_about(address);
    bool is_alias = attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER || attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER;
    if (subject.block && attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && !current_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!subject.block || (is_alias && !value_of(subject, attribute)))
        return CUDA_ERROR_INVALID_VALUE;
    subject.block->sync_memops |= attribute == CU_POINTER_ATTRIBUTE_P2P_TOKENS;
    store(slot, attribute, value_of(subject, attribute));
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    struct block *block = attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS ? block_at((void *)address) : NULL;

    if (block)
        block->sync_memops = *(const unsigned *)value;
    return invalid_unless(block != NULL);
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    const struct block *block = block_at((void *)address);

    if (!block)
        return CUDA_ERROR_NOT_FOUND;
    *start = (CUdeviceptr)block->address;
    *bytes = block->bytes;
    return CUDA_SUCCESS;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *answer, const void *pointer)
{
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    unsigned type = 0, managed = 0;
    void *slots[] = {&type, &managed, &answer->device, &answer->devicePointer, &answer->hostPointer};
    cudaError_t result =
        RUNTIME(entry.cuPointerGetAttributes(COUNT_OF(attributes), attributes, slots, (CUdeviceptr)pointer));

    answer->type = managed ? cudaMemoryTypeManaged : (enum cudaMemoryType)type;
    if (answer->type == cudaMemoryTypeUnregistered) {
        answer->hostPointer = (void *)pointer;
        answer->devicePointer = reaches_pageable(current_gpu()) ? (void *)pointer : NULL;
    }
    return result;
}
