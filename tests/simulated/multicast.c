/* Multicast objects. One is a handle with storage of its own, which a store to it leaves alone. */
#include "kernels/checks/multicast.h"

#include "allocators.h"
#include "work.h"

/* The node has room for one. */
static struct team {
    unsigned size, added;
    bool is_member[GPUS_MOST];
    char *bound[GPUS_MOST];
} team;

CUresult cuMulticastGetGranularity(size_t *bytes, const CUmulticastObjectProp *properties,
                                   CUmulticastGranularity_flags option)
{
    *bytes = GRANULE_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuMulticastCreate(CUmemGenericAllocationHandle *object, const CUmulticastObjectProp *properties)
{
    const CUmemAllocationProp here = {.location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = current_gpu()}};
    CUresult result = cuMemCreate(object, properties->size, &here, 0);

    team = (struct team){properties->numDevices};
    if (!result)
        ((struct handle *)*object)->team = &team;
    return result;
}

CUresult cuMulticastAddDevice(CUmemGenericAllocationHandle object, CUdevice gpu)
{
    if (team.added == team.size || team.is_member[gpu])
        return CUDA_ERROR_INVALID_VALUE;
    team.is_member[gpu] = true;
    team.added++;
    return CUDA_SUCCESS;
}

/* A real driver blocks until the team is complete. */
CUresult cuMulticastBindAddr(CUmemGenericAllocationHandle object, size_t offset, CUdeviceptr address, size_t bytes,
                             unsigned long long flags)
{
    const struct block *block = block_at((void *)address);

    if (team.added < team.size || !block_holds(block, (void *)address, bytes) || !block->handle ||
        !team.is_member[block->gpu])
        return CUDA_ERROR_INVALID_VALUE;
    team.bound[block->gpu] = block->view;
    return CUDA_SUCCESS;
}

CUresult cuMulticastUnbind(CUmemGenericAllocationHandle object, CUdevice gpu, size_t offset, size_t bytes)
{
    team.bound[gpu] = NULL;
    return invalid_unless(team.is_member[gpu]);
}

struct store {
    struct contents contents;
    uint32_t count;
};

static void run_store(const void *arguments)
{
    const struct store *store = arguments;

    for (int gpu = 0; gpu < GPUS_MOST; gpu++)
        for (uint32_t i = 0; team.bound[gpu] && i < store->count; i++)
            ((uint32_t *)team.bound[gpu])[i] = contents_word(store->contents, i);
}

cudaError_t multicast_write(struct contents contents, uint32_t *words, uint32_t count, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct store store = {contents, count};
    const struct block *block = block_at(words);

    if (!block || !block->handle || !block->handle->team)
        return runtime_answer(CUDA_ERROR_ILLEGAL_ADDRESS);
    work_reach(&work, words, count * sizeof *words, WRITES);
    return LAUNCH(&work, run_store, store);
}
