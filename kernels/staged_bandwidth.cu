// The bandwidth kernels by a staged route: a block takes one tile of each array.
#include "kernels/bandwidth.cuh"
#include "kernels/staging.cuh"

namespace
{

// Vectors a thread. As in the plain kernels, but a block that loads and stores lives longer, and so must hold more.
template <kernel Kernel>
constexpr unsigned UNROLL = !kernel_inputs(Kernel) ? 1 : (kernel_writes(Kernel) ? 2 : 4) / kernel_inputs(Kernel);

struct Arrays {
    staged_array a, b, out;
};

// Each row of the grid makes one pass.
template <kernel Kernel, route Route>
__global__ void __launch_bounds__(THREADS) in_tiles(const __grid_constant__ Arrays arrays, kernel_job job, sums *sums)
{
    constexpr unsigned inputs = kernel_inputs(Kernel);
    __shared__ Tile<UNROLL<Kernel>> tiles[inputs ? inputs : 1];
    __shared__ Barrier barrier;
    Stage<Route, UNROLL<Kernel>> stage(&barrier);
    const auto rows = static_cast<uint32_t>(job.bytes / STAGED_ROW_BYTES);
    auto make = [&](unsigned place, uint64_t index) {
        return compute<Kernel>(inputs > 0 ? tiles[0].vectors[place] : uint4{},
                               inputs > 1 ? tiles[inputs / 2].vectors[place] : uint4{}, index);
    };
    uint32_t sum = 0;

    if (rows) {
        stage.begin(blockIdx.x, rows);
        for (unsigned input = 0; input != inputs; input++)
            stage.fetch(tiles[input], input ? arrays.b : arrays.a);
        if (inputs)
            stage.wait();
        if (kernel_writes(Kernel))
            stage.put(arrays.out, tiles[0], make);
        else
            stage.visit([&](unsigned place, uint64_t index) { sum += sum_of(make(place, index)); });
    }
    if (blockIdx.x == 0 && threadIdx.x < STAGED_ROW_BYTES / 4)
        sum += run_word<Kernel>(job, uint64_t{rows} * STAGED_ROW_BYTES / 4 + threadIdx.x);
    if (!kernel_writes(Kernel))
        publish_sum(sums, sum);
}

template <kernel Kernel>
cudaError_t launch_as(const kernel_job &job, kernel_launch &launch)
{
    constexpr unsigned tile_rows = Tile<UNROLL<Kernel>>::ROWS;
    Arrays arrays;
    auto describe = [&](staged_array *array, void *base, accesses which) {
        return staged_array_describe(array, base, job.bytes, tile_rows, access_for(launch.access, which),
                                     launch.encode);
    };
    cudaError_t result = describe(&arrays.a, job.a, ONLY_LOADS);

    result = result ? result : describe(&arrays.b, job.b, ONLY_LOADS);
    result = result ? result : describe(&arrays.out, job.out, ONLY_STORES);
    launch.passes = std::min(launch.passes, GRID_Y_MOST);
    return result ? result : with_staged_route(launch.access.route, [&](auto chosen) {
        const dim3 grid(static_cast<unsigned>(blocks_for(job.bytes / STAGED_ROW_BYTES, tile_rows)),
                        static_cast<unsigned>(launch.passes));

        in_tiles<Kernel, decltype(chosen)::value><<<grid, THREADS, 0, launch.stream>>>(arrays, job, launch.sums);
        return cudaGetLastError();
    });
}

} // namespace

cudaError_t launch_staged(const kernel_job &job, kernel_launch &launch)
{
    return with_kernel(job.kernel, [&](auto chosen) {
        if constexpr (is_linear(decltype(chosen)::value))
            return launch_as<decltype(chosen)::value>(job, launch);
        else
            return cudaErrorInvalidValue;
    });
}
