// The device's part of sides.h.
#ifndef KERNELS_SIDES_CUH
#define KERNELS_SIDES_CUH

#include "kernels/launch.cuh"
#include "kernels/sides.h"

constexpr uint32_t CHUNK_VECTORS = SIDE_CHUNK_BYTES / sizeof(uint4);

static_assert(CHUNK_VECTORS == THREADS, "a block takes a chunk at a time");

static __device__ __forceinline__ uint32_t multiprocessor_here()
{
    uint32_t self;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(self));
    return self;
}

static __device__ __forceinline__ uint32_t side_of_chunk(const side_map &map, const void *array, uint64_t chunk)
{
    const uint64_t address = reinterpret_cast<uint64_t>(array) + chunk * SIDE_CHUNK_BYTES;

    return (__popc(static_cast<uint32_t>(address) & map.mask) & 1) ^
           __ldg(map.pages + (address - map.first_page) / SIDE_PAGE_BYTES);
}

// The chunk that a side has of a pair.
static __device__ __forceinline__ uint64_t chunk_on(const side_map &map, const void *array, uint64_t pair,
                                                    uint32_t side)
{
    return 2 * pair + (side_of_chunk(map, array, 2 * pair) ^ side);
}

// For one thread of each block, after its last ticket. The last block clears the counters.
static __device__ __forceinline__ void stop_drawing(tickets *counters)
{
    if (atomicInc(&counters->blocks_done, gridDim.x - 1) == gridDim.x - 1)
        counters->drawn[0][0] = counters->drawn[1][0] = 0;
}

// Calls run(ticket, side) in all threads of a block, for each ticket below `count` that the block draws for its side.
// Blocks cannot be placed, so they stay and draw tickets. The next is on its way while the block works, unless it is
// drawn late, which keeps the accesses closer to their order.
template <bool Late, class Run>
__device__ __forceinline__ void draw_tickets(const side_plan &plan, uint32_t count, Run run)
{
    __shared__ uint32_t drawn[2], side;
    tickets *counters = plan.tickets;
    uint32_t next = 0;

    if (threadIdx.x == 0) {
        side = plan.multiprocessors[multiprocessor_here()] ^ plan.far;
        drawn[0] = atomicAdd(counters->drawn[side], 1);
    }
    __syncthreads();
#pragma unroll 1
    for (uint32_t turn = 0; drawn[turn] < count; turn ^= 1) {
        if (threadIdx.x == 0 && !Late)
            next = atomicAdd(counters->drawn[side], 1);
        run(drawn[turn], side);
        if (threadIdx.x == 0)
            drawn[turn ^ 1] = Late ? atomicAdd(counters->drawn[side], 1) : next;
        __syncthreads();
    }
    if (threadIdx.x == 0)
        stop_drawing(counters);
}

#endif
