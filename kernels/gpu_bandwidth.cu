#include "kernels/gpu_bandwidth.h"

#include "kernels/access.cuh"
#include "kernels/bandwidth.cuh"
#include "kernels/cluster.cuh"
#include "kernels/launch.cuh"

namespace
{

constexpr unsigned ROW_VECTORS = 8; // gather moves whole 128-byte lines

// Vectors a thread. Loads need several in flight; stores run best with one.
template <kernel Kernel>
constexpr unsigned UNROLL = kernel_writes(Kernel) ? 1 : 4 / kernel_inputs(Kernel);

static_assert(KERNEL_BLOCK_BYTES == THREADS * UNROLL<KERNEL_COPY> * sizeof(uint4), "");

struct Loop {
    uint32_t tiles, passes;
    uint32_t zero; // added to the first tile of each pass, so that the compiler cannot merge passes
};

// A permutation of the rows: they split into powers of two, and within each the low bits are mixed.
__device__ uint64_t scattered(uint64_t vector, uint64_t vectors)
{
    const uint64_t row = vector / ROW_VECTORS, rows = vectors / ROW_VECTORS;

    if (row >= rows)
        return vector;

    const int bits = 63 - __clzll(static_cast<long long>(row ^ rows));
    const uint32_t mask = bits < 32 ? (1u << bits) - 1 : ~0u;
    uint32_t low = static_cast<uint32_t>(row) * 0x9E3779B1u & mask;

    low = (low ^ low >> (bits / 2 + 1)) * 0x85EBCA6Bu & mask;
    return ((row & ~uint64_t{mask}) | low) * ROW_VECTORS + vector % ROW_VECTORS;
}

__shared__ uint4 staged[UNROLL<KERNEL_STAGE>][THREADS];

struct Arrays {
    const uint4 *a, *b;
    uint4 *out;
    uint64_t vectors;
};

// One thread's vectors of a tile, all loaded before any is used. Returns what they add to the sum.
template <kernel Kernel, bool Whole, class Access>
__device__ __forceinline__ uint32_t run_vectors(const Arrays &arrays, uint64_t first, Access access)
{
    constexpr unsigned unroll = UNROLL<Kernel>;
    uint4 a[unroll] = {}, b[unroll] = {};
    uint32_t sum = 0;

#pragma unroll
    for (unsigned step = 0; step < unroll; step++) {
        const uint64_t index = first + step * THREADS;

        if (kernel_inputs(Kernel) > 0 && (Whole || index < arrays.vectors))
            a[step] = access.load(arrays.a, Kernel == KERNEL_GATHER ? scattered(index, arrays.vectors) : index);
        if (kernel_inputs(Kernel) > 1 && (Whole || index < arrays.vectors))
            b[step] = access.load(arrays.b, index);
    }
    if constexpr (Kernel == KERNEL_STAGE) {
        __syncthreads();
        for (unsigned step = 0; step < unroll; step++)
            staged[step][threadIdx.x] = a[step];
        __syncthreads();
        for (unsigned step = 0; step < unroll; step++)
            a[step] = staged[step][THREADS - 1 - threadIdx.x];
    }
#pragma unroll
    for (unsigned step = 0; step < unroll; step++) {
        const uint64_t index = first + step * THREADS;

        if (!kernel_writes(Kernel))
            sum += sum_of(compute<Kernel>(a[step], b[step], index));
        else if (Whole || index < arrays.vectors)
            access.store(arrays.out, index, compute<Kernel>(a[step], b[step], index));
    }
    return sum;
}

// At the speed of L1, a bounds check on each of several loads costs more than the loads.
template <kernel Kernel, class Access>
__device__ __forceinline__ uint32_t run_tile(const Arrays &arrays, uint32_t tile, Access access)
{
    constexpr unsigned tile_vectors = THREADS * UNROLL<Kernel>;
    const uint64_t first = uint64_t{tile} * tile_vectors + threadIdx.x;

    if (tile_vectors > THREADS && tile < arrays.vectors / tile_vectors)
        return run_vectors<Kernel, true>(arrays, first, access);
    return run_vectors<Kernel, false>(arrays, first, access);
}

// Each row of the grid makes loop.passes passes.
template <kernel Kernel, class Access>
__global__ void __launch_bounds__(THREADS) in_global(kernel_job job, Loop loop, Access access, sums *sums)
{
    Arrays arrays = {static_cast<const uint4 *>(job.a), static_cast<const uint4 *>(job.b),
                     static_cast<uint4 *>(job.out), job.bytes / sizeof(uint4)};
    uint32_t sum = 0;

#pragma unroll 1
    for (uint32_t pass = 0, tile = blockIdx.x; pass < loop.passes;) {
        sum += run_tile<Kernel>(arrays, tile, access);
        tile += gridDim.x;
        if (tile >= loop.tiles)
            tile = blockIdx.x + ++pass * loop.zero;
    }
    if (blockIdx.x == 0 && threadIdx.x < 4)
        sum += run_word<Kernel>(job, arrays.vectors * 4 + threadIdx.x) * loop.passes;
    if (!kernel_writes(Kernel))
        publish_sum(sums, sum);
}

// The arrays are padded with zeros to whole vectors.
template <kernel Kernel, class Access, class Blocks>
__global__ void __launch_bounds__(THREADS) in_shared(kernel_job job, Loop loop, Access access, sums *sums)
{
    extern __shared__ uint4 space[];
    const uint32_t vectors = static_cast<uint32_t>((job.bytes + 15) / 16);
    uint4 *a = space, *b = a + vectors, *out = a + kernel_inputs(Kernel) * vectors;
    uint32_t sum = 0;

    for (uint32_t word = threadIdx.x; word < vectors * 4; word += THREADS) {
        if (kernel_inputs(Kernel) > 0)
            reinterpret_cast<uint32_t *>(a)[word] = load_if(true, job.a, job.bytes, word);
        if (kernel_inputs(Kernel) > 1)
            reinterpret_cast<uint32_t *>(b)[word] = load_if(true, job.b, job.bytes, word);
        if (kernel_writes(Kernel))
            reinterpret_cast<uint32_t *>(out)[word] = ~kernel_expected(&job, word);
    }
    Blocks::meet();

    const Arrays arrays = {Blocks::target(a), Blocks::target(b), Blocks::target(out), vectors};

#pragma unroll 1
    for (uint32_t pass = 0; pass < loop.passes; pass++)
#pragma unroll 4
        for (uint32_t tile = pass * loop.zero; tile < loop.tiles; tile++)
            sum += run_tile<Kernel>(arrays, tile, access);
    Blocks::meet();
    if (!kernel_writes(Kernel))
        publish_sum(sums, sum);
    else
        for (uint32_t word = threadIdx.x; word < word_count(job.bytes); word += THREADS)
            word_store(job.out, job.bytes, word, reinterpret_cast<uint32_t *>(out)[word]);
}

// Blocks are kept out by shared memory that they do not use, taken from a small carve-out so that L1 stays large.
template <class Kernel>
cudaError_t limit_blocks(Kernel kernel, unsigned blocks, size_t *shared_bytes)
{
    constexpr unsigned carve_out_bytes = 64 << 10, carve_out_percent = 28, reserved_a_block = 1 << 10;

    if (blocks)
        *shared_bytes = (carve_out_bytes / blocks - reserved_a_block) / 128 * 128;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                blocks ? int{carve_out_percent} : int{cudaSharedmemCarveoutDefault});
}

template <class Access>
cudaError_t launch_kernel(void (*kernel)(kernel_job, Loop, Access, sums *), unsigned unroll, const kernel_job &job,
                          Access access, kernel_launch &launch)
{
    const uint64_t tiles = blocks_for(job.bytes, sizeof(uint4) * THREADS * unroll);
    const bool paired = launch.shape == SHAPE_CLUSTER, on_chip = paired || launch.shape == SHAPE_SHARED;
    size_t shared_bytes = on_chip ? blocks_for(job.bytes, 16) * 16 * kernel_arrays(job.kernel) : 0;
    uint64_t columns = tiles, rows = std::min(launch.passes, GRID_Y_MOST), passes = 1;

    cudaError_t result = limit_blocks(kernel, launch.blocks_per_multiprocessor, &shared_bytes);
    int per_multiprocessor = 0;

    if (result == cudaSuccess && launch.shape != SHAPE_COVERING)
        result = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, THREADS, shared_bytes);
    if (result != cudaSuccess)
        return result;
    if (launch.shape != SHAPE_COVERING) {
        const uint64_t resident = std::max<uint64_t>(1, uint64_t{launch.multiprocessors} * per_multiprocessor);

        // Every block gets the same number of tiles. Where they are too few to fill the GPU, rows share the passes.
        columns = on_chip ? 1 : blocks_for(tiles, blocks_for(tiles, resident));
        rows = paired ? blocks_for(resident, 2) * 2 : resident / columns;
        passes = blocks_for(launch.passes, rows);
    }
    launch.passes = rows * passes;

    const dim3 grid(static_cast<unsigned>(columns), static_cast<unsigned>(rows));
    const Loop loop = {static_cast<uint32_t>(tiles), static_cast<uint32_t>(passes), 0};

    if (paired)
        return launch_in_pairs(kernel, grid.y, THREADS, shared_bytes, launch.stream, job, loop, access, launch.sums);
    kernel<<<grid, THREADS, shared_bytes, launch.stream>>>(job, loop, access, launch.sums);
    return cudaGetLastError();
}

template <kernel Kernel>
cudaError_t launch_as(const kernel_job &job, kernel_launch &launch)
{
    const struct access &access = launch.access;
    auto globally = [&](auto accessor) {
        return launch_kernel(in_global<Kernel, decltype(accessor)>, UNROLL<Kernel>, job, accessor, launch);
    };

    if (launch.shape != SHAPE_SHARED && launch.shape != SHAPE_CLUSTER) {
        if (access.bypass_l1)
            return globally(BypassL1{});
        if constexpr (kernel_inputs(Kernel) && kernel_writes(Kernel))
            return with_two_way_accessor(access, globally);
        else
            return with_accessor(access, globally);
    }
    if constexpr (is_linear(Kernel)) {
        auto on_chip = [&](auto accessor) {
            return launch_kernel(in_shared<Kernel, decltype(accessor), Alone>, UNROLL<Kernel>, job, accessor, launch);
        };

        if (launch.shape == SHAPE_CLUSTER)
            return launch_kernel(in_shared<Kernel, Plain, InPairs>, UNROLL<Kernel>, job, Plain{}, launch);
        if (access.hint == HINT_NONE)
            return on_chip(Plain{});
        if (access.hint == HINT_SHARED && access.route == ROUTE_ASSOCIATE)
            return on_chip(Associated<Static<Property::shared>>{});
        if (access.hint == HINT_SHARED && access.route == ROUTE_ANNOTATED)
            return on_chip(Annotated<Static<Property::shared>>{});
    }
    return cudaErrorInvalidValue;
}

template <class Call>
cudaError_t repeat(const kernel_launch &launch, Call call)
{
    cudaError_t result = cudaSuccess;

    for (uint64_t pass = 0; pass < launch.passes && result == cudaSuccess; pass++)
        result = call();
    return result;
}

template <>
cudaError_t launch_as<KERNEL_PHASED_COPY>(const kernel_job &job, kernel_launch &launch)
{
    return repeat(launch, [&] { return phased_copy(job, launch); });
}

template <>
cudaError_t launch_as<KERNEL_MEMCPY>(const kernel_job &job, kernel_launch &launch)
{
    return repeat(launch, [&] { return cudaMemcpyAsync(job.out, job.a, job.bytes, cudaMemcpyDefault, launch.stream); });
}

template <>
cudaError_t launch_as<KERNEL_MEMSET>(const kernel_job &job, kernel_launch &launch)
{
    return repeat(launch, [&] { return cudaMemsetAsync(job.out, MEMSET_BYTE, job.bytes, launch.stream); });
}

struct Prepare {
    kernel_job job;

    __device__ uint32_t operator()(uint64_t index) const
    {
        kernel_prepare_word(&job, index);
        return 0;
    }
};

struct Check {
    kernel_job job;
    audit *found;

    __device__ uint32_t operator()(uint64_t index) const
    {
        if (kernel_writes(job.kernel) && kernel_word_is_wrong(&job, index))
            note_wrong_word(found, index);
        return kernel_expected(&job, index);
    }
};

} // namespace

cudaError_t gpu_kernel_launch(const kernel_job *job, kernel_launch *launch)
{
    if (job->sides && job->kernel != KERNEL_PHASED_COPY)
        return launch_by_side(*job, *launch);
    if (access_is_staged(launch->access))
        return launch_staged(*job, *launch);
    return with_kernel(job->kernel, [&](auto chosen) { return launch_as<decltype(chosen)::value>(*job, *launch); });
}

cudaError_t gpu_kernel_prepare(const kernel_job *job, cudaStream_t stream)
{
    return each_word(word_count(job->bytes), Prepare{*job}, nullptr, stream);
}

cudaError_t gpu_kernel_audit(const kernel_job *job, audit *found, cudaStream_t stream)
{
    if (job->sides && kernel_writes(job->kernel))
        return audit_by_side(*job, found, stream);
    return each_word(word_count(job->bytes), Check{*job, found}, &found->expected_sum, stream);
}
