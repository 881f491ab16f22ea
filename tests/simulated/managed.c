#include "managed.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"
#include "driver.h"

/* Pages that move by faults go at this share of a prefetch's rate. */
#define FAULTS_SHARE 0.2
enum { NOWHERE = -1 };

struct managed {
    bool guarded; /* the CPU's next access faults, which is how the simulation learns of it */
    struct granule {
        int place, preferred, last_prefetch, accessed_by;
        bool read_mostly;
    } granules[];
};

static struct granule *granule_at(const struct block *block, const void *address)
{
    return &block->managed->granules[(size_t)((const char *)address - block->address) / GRANULE_BYTES];
}

#define FOR_GRANULES(granule, block, address, bytes)                                                                   \
    for (struct granule * (granule) = granule_at(block, address);                                                      \
         (granule) <= granule_at(block, (const char *)(address) + (bytes)-1); (granule)++)

static double seconds_to_move(const struct block *block, int to)
{
    const struct description *gpu = &described[block->gpu];
    double rate = gpu->migration > 0 ? gpu->migration : to == HOST ? gpu->copy_out : gpu->copy_in;

    return (double)(block->bytes < GRANULE_BYTES ? block->bytes : GRANULE_BYTES) / (rate * 1e9);
}

/* A small block is never guarded, because the program has the operating system read some, which would fail. */
static void guard(struct block *block)
{
    if (block->bytes >= GRANULE_BYTES && !block->managed->guarded)
        block->managed->guarded = mprotect(block->address, block->bytes, PROT_NONE) == 0;
}

/* Of a large array the program's CPU reads only the first word of each page, so a hollow gets only those. */
static void give_to_cpu(struct block *block)
{
    const struct hollow *hollow = &block->hollow;
    size_t page_bytes = (size_t)getpagesize();

    FOR_GRANULES(granule, block, block->address, block->bytes)
    {
        if (granule->place != HOST)
            spend(PACE_DRIVER, block->gpu, seconds_to_move(block, HOST) / FAULTS_SHARE);
        if (!granule->read_mostly)
            granule->place = HOST;
    }
    for (size_t at = 0; at < (size_t)(hollow->end - hollow->array); at += page_bytes)
        if (hollow->array + at >= hollow->start)
            *(uint32_t *)(hollow->array + at) = contents_word(hollow->contents, at / 4);
    block->managed->guarded = false;
    mprotect(block->address, block->bytes, PROT_READ | PROT_WRITE);
}

/* Any other fault comes again, and ends the process. */
static void on_fault(int number, siginfo_t *fault, void *context)
{
    struct block *block = fault->si_code == SEGV_ACCERR ? block_at(fault->si_addr) : NULL;

    if (block && block->managed && block->managed->guarded)
        give_to_cpu(block);
    else
        signal(number, SIG_DFL);
}

bool managed_start(struct block *block)
{
    size_t count = block->bytes / GRANULE_BYTES + 1;

    block->managed = calloc(1, sizeof *block->managed + count * sizeof(struct granule));
    for (size_t i = 0; block->managed && i < count; i++)
        block->managed->granules[i] = (struct granule){HOST, NOWHERE, NOWHERE, NOWHERE, false};
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    return block->managed != NULL;
}

int managed_place(const struct block *block, const void *address)
{
    return granule_at(block, address)->place;
}

static bool would_fault(const struct granule *granule, int gpu)
{
    return granule->place != gpu && granule->place != granule->preferred && granule->accessed_by != gpu;
}

bool managed_would_fault(const struct block *block, const void *address, int gpu)
{
    return would_fault(granule_at(block, address), gpu);
}

double managed_touch(struct block *block, const void *address, size_t bytes, int gpu)
{
    double seconds = 0;

    FOR_GRANULES(granule, block, address, bytes)
    {
        if (would_fault(granule, gpu)) {
            granule->place = gpu;
            seconds += seconds_to_move(block, gpu) / FAULTS_SHARE;
        }
    }
    guard(block);
    return seconds;
}

/* NULL unless the range is managed memory. */
static struct block *managed_block(CUdeviceptr address, size_t bytes)
{
    struct block *block = block_at((void *)address);

    return bytes && block_holds(block, (void *)address, bytes) && block->managed ? block : NULL;
}

static int place_of(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : HOST;
}

/* Where kernels reach pageable memory it takes advice too, and here never moves. */
CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location)
{
    struct block *block = managed_block(address, bytes);

    if (!block)
        return invalid_unless(reaches_pageable(current_gpu()));
    spend(PACE_DRIVER, block->gpu, 4 * described[block->gpu].call_us * 1e-6);
    FOR_GRANULES(granule, block, (void *)address, bytes)
    {
        if (advice == CU_MEM_ADVISE_SET_READ_MOSTLY || advice == CU_MEM_ADVISE_UNSET_READ_MOSTLY)
            granule->read_mostly = advice == CU_MEM_ADVISE_SET_READ_MOSTLY;
        else if (advice == CU_MEM_ADVISE_SET_ACCESSED_BY || advice == CU_MEM_ADVISE_UNSET_ACCESSED_BY)
            granule->accessed_by = advice == CU_MEM_ADVISE_SET_ACCESSED_BY ? place_of(location) : NOWHERE;
        else
            granule->preferred = advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION ? place_of(location) : NOWHERE;
    }
    return CUDA_SUCCESS;
}

/* The pages move during the call. */
CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation to, unsigned flags, CUstream stream)
{
    struct block *block = managed_block(address, bytes);
    double seconds = 0;

    if (!block)
        return CUDA_ERROR_INVALID_VALUE;
    FOR_GRANULES(granule, block, (void *)address, bytes)
    {
        seconds += granule->place == place_of(to) ? 0 : seconds_to_move(block, place_of(to));
        granule->place = granule->last_prefetch = place_of(to);
    }
    spend(PACE_DRIVER, block->gpu, seconds + 4 * described[block->gpu].call_us * 1e-6);
    if (place_of(to) != HOST)
        guard(block);
    return CUDA_SUCCESS;
}

static int device_id(int place)
{
    return place == HOST ? CU_DEVICE_CPU : place == NOWHERE ? CU_DEVICE_INVALID : place;
}

static int attribute_of(const struct granule *granule, CUmem_range_attribute attribute)
{
    switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
        return granule->read_mostly;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
        return device_id(granule->preferred);
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
        return device_id(granule->accessed_by);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
        return granule->preferred == NOWHERE ? CU_MEM_LOCATION_TYPE_INVALID
               : granule->preferred == HOST  ? CU_MEM_LOCATION_TYPE_HOST
                                             : CU_MEM_LOCATION_TYPE_DEVICE;
    default:
        return device_id(granule->last_prefetch);
    }
}

CUresult cuMemRangeGetAttribute(void *answer, size_t answer_bytes, CUmem_range_attribute attribute, CUdeviceptr address,
                                size_t bytes)
{
    static const struct granule unadvised = {HOST, NOWHERE, NOWHERE, NOWHERE, false};
    const struct block *block = managed_block(address, bytes);

    if (!block || answer_bytes != sizeof(int))
        return CUDA_ERROR_INVALID_VALUE;

    int value = attribute_of(granule_at(block, (void *)address), attribute);
    bool same_everywhere = true;
    FOR_GRANULES(granule, block, (void *)address, bytes)
    {
        same_everywhere &= attribute_of(granule, attribute) == value;
    }
    *(int *)answer = same_everywhere ? value : attribute_of(&unadvised, attribute);
    return CUDA_SUCCESS;
}

/* CUDA 13 gave the plain names to the calls that take a location. */
#if CUDART_VERSION < 13000
#define cudaMemAdvise cudaMemAdvise_v2
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#endif

static CUmemLocation for_driver(struct cudaMemLocation location)
{
    return (CUmemLocation){.type = (CUmemLocationType)location.type, .id = location.id};
}

cudaError_t cudaMemAdvise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    return RUNTIME(entry.cuMemAdvise_v2((CUdeviceptr)address, bytes, (CUmem_advise)advice, for_driver(location)));
}

cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, struct cudaMemLocation to, unsigned flags,
                                 cudaStream_t stream)
{
    return RUNTIME(entry.cuMemPrefetchAsync_v2((CUdeviceptr)address, bytes, for_driver(to), flags, stream));
}

cudaError_t cudaMemRangeGetAttribute(void *answer, size_t answer_bytes, enum cudaMemRangeAttribute attribute,
                                     const void *address, size_t bytes)
{
    return RUNTIME(entry.cuMemRangeGetAttribute(answer, answer_bytes, (CUmem_range_attribute)attribute,
                                                (CUdeviceptr)address, bytes));
}
