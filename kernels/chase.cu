#include "kernels/chase.h"

#include "kernels/cluster.cuh"
#include "kernels/launch.cuh"
#include "kernels/nanoseconds.cuh"
#include "kernels/sides.cuh"

namespace
{

constexpr unsigned WARMING_THREADS = 1024;

constexpr uint64_t CHUNK_LINES = SIDE_CHUNK_BYTES / CHASE_LINE_BYTES;

__device__ uint64_t offset_of(const chase_job &job, uint64_t line)
{
    if (job.map.pages)
        line = chunk_on(job.map, job.ring, line / CHUNK_LINES, job.side) * CHUNK_LINES + line % CHUNK_LINES;
    return line * CHASE_LINE_BYTES;
}

__device__ uint64_t line_at(const chase_job &job, uint64_t offset)
{
    const uint64_t line = offset / CHASE_LINE_BYTES;

    return job.map.pages ? line / CHUNK_LINES / 2 * CHUNK_LINES + line % CHUNK_LINES : line;
}

// Each line starts with the address of the next, so that nothing but the load lies on the timed path.
struct Link {
    chase_job job;

    __device__ uint32_t operator()(uint64_t line) const
    {
        char *ring = static_cast<char *>(job.ring);

        *reinterpret_cast<char **>(ring + offset_of(job, line)) = ring + offset_of(job, chase_next(line, job.lines));
        return 0;
    }
};

template <bool BypassL1>
struct GlobalRing {
    using Address = uint64_t;

    static __device__ Address start(const chase_job &job)
    {
        return reinterpret_cast<Address>(job.ring);
    }
    static __device__ Address follow(Address address)
    {
        if (BypassL1)
            asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(address)::"memory");
        else
            asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(address)::"memory");
        return address;
    }
};

struct SharedRing {
    using Address = uint32_t;

    static __device__ Address start(const chase_job &job)
    {
        extern __shared__ uint32_t ring[];
        const Address base = static_cast<Address>(__cvta_generic_to_shared(ring));

        for (uint32_t line = threadIdx.x; line < job.lines; line += blockDim.x)
            ring[line * (CHASE_LINE_BYTES / 4)] = base + chase_next(line, job.lines) * CHASE_LINE_BYTES;
        __syncthreads();
        return base;
    }
    static __device__ Address follow(Address address)
    {
        asm volatile("ld.shared.u32 %0, [%0];" : "+r"(address)::"memory");
        return address;
    }
};

// Each block of a pair builds its ring in the other's memory.
struct ClusterRing {
    using Address = uint32_t;

    static __device__ Address start([[maybe_unused]] const chase_job &job)
    {
        Address base = 0;

#if __CUDA_ARCH__ >= 900
        extern __shared__ uint32_t ring[];

        asm("mapa.shared::cluster.u32 %0, %1, %2;"
            : "=r"(base)
            : "r"(static_cast<Address>(__cvta_generic_to_shared(ring))), "r"(blockIdx.y ^ 1));
        InPairs::meet();
        for (uint32_t line = threadIdx.x; line < job.lines; line += blockDim.x)
            InPairs::target(ring)[line * (CHASE_LINE_BYTES / 4)] =
                base + chase_next(line, job.lines) * CHASE_LINE_BYTES;
        InPairs::meet();
#endif
        return base;
    }
    static __device__ Address follow(Address address)
    {
#if __CUDA_ARCH__ >= 900
        asm volatile("ld.shared::cluster.u32 %0, [%0];" : "+r"(address)::"memory");
#endif
        return address;
    }
};

// L1 does not outlive a kernel, so warming and timing share one.
template <class Ring>
__device__ __forceinline__ void warm_and_chase(const chase_job &job, typename Ring::Address base, chase_result *result)
{
    using Address = typename Ring::Address;
    Address seen = 0;

    for (uint64_t line = threadIdx.x; job.warm && line < job.lines; line += WARMING_THREADS)
        seen |= Ring::follow(base + offset_of(job, line));
    // No address is odd. Asking makes the barrier wait for the loads.
    if (__syncthreads_or(seen & 1) || threadIdx.x)
        return;

    Address address = base + offset_of(job, job.first_line);
    const uint64_t start = nanoseconds();

#pragma unroll 16
    for (uint32_t step = 0; step < job.steps; step++)
        address = Ring::follow(address);
    *static_cast<volatile uint64_t *>(&result->last_line) = line_at(job, address - base);
    result->nanoseconds = nanoseconds() - start;
}

template <class Ring>
__global__ void __launch_bounds__(WARMING_THREADS) chase(chase_job job, chase_result *result)
{
    warm_and_chase<Ring>(job, Ring::start(job), result);
}

// Blocks cannot be placed, so there are enough for all multiprocessors, and the first to reach the given one chases.
template <class Ring>
__global__ void __launch_bounds__(WARMING_THREADS) chase_from_one(chase_job job, chase_result *result)
{
    auto *claim = reinterpret_cast<unsigned long long *>(&result->nanoseconds);

    if (__syncthreads_or(threadIdx.x == 0 && multiprocessor_here() == job.multiprocessor &&
                         atomicCAS(claim, ~0ull, 0) == ~0ull))
        warm_and_chase<Ring>(job, Ring::start(job), result);
}

// The second block only keeps its memory alive.
__global__ void __launch_bounds__(WARMING_THREADS) chase_in_cluster(chase_job job, chase_result *result)
{
    const ClusterRing::Address base = ClusterRing::start(job);

    if (blockIdx.y == 0)
        warm_and_chase<ClusterRing>(job, base, result);
    __syncthreads();
    InPairs::meet();
}

} // namespace

cudaError_t chase_build(const chase_job *job, cudaStream_t stream)
{
    return job->ring ? each_word(job->lines, Link{*job}, nullptr, stream) : cudaSuccess;
}

cudaError_t chase_launch(const chase_job *job, chase_result *result, cudaStream_t stream)
{
    if (job->in_cluster)
        return launch_in_pairs(chase_in_cluster, 2, WARMING_THREADS, job->lines * CHASE_LINE_BYTES, stream, *job,
                               result);
    if (!job->ring)
        chase<SharedRing><<<1, WARMING_THREADS, job->lines * CHASE_LINE_BYTES, stream>>>(*job, result);
    else if (job->map.pages)
        (job->bypass_l1
             ? chase_from_one<GlobalRing<true>>
             : chase_from_one<GlobalRing<false>>)<<<4 * job->multiprocessor_count, WARMING_THREADS, 0, stream>>>(
            *job, result);
    else if (job->bypass_l1)
        chase<GlobalRing<true>><<<1, WARMING_THREADS, 0, stream>>>(*job, result);
    else
        chase<GlobalRing<false>><<<1, WARMING_THREADS, 0, stream>>>(*job, result);
    return cudaGetLastError();
}
