// The kernels of reuse.h for a hot set with a staged route, which the traffic then takes too.
#include "kernels/reuse.cuh"
#include "kernels/staging.cuh"

namespace
{

constexpr unsigned UNROLL = 2;

struct Arrays {
    staged_array hot, in, out;
};

template <route Route>
__global__ void __launch_bounds__(THREADS) combine_tiles(const __grid_constant__ Arrays arrays, reuse_job job)
{
    __shared__ Tile<UNROLL> in, hot;
    __shared__ Barrier barrier;
    Stage<Route, UNROLL> stage(&barrier);

    for (uint32_t tile = blockIdx.x; tile * in.ROWS < arrays.in.rows; tile += gridDim.x) {
        if (tile != blockIdx.x) // until the last store has left the tile
            __syncthreads();
        stage.begin(tile, arrays.in.rows);
        stage.fetch(in, arrays.in);
        if (job.pattern != REUSE_NOTHING)
            stage.gather(hot, arrays.hot, [&](uint32_t row) { return hot_row(job, row); });
        stage.wait();
        stage.put(arrays.out, in, [&](unsigned place, uint64_t) {
            return added(in.vectors[place], job.pattern == REUSE_NOTHING ? uint4{} : hot.vectors[place]);
        });
    }
}

template <route Route>
__global__ void __launch_bounds__(THREADS) read_tiles(const __grid_constant__ staged_array array, sums *sums)
{
    __shared__ Tile<READ_UNROLL> hot;
    __shared__ Barrier barrier;
    Stage<Route, READ_UNROLL> stage(&barrier);
    uint32_t sum = 0;

    stage.begin(blockIdx.x, array.rows);
    stage.fetch(hot, array);
    stage.wait();
    stage.visit([&](unsigned place, uint64_t) { sum += sum_of(hot.vectors[place]); });
    publish_sum(sums, sum);
}

} // namespace

cudaError_t staged_combine(const reuse_job &job, const reuse_launch &launch)
{
    Arrays arrays;
    auto describe_traffic = [&](staged_array *array, void *base, accesses which) {
        struct access access = access_for(launch.traffic, which);

        access.route = launch.hot.route;
        return staged_array_describe(array, base, job.traffic_bytes, Tile<UNROLL>::ROWS, access, launch.encode);
    };
    cudaError_t result = staged_array_describe(&arrays.hot, job.hot, job.hot_bytes, 1, launch.hot, launch.encode);

    result = result ? result : describe_traffic(&arrays.in, job.in, ONLY_LOADS);
    result = result ? result : describe_traffic(&arrays.out, job.out, ONLY_STORES);
    return result ? result : with_staged_route(launch.hot.route, [&](auto chosen) {
        const uint64_t blocks =
            launch.threads ? blocks_for(launch.threads, THREADS) : blocks_for(arrays.in.rows, Tile<UNROLL>::ROWS);

        return launch_with_window(combine_tiles<decltype(chosen)::value>, blocks, launch, arrays, job);
    });
}

cudaError_t staged_read_hot(const reuse_job &job, const reuse_launch &launch, sums *sums)
{
    constexpr unsigned tile_rows = Tile<READ_UNROLL>::ROWS;
    staged_array hot;
    const cudaError_t result =
        staged_array_describe(&hot, job.hot, job.hot_bytes, tile_rows, launch.hot, launch.encode);

    return result ? result : with_staged_route(launch.hot.route, [&](auto chosen) {
        return launch_with_window(read_tiles<decltype(chosen)::value>, blocks_for(hot.rows, tile_rows), launch, hot,
                                  sums);
    });
}
