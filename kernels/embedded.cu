// The kernels that libmemlens loads through the driver API.
#include "kernels/nanoseconds.cuh"
#include "kernels/probe.h"

// Keeps the stream busy while the host queues the work to be timed.
extern "C" __global__ void hold(uint64_t duration_ns)
{
    const uint64_t start = nanoseconds();
    while (nanoseconds() - start < duration_ns) {
    }
}

// Reads SWEEP_BLOCK_BYTES a block. The store, which keeps the loads alive, goes to scratch memory.
extern "C" __global__ void sweep(uint4 *scratch)
{
    constexpr unsigned per_block = SWEEP_BLOCK_BYTES / sizeof(uint4);
    uint4 *mine = scratch + size_t{blockIdx.x} * per_block + threadIdx.x;
    uint32_t sum = 0;

#pragma unroll
    for (unsigned i = 0; i < per_block; i += SWEEP_THREADS) {
        const uint4 vector = __ldcg(mine + i);
        sum += vector.x + vector.y + vector.z + vector.w;
    }
    if (sum == 0x5EED5EEDu)
        mine->x = 0;
}

// Reads a byte of each sector with evict_last, in passes of `pieces` blocks. A multiprocessor far from a line may be
// served by a copy in its own half of L2, which leaves the line unmarked, so each pass deals the pieces out anew.
// No byte equals `never`, but the compiler cannot know that, and so keeps the load.
extern "C" __global__ void mark(const __grid_constant__ shape buffer, uint32_t pieces, uint32_t never)
{
#if __CUDA_ARCH__ >= 800
    const uint64_t piece = (blockIdx.x + scramble_below(1, blockIdx.x / pieces, pieces)) % pieces;
    const uint64_t offset = piece * MARK_BLOCK_BYTES + threadIdx.x * SECTOR_BYTES;
    uint64_t policy;
    uint32_t byte;

    if (offset >= buffer.bytes)
        return;
    asm volatile("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("ld.global.L2::cache_hint.u8 %0, [%1], %2;"
                 : "=r"(byte)
                 : "l"(shape_address(&buffer, offset)), "l"(policy));
    if (byte == never)
        __trap();
#endif
}

// Adds a hash of every sector's place and bytes to `total`. A view's gaps and what follows a run are not read.
extern "C" __global__ void checksum(const __grid_constant__ shape buffer, unsigned long long *total)
{
    const uint64_t first = uint64_t{blockIdx.x} * CHECKSUM_THREADS + threadIdx.x;
    const uint64_t stride = uint64_t{gridDim.x} * CHECKSUM_THREADS * SECTOR_BYTES;
    unsigned long long sum = 0;

    for (uint64_t offset = first * SECTOR_BYTES; offset < buffer.bytes; offset += stride) {
        const auto *bytes = reinterpret_cast<const uint8_t *>(shape_address(&buffer, offset));
        const uint64_t left = buffer.run - offset % whole_sectors(buffer.run);
        uint32_t hash = 0;

        for (uint32_t i = 0; i < SECTOR_BYTES && i < left; i++)
            hash = scramble(hash, bytes[i]);
        sum += scramble(hash, offset);
    }
    for (int distance = warpSize / 2; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

// The store to shared memory cannot issue before the load returns, and the clock is read after it.
static __device__ uint32_t timed_load(uint64_t address, volatile uint32_t *sink)
{
    uint32_t before, after, word;

    asm volatile("mov.u32 %0, %%clock;" : "=r"(before)::"memory");
    asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    *sink = word;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(after)::"memory");
    return after - before;
}

// One thread a block. The first block to reach a multiprocessor times all of that multiprocessor's samples, because
// the distance from a multiprocessor to a line's slice of L2 is part of its latency.
extern "C" __global__ void probe(probe_plan plan, probe_record *record)
{
    __shared__ uint32_t sink;
    __shared__ uint32_t cycles[PROBE_SAMPLES];
    uint32_t self, count;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(self));
    asm volatile("mov.u32 %0, %%nsmid;" : "=r"(count));
    if (self >= PROBE_MULTIPROCESSORS || atomicExch(&record->claimed[self], 1))
        return;

    const uint32_t first = plan.skipped + (self + plan.shift + count - plan.skipped % count) % count;
    const uint64_t start_ns = nanoseconds();
    const long long start_cycle = clock64();

#pragma unroll 1
    for (uint32_t sample = first; sample < plan.samples; sample += count) {
        const uint64_t address = plan.addresses[sample];

        // One loop body serves both loads, so the timed one never waits for its instructions either.
#pragma unroll 1
        for (uint64_t away = PROBE_UNIT_BYTES / 2;; away = 0) {
            cycles[sample] = timed_load(address ^ away, &sink);
            if (!away)
                break;
        }
    }
    for (uint32_t sample = first; sample < plan.samples; sample += count)
        record->cycles[sample] = cycles[sample];

    if (atomicExch(&record->clock_claimed, 1) == 0) {
        while (nanoseconds() - start_ns < PROBE_CLOCK_NS) {
        }
        record->megahertz = (clock64() - start_cycle) * 1000 / (nanoseconds() - start_ns);
    }
}

// One thread a block, and the first block to reach a multiprocessor does its share.
extern "C" __global__ void atomics(atomics_plan plan, atomics_record *record, timed_atomic *times)
{
    __shared__ volatile uint32_t sink;
    uint32_t self;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(self));
    if (self >= PROBE_MULTIPROCESSORS || atomicExch(&record->claimed[self], 1))
        return;

#pragma unroll 1
    for (uint64_t i = atomicAdd(&record->arrived, 1); i < plan.count; i += plan.multiprocessors) {
        const uint64_t address = plan.words[i];
        uint32_t least = UINT16_MAX, before, after, word;

#pragma unroll 1
        for (uint32_t timing = 0; timing < plan.timings; timing++) {
            asm volatile("mov.u32 %0, %%clock;" : "=r"(before)::"memory");
            asm volatile("atom.global.add.u32 %0, [%1], %2;" : "=r"(word) : "l"(address), "r"(plan.zero) : "memory");
            sink = word;
            asm volatile("mov.u32 %0, %%clock;" : "=r"(after)::"memory");
            least = min(least, after - before);
        }
        times[i] = {static_cast<uint16_t>(least), static_cast<uint16_t>(self)};
    }
}
