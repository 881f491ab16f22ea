#include "harness/memory/kind.h"
#include "support/text.h"

extern const struct memory_operations device_operations, pool_operations, vmm_operations, managed_operations,
    managed_pool_operations, pinned_operations, registered_operations, host_pool_operations, pageable_operations,
    peer_operations;

#define CUDA_KIND(name_, family_, place_, needs_, operations_)                                                         \
    .name = (name_), .type = (family_), .place = (place_), .needs = NEEDS_GPU | (needs_),                              \
    .operations = CUDA_ONLY(&(operations_))

const struct memory_kind memory_kinds[] = {
    {CUDA_KIND("device", TYPE_DEVICE, PLACE_DEVICE, 0, device_operations)},
    {CUDA_KIND("pool", TYPE_DEVICE, PLACE_DEVICE, NEEDS_POOLS, pool_operations)},
    {CUDA_KIND("vmm", TYPE_DEVICE, PLACE_DEVICE, NEEDS_VMM, vmm_operations)},
    {CUDA_KIND("managed", TYPE_MANAGED, PLACE_DEVICE, NEEDS_MANAGED, managed_operations)},
    {CUDA_KIND("managed-host", TYPE_MANAGED, PLACE_HOST, NEEDS_CONCURRENT_MANAGED, managed_operations)},
    {CUDA_KIND("managed-pool", TYPE_MANAGED, PLACE_DEVICE, NEEDS_MANAGED_POOLS, managed_pool_operations)},
    {CUDA_KIND("pinned", TYPE_PINNED, PLACE_HOST, 0, pinned_operations)},
    {CUDA_KIND("write-combined", TYPE_PINNED, PLACE_HOST, 0, pinned_operations), .write_combined = true},
    {CUDA_KIND("registered", TYPE_PINNED, PLACE_HOST, NEEDS_HOST_REGISTER, registered_operations)},
    {CUDA_KIND("host-vmm", TYPE_PINNED, PLACE_HOST, NEEDS_HOST_VMM, vmm_operations)},
    {CUDA_KIND("host-pool", TYPE_PINNED, PLACE_HOST, NEEDS_HOST_POOLS, host_pool_operations)},
    {"pageable", TYPE_PAGEABLE, PLACE_HOST, .gpu_needs = NEEDS_PAGEABLE_ACCESS, .operations = &pageable_operations},
    {CUDA_KIND("peer", TYPE_DEVICE, PLACE_PEER, NEEDS_PEER, peer_operations)},
    {"shared", TYPE_SHARED, PLACE_CHIP, .needs = NEEDS_GPU},
};
const size_t memory_kind_count = COUNT_OF(memory_kinds);

const struct memory_kind *memory_kind_named(const char *name)
{
    for (size_t i = 0; i < memory_kind_count; i++)
        if (same_string(memory_kinds[i].name, name))
            return &memory_kinds[i];
    return NULL;
}

bool memory_kind_has_cpu_access(const struct memory_kind *kind)
{
    return kind->type != TYPE_DEVICE && kind->type != TYPE_SHARED;
}

void *buffer_address(const struct buffer *buffer)
{
    return buffer->device ? buffer->device : buffer->host;
}
